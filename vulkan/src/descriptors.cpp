#include "state.hpp"

namespace frusta::vulkan::detail {

Status check(const Range& range, bool wanted, VkDeviceSize bytes, VkDeviceSize alignment) {
    if (range.buffer == VK_NULL_HANDLE) return wanted && bytes != 0 ? Status::missing_buffer : Status::ok;
    if (!wanted) return Status::unexpected_buffer;
    if (range.offset % alignment != 0) return Status::misaligned_buffer;
    if (range.size == VK_WHOLE_SIZE) return Status::range_too_large;
    return range.size < bytes ? Status::buffer_too_small : Status::ok;
}

VkResult make_pool(const Pipelines& p, std::uint32_t sets, VkDescriptorPool& pool) {
    const std::array<VkDescriptorPoolSize, 3> sizes = {{{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets},
                                                        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, sets},
                                                        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets * binding_count}}};
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = sets,
                                             .poolSizeCount = sizes.size(),
                                             .pPoolSizes = sizes.data()};
    return create(p.vk.CreateDescriptorPool, p.device, info, pool);
}

VkResult allocate_set(const Pipelines& p, VkDescriptorPool pool, VkDescriptorSetLayout layout, VkDescriptorSet& set) {
    const VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = pool,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &layout};
    return p.vk.AllocateDescriptorSets(p.vk.device, &info, &set);
}

void bind(const Pipelines& p, VkDescriptorSet set, std::uint32_t binding, VkDescriptorType type, const Range& range) {
    const VkDescriptorBufferInfo buffer = {range.buffer, range.offset, range.size};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = binding,
                                        .descriptorCount = 1,
                                        .descriptorType = type,
                                        .pBufferInfo = &buffer};
    p.vk.UpdateDescriptorSets(p.vk.device, 1, &write, 0, nullptr);
}

} // namespace frusta::vulkan::detail
