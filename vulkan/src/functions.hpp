// The Vulkan calls that frusta makes, fetched through the caller's loader.
#pragma once

#include "frusta/vulkan.hpp"

namespace frusta::vulkan::detail {

struct Functions {
    VkDevice device;
    PFN_vkGetDeviceProcAddr fetch;

#define FRUSTA_FUNCTION(name) PFN_vk##name name = reinterpret_cast<PFN_vk##name>(fetch(device, "vk" #name))
    FRUSTA_FUNCTION(AllocateDescriptorSets);
    FRUSTA_FUNCTION(CmdBindDescriptorSets);
    FRUSTA_FUNCTION(CmdBindPipeline);
    FRUSTA_FUNCTION(CmdCopyBuffer);
    FRUSTA_FUNCTION(CmdDispatch);
    FRUSTA_FUNCTION(CmdFillBuffer);
    FRUSTA_FUNCTION(CmdPipelineBarrier);
    FRUSTA_FUNCTION(CmdPushConstants);
    FRUSTA_FUNCTION(CmdUpdateBuffer);
    FRUSTA_FUNCTION(CreateComputePipelines);
    FRUSTA_FUNCTION(CreateDescriptorPool);
    FRUSTA_FUNCTION(CreateDescriptorSetLayout);
    FRUSTA_FUNCTION(CreatePipelineLayout);
    FRUSTA_FUNCTION(CreateShaderModule);
    FRUSTA_FUNCTION(DestroyDescriptorPool);
    FRUSTA_FUNCTION(DestroyDescriptorSetLayout);
    FRUSTA_FUNCTION(DestroyPipeline);
    FRUSTA_FUNCTION(DestroyPipelineLayout);
    FRUSTA_FUNCTION(DestroyShaderModule);
    FRUSTA_FUNCTION(UpdateDescriptorSets);
#undef FRUSTA_FUNCTION
};

// Sets `handle` only on success, since a failed call leaves its result undefined.
template <class Function, class Info, class Handle>
VkResult create(Function function, const Device& device, const Info& info, Handle& handle) {
    Handle made = VK_NULL_HANDLE;
    const VkResult result = function(device.device, &info, device.allocator, &made);
    if (result == VK_SUCCESS) handle = made;
    return result;
}

inline Status status_of(VkResult result) {
    if (result == VK_SUCCESS) return Status::ok;
    const bool memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return memory ? Status::out_of_memory : Status::vulkan_error;
}

} // namespace frusta::vulkan::detail
