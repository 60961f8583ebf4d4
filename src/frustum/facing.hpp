// Who decides whether a triangle shows its front.
#pragma once

#include "frustum/data.hpp"

namespace frusta::detail {

// Where lines of sight come from: a point, or the unit vector against them if they are parallel.
struct SightSource {
    DVec3 place;
    double error;
    bool perspective;
};

// Empty if a back face may matter: a light sees casters from elsewhere, and swaying vertices turn their triangles.
inline FixedList<SightSource, max_viewers> sight_sources(const FrustumData& data) {
    FixedList<SightSource, max_viewers> sources;
    if (data.holds_casters || data.widening.distance != 0 ||
        std::ranges::count(data.projections, Projection::Kind::parallel_either_way, &Projection::kind) != 0)
        return sources;
    for (const Projection& camera : data.projections)
        sources.append(camera.perspective() ? SightSource{camera.apex, camera.apex_error, true}
                                            : SightSource{-camera.forward, camera.direction_error, false});
    return sources;
}

} // namespace frusta::detail
