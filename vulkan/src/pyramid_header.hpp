// The start of a depth pyramid: where its levels lie, and how a point maps to its pixels.
#pragma once

#include "frusta/vulkan.hpp"

namespace frusta::vulkan::detail {

// The texels of a level. Level 0 has the image's pixels.
VkExtent2D texels_in(VkExtent2D size, std::uint32_t level);
// How many quads the levels before one have.
VkDeviceSize quads_before(VkExtent2D size, std::uint32_t level);

// Absent for a format that holds no depth. It is 0 for floats.
std::optional<float> depth_step_of(VkFormat format);
bool is_reversed(VkCompareOp compare);

// False if the camera is no good. The header then hides nothing.
bool make_header(const DepthImage& depth, const DepthCamera& camera, std::uint32_t subpixel_bits,
                 glsl::FrustaPyramid& header);

} // namespace frusta::vulkan::detail
