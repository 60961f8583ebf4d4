// What a Culler, a Batch and a Pyramid own.
#pragma once

#include "functions.hpp"
#include "interface.hpp"

#include <memory_resource>
#include <vector>

namespace frusta::vulkan::detail {

inline constexpr auto chunk_types = [] {
    std::array<VkDescriptorType, binding_count> types;
    types.fill(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    types[views_binding] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    return types;
}();
inline constexpr std::array output_types = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
inline constexpr std::array pyramid_types = {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};

struct Pipelines {
    Device device;
    Options options;
    VkPhysicalDeviceLimits limits;
    Functions vk;
    VkDescriptorSetLayout chunk_set = VK_NULL_HANDLE, output_set = VK_NULL_HANDLE, pyramid_set = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE, pyramid_layout = VK_NULL_HANDLE;
    VkPipeline test = VK_NULL_HANDLE, refine = VK_NULL_HANDLE, scan = VK_NULL_HANDLE, fit = VK_NULL_HANDLE;
    VkPipeline write = VK_NULL_HANDLE, group = VK_NULL_HANDLE, meshlets = VK_NULL_HANDLE;
    VkPipeline pyramid = VK_NULL_HANDLE, multisampled_pyramid = VK_NULL_HANDLE;
};

struct Bindings {
    const Pipelines* pipelines;
    std::pmr::vector<VkDescriptorSet> chunks;
    std::uint32_t capacity = 0;
    std::uint32_t chunk_size = 0; // in objects: whole tiles
    Dispatch constants = {};      // those that never change
    Range scratch = {}, history = {};
    VkDescriptorPool pool = VK_NULL_HANDLE;
    std::array<VkDescriptorSet, max_views + 1> lists = {};
    std::array<std::uint32_t, max_views + 1> list_capacities = {};
};

struct PyramidBindings {
    const Pipelines* pipelines;
    DepthImage depth;
    Range memory;
    VkDescriptorPool pool = VK_NULL_HANDLE;
    VkDescriptorSet set = VK_NULL_HANDLE;
};

// Whether a range that may be null can be bound.
Status check(const Range& range, bool wanted, VkDeviceSize bytes, VkDeviceSize alignment);

// With room for so many sets of any of the layouts.
VkResult make_pool(const Pipelines& p, std::uint32_t sets, VkDescriptorPool& pool);
VkResult allocate_set(const Pipelines& p, VkDescriptorPool pool, VkDescriptorSetLayout layout, VkDescriptorSet& set);
void bind(const Pipelines& p, VkDescriptorSet set, std::uint32_t binding, VkDescriptorType type, const Range& range);

// For a Bindings or a PyramidBindings.
template <class Owner>
void destroy_with_pool(Owner* owner) {
    const Pipelines& p = *owner->pipelines;
    p.vk.DestroyDescriptorPool(p.vk.device, owner->pool, p.device.allocator);
    std::pmr::polymorphic_allocator<>(p.device.memory).delete_object(owner);
}

} // namespace frusta::vulkan::detail
