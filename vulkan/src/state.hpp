// What a Culler and a Batch own.
#pragma once

#include "functions.hpp"
#include "interface.hpp"

#include <memory_resource>
#include <vector>

namespace frusta::vulkan::detail {

struct Pipelines {
    Device device;
    Options options;
    VkPhysicalDeviceLimits limits;
    Functions vk;
    std::array<VkDescriptorSetLayout, 2> set_layouts = {};
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkPipeline test = VK_NULL_HANDLE, scan = VK_NULL_HANDLE, write = VK_NULL_HANDLE, fit = VK_NULL_HANDLE;
};

struct Bindings {
    const Pipelines* pipelines;
    std::pmr::vector<VkDescriptorSet> chunks;
    std::uint32_t capacity = 0;
    std::uint32_t chunk_size = 0; // in objects: whole tiles
    std::array<Spacing, array_count> arrays = {};
    VkDescriptorBufferInfo views = {};
    VkDescriptorPool pool = VK_NULL_HANDLE;
    std::array<VkDescriptorSet, max_views> lists = {};
    std::array<std::uint32_t, max_views> list_capacities = {};
};

} // namespace frusta::vulkan::detail
