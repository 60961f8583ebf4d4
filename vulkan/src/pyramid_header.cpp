#include "pyramid_header.hpp"

#include "interface.hpp"

#include <algorithm>
#include <cmath>

namespace frusta::vulkan::detail {
namespace {

// The caller's vertex shader and the test each round a sum of four products, after the matrix was rounded.
constexpr double projection_error = 10 * 0x1p-23;
// More than a denormal entry that is read as 0 could have added.
constexpr float underflow = 1e-22F;

} // namespace

VkExtent2D texels_in(VkExtent2D size, std::uint32_t level) {
    return {((size.width - 1) >> level) + 1, ((size.height - 1) >> level) + 1};
}

VkDeviceSize quads_before(VkExtent2D size, std::uint32_t level) {
    VkDeviceSize quads = 0;
    for (std::uint32_t i = 1; i <= level; ++i)
        quads += VkDeviceSize{texels_in(size, i).width} * texels_in(size, i).height;
    return quads;
}

std::optional<float> depth_step_of(VkFormat format) {
    switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_D16_UNORM_S8_UINT: return 1.0F / 65535;
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D24_UNORM_S8_UINT: return 0x1p-23F;
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
    case VK_FORMAT_R32_SFLOAT: return 0;
    default: return std::nullopt;
    }
}

bool is_reversed(VkCompareOp compare) {
    return compare == VK_COMPARE_OP_GREATER || compare == VK_COMPARE_OP_GREATER_OR_EQUAL;
}

bool make_header(const DepthImage& depth, const DepthCamera& camera, std::uint32_t subpixel_bits,
                 glsl::FrustaPyramid& header) {
    // With every w at 0, each bound may be behind the eye.
    header = {
        .width = depth.size.width, .height = depth.size.height, .depth_step = depth_step_of(depth.format).value_or(0)};
    for (std::uint32_t level = 0; level < pyramid_levels; ++level)
        header.first_quads[level / 4][level % 4] = static_cast<uint>(quads_before(depth.size, level));
    const bool reversed = is_reversed(camera.compare);
    if (!(reversed || camera.compare == VK_COMPARE_OP_LESS || camera.compare == VK_COMPARE_OP_LESS_OR_EQUAL) ||
        !(std::abs(camera.line_width) < 1e6F))
        return false;
    // The rasterizer snaps vertices, and several samples may lie anywhere in their pixel.
    header.reach = std::abs(camera.line_width) / 2 + std::ldexp(1.0F, -static_cast<int>(subpixel_bits)) +
                   (depth.samples != VK_SAMPLE_COUNT_1_BIT ? 0.5F : 0);

    // Each row is one of the matrix's, scaled, and its row of w, scaled.
    const auto [x, y, width, height, from, to] = camera.viewport.value_or(
        VkViewport{0, 0, static_cast<float>(depth.size.width), static_cast<float>(depth.size.height), 0, 1});
    const std::array<double, 4> scales = {width / 2.0, height / 2.0, (reversed ? 1 : -1) * (double{to} - from), 0};
    const std::array<double, 4> shifts = {x + width / 2.0, y + height / 2.0, reversed ? from : 1.0 - from, 1};
    const auto& m = camera.view_projection.elements;
    const auto size_at = [&](std::size_t i) {
        return std::abs(scales[i % 4] * m[i]) + std::abs(shifts[i % 4] * m[i | 3]);
    };
    double total = 0;
    for (std::size_t i = 0; i < m.size(); ++i) total += size_at(i);
    if (!std::isnormal(total)) return false;
    // Dividing all four changes no ratio, and keeps the test's sums in range.
    for (std::size_t i = 0; i < m.size(); ++i) {
        header.rows[i % 4][i / 4] = static_cast<float>((scales[i % 4] * m[i] + shifts[i % 4] * m[i | 3]) / total);
        header.errors[i % 4][i / 4] =
            static_cast<float>(projection_error * size_at(i) / total) + (i / 4 == 3 ? underflow : 0);
    }
    return true;
}

} // namespace frusta::vulkan::detail
