#include "cull/rules.hpp"

#include "geometry/parts.hpp"
#include "geometry/vector.hpp"

#include <algorithm>

namespace frusta::detail {

Filter filter_for(const Frustum& frustum, const Rules* rules) {
    static constexpr Rules none;
    Filter filter = {};
    filter.frustum = &frustum;
    filter.rules = rules != nullptr ? rules : &none;
    const auto& viewpoint = FrustumParts::viewpoint(frustum);
    if (rules == nullptr || !viewpoint) return filter;

    filter.eye = round_nearest(viewpoint->eye);
    constexpr double lost_in_squares = 1e-18;
    filter.eye_error = round_up(viewpoint->eye_error + manhattan(viewpoint->eye - widen(filter.eye)) + lost_in_squares);
    filter.perspective = viewpoint->perspective;
    if (rules->viewport_height > 0) {
        const double doubt = 8 * float_error * (1 + length(viewpoint->up) * (viewpoint->perspective ? 1 : 0));
        filter.pixels_per_unit = round_up(rules->viewport_height / (2 * length(viewpoint->up)) * (1 + doubt));
        filter.min_pixels = std::max(rules->min_pixels, 0.0F);
        filter.thresholds = rules->lod.thresholds.first(std::min<std::size_t>(rules->lod.thresholds.size(), 254));
        filter.hysteresis = std::clamp(rules->lod.hysteresis, 0.0F, 1.0F);
    }
    filter.measures = rules->min_distance > 0 || rules->max_distance < infinity || filter.min_pixels > 0 ||
                      !filter.thresholds.empty();
    return filter;
}

} // namespace frusta::detail
