#pragma once

#include "vulkan.hpp"

namespace page {

extern VkImageView depth_view;
extern frusta::vulkan::Range pyramid_memory;
extern frusta::vulkan::Batch batch;
extern uint32_t mesh_count, levels;

void check(frusta::vulkan::Status status);
void draw_list(uint32_t list);

} // namespace page
