// The points that distances are measured from, in float for the kernels.
#pragma once

#include "frusta/view.hpp"
#include "frustum/viewers.hpp"
#include "geometry/volume.hpp"
#include "kernels/kernels.hpp"

namespace frusta::detail {

inline Gauge gauge_at(DVec3 position, double error) {
    constexpr double lost_in_squares = 1e-18;
    const Vec3 rounded = round_nearest(position);
    const double total = error + manhattan(position - widen(rounded)) + lost_in_squares;
    return {rounded, static_cast<float>(total + rounding_room(total))};
}

inline Gauge gauge_of(const Range& range) { return gauge_at(range.center, 0); }

inline Gauge gauge_of(const Eye& eye, const Rules& rules) {
    Gauge gauge = gauge_at(eye.position, eye.position_error);
    gauge.needs_farthest = rules.min_distance > 0;
    gauge.needs_pixels = rules.min_pixels > 0 || !rules.lod.thresholds.empty();
    gauge.perspective = eye.perspective;
    gauge.pixels_per_unit = static_cast<float>((1 + 2 * rounding_share) * rules.viewport_height * eye.scale);
    return gauge;
}

} // namespace frusta::detail
