// The part of a view that a rectangle of its screen shows.
#include "frustum/reshape.hpp"

#include <algorithm>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

// Holds what lies `from` steps or more from the middle of the screen. With `outwards` at 1 it holds all that may, and
// at -1 only what surely does.
Linear side_of(const Projection& camera, DVec3 step, DVec3 along, double from, double outwards) {
    const DVec3 point = camera.middle + (from - outwards * (camera.overscan + 2 * float_error)) * step;
    const DVec3 across = unit(cross(along, camera.perspective() ? point : camera.forward));
    const DVec3 normal = dot(across, step) < 0 ? -across : across;
    return plane_through(camera.perspective() ? camera.apex : point, normal) + Linear{{}, outwards * camera.apex_error};
}

} // namespace

Frustum Frustum::narrowed(const ScreenRect& rect) const {
    return changed(*this, [&](FrustumData& data) {
        if (std::isnan(std::abs(rect.left) + std::abs(rect.bottom) + std::abs(rect.right) + std::abs(rect.top)))
            return Status::not_finite;
        if (data.projections.empty() || data.holds_casters ||
            !std::ranges::all_of(data.projections, &Projection::has_screen))
            return Status::no_view;
        if (data.volume.empty) return Status::ok;
        const auto cut_to_rect = [&](const Projection& camera, PlaneList& planes, double outwards) {
            const auto cut_from = [&](DVec3 step, DVec3 along, double from) {
                if (from <= -1) return;
                const Linear plane = side_of(camera, step, along, std::min(from, 64.0), outwards);
                cut(planes, plane + Linear{{}, outwards > 0 ? data.widening.distance : 0});
            };
            cut_from(camera.right, camera.up, std::min(rect.left, rect.right));
            cut_from(-camera.right, camera.up, -std::max(rect.left, rect.right));
            cut_from(camera.up, camera.right, std::min(rect.bottom, rect.top));
            cut_from(-camera.up, camera.right, -std::max(rect.bottom, rect.top));
        };
        for (const Projection& camera : data.projections) {
            data.volume.relative_error = std::max(data.volume.relative_error, double_error + camera.direction_error);
            cut_to_rect(camera, data.volume.inner, -1);
        }
        cut_for_each(data.projections, data.volume,
                     [&](const Projection& camera, PlaneList& planes) { cut_to_rect(camera, planes, 1); });
        prune(data.volume.outer);
        data.named.clear();
        finish_cutting(data);
        return Status::ok;
    });
}

} // namespace frusta
