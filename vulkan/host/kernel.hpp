// A compute shader with its resources bound.
#pragma once

#include "host/gpu.hpp"

namespace frusta::vulkan::host {

class Kernel {
public:
    Kernel(Gpu& gpu, std::span<const std::uint32_t> code, const Gpu::BoundSet& resources);
    /// A uniform buffer at binding 0, then storage buffers.
    Kernel(Gpu& gpu, std::span<const std::uint32_t> code, const std::vector<Range>& buffers);

    void record(VkCommandBuffer commands, std::uint32_t across, std::uint32_t down = 1) const;

private:
    VkDescriptorSet set_;
    VkPipelineLayout layout_;
    VkPipeline pipeline_ = VK_NULL_HANDLE;
};

} // namespace frusta::vulkan::host
