#pragma once

#include <frusta/vulkan.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string_view>

namespace frusta::vulkan {

// A loader that reports a lesser device than the real one, and checks that frusta keeps within it.
struct Lesser {
    static inline std::uint32_t workgroups, storage_range, shaders_checked;
    static inline VkSubgroupFeatureFlags subgroup_operations;

    static Device device(Device handles, std::uint32_t most_workgroups, std::uint32_t longest_range,
                         VkSubgroupFeatureFlags operations = ~0U) {
        workgroups = most_workgroups;
        storage_range = longest_range;
        subgroup_operations = operations;
        handles.get_instance_proc_addr = instance_function;
        return handles;
    }

    static VKAPI_ATTR void VKAPI_CALL properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* all) {
        vkGetPhysicalDeviceProperties2(physical, all);
        all->properties.limits.maxComputeWorkGroupCount[0] = workgroups;
        all->properties.limits.maxStorageBufferRange = storage_range;
        all->properties.limits.minStorageBufferOffsetAlignment = 256;
        static_cast<VkPhysicalDeviceSubgroupProperties*>(all->pNext)->supportedOperations &= subgroup_operations;
    }

    static VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y,
                                               std::uint32_t z) {
        EXPECT_LE(x, workgroups);
        vkCmdDispatch(commands, x, y, z);
    }

    static VKAPI_ATTR void VKAPI_CALL update(VkDevice handle, std::uint32_t count, const VkWriteDescriptorSet* writes,
                                             std::uint32_t copy_count, const VkCopyDescriptorSet* copies) {
        for (const VkWriteDescriptorSet& write : std::span(writes, count)) {
            if (write.pBufferInfo == nullptr) continue;
            EXPECT_LE(write.pBufferInfo->range, storage_range);
            EXPECT_EQ(write.pBufferInfo->offset % 256, 0U);
        }
        vkUpdateDescriptorSets(handle, count, writes, copy_count, copies);
    }

    // Some drivers ignore a specialisation constant in an array's size, and any may lose a NaN that is loaded as a
    // float.
    static void expect_portable(std::span<const std::uint32_t> code) {
        enum Operation {
            type_float = 22,
            type_vector,
            type_array = 28,
            type_runtime_array,
            type_struct,
            specialised = 50,
            from_specialised = 52
        };
        std::set<std::uint32_t> floats;
        std::set<std::uint32_t> constants;
        for (std::size_t at = 5; at < code.size(); at += code[at] >> 16) {
            const std::uint32_t operation = code[at] & 0xffff;
            const auto operands = code.subspan(at + 1, (code[at] >> 16) - 1);
            const auto has_floats = [&] {
                return std::ranges::any_of(operands.subspan(1, operation == type_struct ? operands.size() - 1 : 1),
                                           [&](auto id) { return floats.contains(id); });
            };
            if (operation == type_float || ((operation == type_vector || operation == type_struct) && has_floats()))
                floats.insert(operands[0]);
            if (operation == specialised || operation == from_specialised) constants.insert(operands[1]);
            EXPECT_FALSE(operation == type_array && constants.contains(operands[2]));
            EXPECT_FALSE(operation == type_runtime_array && has_floats());
        }
        ++shaders_checked;
    }

    static VKAPI_ATTR VkResult VKAPI_CALL compile(VkDevice handle, const VkShaderModuleCreateInfo* info,
                                                  const VkAllocationCallbacks* allocator, VkShaderModule* shader) {
        expect_portable({info->pCode, info->codeSize / 4});
        return vkCreateShaderModule(handle, info, allocator, shader);
    }

    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice handle, const char* name) {
        if (name == std::string_view("vkCreateShaderModule")) return reinterpret_cast<PFN_vkVoidFunction>(compile);
        if (name == std::string_view("vkCmdDispatch")) return reinterpret_cast<PFN_vkVoidFunction>(dispatch);
        if (name == std::string_view("vkUpdateDescriptorSets")) return reinterpret_cast<PFN_vkVoidFunction>(update);
        return vkGetDeviceProcAddr(handle, name);
    }

    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance, const char* name) {
        if (name == std::string_view("vkGetDeviceProcAddr"))
            return reinterpret_cast<PFN_vkVoidFunction>(device_function);
        if (name == std::string_view("vkGetPhysicalDeviceProperties2"))
            return reinterpret_cast<PFN_vkVoidFunction>(properties);
        return vkGetInstanceProcAddr(instance, name);
    }
};

} // namespace frusta::vulkan
