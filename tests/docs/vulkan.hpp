#pragma once

#include <frusta/vulkan.hpp>

namespace page {

extern VkInstance instance;
extern VkPhysicalDevice physical_device;
extern VkDevice device;
extern VkCommandBuffer commands;
extern frusta::vulkan::Range boxes, meshes, scratch, count, draws;
extern uint32_t objects;

} // namespace page
