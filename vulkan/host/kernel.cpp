#include "host/kernel.hpp"

namespace frusta::vulkan::host {
namespace {

Gpu::BoundSet bind_buffers(Gpu& gpu, const std::vector<Range>& buffers) {
    std::vector<Gpu::Resource> resources(buffers.size());
    for (std::size_t i = 0; i < buffers.size(); ++i)
        resources[i] = {i == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffers[i]};
    return gpu.bind(resources);
}

} // namespace

Kernel::Kernel(Gpu& gpu, std::span<const std::uint32_t> code, const Gpu::BoundSet& resources)
    : set_(resources.set),
      layout_(gpu.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &resources.layout})) {
    const VkComputePipelineCreateInfo pipeline = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                                  gpu.shader(VK_SHADER_STAGE_COMPUTE_BIT, code), layout_};
    check(vkCreateComputePipelines(gpu.handles().device, VK_NULL_HANDLE, 1, &pipeline, nullptr, &pipeline_),
          "compile a shader");
    gpu.keep(pipeline_, vkDestroyPipeline);
}

Kernel::Kernel(Gpu& gpu, std::span<const std::uint32_t> code, const std::vector<Range>& buffers)
    : Kernel(gpu, code, bind_buffers(gpu, buffers)) {}

void Kernel::record(VkCommandBuffer commands, std::uint32_t across, std::uint32_t down) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
    vkCmdDispatch(commands, across, down, 1);
}

} // namespace frusta::vulkan::host
