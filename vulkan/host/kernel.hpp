// A compute shader with its buffers bound: a uniform buffer at binding 0, then storage buffers.
#pragma once

#include "host/gpu.hpp"

namespace frusta::vulkan::host {

class Kernel {
public:
    Kernel(Gpu& gpu, std::span<const std::uint32_t> code, const std::vector<Range>& buffers);

    void record(VkCommandBuffer commands, std::uint32_t workgroups) const;

private:
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipeline pipeline_ = VK_NULL_HANDLE;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

} // namespace frusta::vulkan::host
