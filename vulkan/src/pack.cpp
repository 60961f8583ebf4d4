// Turns a frustum's planes into the form that the GLSL tests read.
#include "frusta/vulkan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace frusta::vulkan {

static_assert(sizeof(PackedView) == 544);

PackedView pack(const Frustum& frustum, std::uint32_t layers) {
    // frusta_rounding. The shader moves a bound by this share of its coordinates, and this does so for the offset.
    constexpr float rounding = 0x1p-20F;
    const PlaneSet& planes = frustum.culling_planes();
    PackedView view = {
        .planes = {}, .plane_count = planes.count, .slack = planes.slack, .layers = layers, .user = 0, .range = {}};
    view.planes.fill({0, 0, 0, -1});
    for (std::uint32_t i = 0; i < planes.count; ++i) {
        const float offset = planes.offset[i] - rounding * std::abs(planes.offset[i]);
        view.planes[i] = {planes.x[i], planes.y[i], planes.z[i], offset};
        // A GPU may read a denormal slope as 0, which tilts the plane.
        for (const float slope : {planes.x[i], planes.y[i], planes.z[i]}) {
            if (std::fpclassify(slope) == FP_SUBNORMAL)
                view.slack = std::max(view.slack, 8 * std::numeric_limits<float>::min());
        }
    }
    // Beyond this size its squares could overflow, and the planes around it have to do.
    if (const std::optional<Sphere> range = frustum.culling_sphere()) {
        const auto& [center, radius] = *range;
        if (std::abs(center.x) + std::abs(center.y) + std::abs(center.z) + radius < 1e17F) view.range = *range;
    }
    return view;
}

} // namespace frusta::vulkan
