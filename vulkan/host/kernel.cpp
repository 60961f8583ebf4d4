#include "host/kernel.hpp"

#include <array>

namespace frusta::vulkan::host {

Kernel::Kernel(Gpu& gpu, std::span<const std::uint32_t> code, const std::vector<Range>& buffers) {
    VkDevice device = gpu.handles().device;
    const auto count = static_cast<std::uint32_t>(buffers.size());
    const std::array<VkDescriptorPoolSize, 2> kinds = {
        {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count}}};
    std::vector<VkDescriptorSetLayoutBinding> bindings(count);
    for (std::uint32_t i = 0; i < count; ++i) bindings[i] = {i, kinds[i == 0 ? 0 : 1].type, 1, VK_SHADER_STAGE_ALL};
    VkDescriptorSetLayout set_layout =
        gpu.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count, bindings.data()});
    layout_ = gpu.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout});

    const VkComputePipelineCreateInfo pipeline = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                                  gpu.shader(VK_SHADER_STAGE_COMPUTE_BIT, code), layout_};
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline, nullptr, &pipeline_), "compile a shader");
    gpu.keep(pipeline_, vkDestroyPipeline);

    VkDescriptorPool pool = gpu.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                       {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, kinds.data()});
    const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                             &set_layout};
    check(vkAllocateDescriptorSets(device, &set, &set_), "make a descriptor set");
    for (std::uint32_t i = 0; i < count; ++i) {
        const VkDescriptorBufferInfo info = {buffers[i].buffer, buffers[i].offset, buffers[i].size};
        const VkWriteDescriptorSet write = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, i, 0, 1, bindings[i].descriptorType, nullptr, &info};
        vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    }
}

void Kernel::record(VkCommandBuffer commands, std::uint32_t workgroups) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
    vkCmdDispatch(commands, workgroups, 1, 1);
}

} // namespace frusta::vulkan::host
