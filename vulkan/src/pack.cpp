// Turns a view into the form that the GLSL tests read.
#include "frusta/viewers.hpp"
#include "interface.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace frusta::vulkan {

namespace {

constexpr float largest = std::numeric_limits<float>::max();

glsl::vec4 vec4_of(const Sphere& sphere) { return {sphere.center.x, sphere.center.y, sphere.center.z, sphere.radius}; }

// Beyond this size, its squares could overflow.
bool is_in_range(const Sphere& sphere) {
    return std::abs(sphere.center.x) + std::abs(sphere.center.y) + std::abs(sphere.center.z) + sphere.radius < 1e17F;
}

// A rule with a NaN does not act.
float finite_or(float value, float otherwise) {
    return std::isnan(value) ? otherwise : std::clamp(value, -largest / 4, largest / 4);
}

Status status_of_rules(frusta::Status status) {
    switch (status) {
    case frusta::Status::no_viewport_height: return Status::no_viewport_height;
    case frusta::Status::no_eye: return Status::no_eye;
    case frusta::Status::not_finite: return Status::not_finite;
    default: return Status::ok;
    }
}

} // namespace

PackedView pack(const Frustum& frustum, std::uint32_t layers) {
    // frusta_rounding. The shader moves a bound by this share of its coordinates, and this does so for the offset.
    constexpr float rounding = 0x1p-20F;
    const PlaneSet& planes = frustum.culling_planes();
    PackedView view = {
        .planes = {}, .plane_count = planes.count, .slack = planes.slack, .layers = layers, .user = 0, .range = {}};
    std::ranges::fill(view.planes, glsl::vec4{0, 0, 0, -1});
    for (std::uint32_t i = 0; i < planes.count; ++i) {
        const float offset = planes.offset[i] - rounding * std::abs(planes.offset[i]);
        view.planes[i] = {planes.x[i], planes.y[i], planes.z[i], offset};
        // A GPU may read a denormal slope as 0, which tilts the plane.
        for (const float slope : {planes.x[i], planes.y[i], planes.z[i]}) {
            if (std::fpclassify(slope) == FP_SUBNORMAL)
                view.slack = std::max(view.slack, 8 * std::numeric_limits<float>::min());
        }
    }
    // Otherwise the planes around it have to do.
    if (const std::optional<Sphere> range = frustum.culling_sphere(); range && is_in_range(*range))
        view.range = vec4_of(*range);
    return view;
}

Status detail::pack_rules(const Frustum& frustum, const Rules& rules, PackedRules& packed) {
    const frusta::detail::FloatViewers viewers = frusta::detail::float_viewers(frustum, rules);
    packed = {};
    packed.widening = std::min(viewers.widening, 1e15F);
    packed.widening_on_screen = std::min(viewers.widening_on_screen, 1e15F);
    for (const auto& [place, perspective] : std::span(viewers.sources).first(viewers.source_count)) {
        packed.parallel_sources |= (perspective ? 0 : 1U) << packed.source_count;
        packed.sources[packed.source_count++] = vec4_of(place);
    }
    if (!std::ranges::all_of(viewers.sources, [](const auto& source) { return is_in_range(source.place); }))
        packed.source_count = 0;

    packed.threshold_count = static_cast<uint>(std::min<std::size_t>(rules.lod.thresholds.size(), max_levels - 1));
    packed.max_distance = largest;
    const bool measures =
        rules.min_distance > 0 || rules.max_distance < infinity || rules.min_pixels > 0 || packed.threshold_count != 0;
    if (measures && std::ranges::all_of(viewers.eyes, [](const auto& eye) { return is_in_range(eye.place); })) {
        const bool knows_sizes = viewers.knows_sizes && std::ranges::all_of(viewers.eyes, [](const auto& eye) {
                                     return eye.pixels_per_unit < 1e18F;
                                 });
        for (const auto& [place, pixels_per_unit, perspective] : std::span(viewers.eyes).first(viewers.eye_count)) {
            packed.parallel_eyes |= (perspective ? 0 : 1U) << packed.eye_count;
            packed.pixels_per_unit[packed.eye_count] = knows_sizes ? pixels_per_unit : 0;
            packed.eyes[packed.eye_count++] = vec4_of(place);
        }
        packed.min_distance = finite_or(rules.min_distance, 0);
        packed.max_distance = finite_or(rules.max_distance, largest);
        packed.min_pixels = knows_sizes ? finite_or(rules.min_pixels, 0) : 0;
        packed.hysteresis = std::clamp(finite_or(rules.lod.hysteresis, 0), 0.0F, 1.0F);
        for (std::size_t i = 0; i < packed.threshold_count && knows_sizes; ++i)
            packed.thresholds[i / 4][i % 4] = finite_or(rules.lod.thresholds[i], 0);
    }
    const Status status = status_of_rules(viewers.status);
    return status == Status::ok && rules.lod.thresholds.size() >= max_levels ? Status::too_many_thresholds : status;
}

PackedRules pack_rules(const Frustum& frustum, const Rules& rules) {
    PackedRules packed;
    detail::pack_rules(frustum, rules, packed);
    return packed;
}

} // namespace frusta::vulkan
