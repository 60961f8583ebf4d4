// Changes to a frustum that several calls share.
#pragma once

#include "frustum/data.hpp"
#include "geometry/hull.hpp"
#include "geometry/margin.hpp"

#include <span>

namespace frusta::detail {

// These two also make the planes that the kernels test.
Status clip_by(FrustumData& data, std::span<const Plane> planes);
Status move_origin(FrustumData& data, DVec3 origin);

// Leaves out a plane that clips nothing before what the cameras see.
void add_clip(Clips& clips, const Projections& cameras, const Linear& plane);

// Replaces the outer planes by ones that hold what change(viewer, planes) makes of them, for every viewer.
template <class Viewer, class Change>
void change_for_each(const FixedList<Viewer, max_viewers>& viewers, Volume& volume, Change change) {
    if (viewers.size() == 1) return change(viewers[0], volume.outer);
    std::optional<PlaneList> hull;
    for (const Viewer& viewer : viewers) {
        PlaneList part = volume.outer;
        change(viewer, part);
        if (is_empty(part, volume.relative_error)) continue;
        prune(part);
        move_by_error(part, volume.relative_error);
        if (hull) {
            part = hull_of(*hull, part);
            move_by_error(part, hull_error);
        }
        hull = part;
    }
    volume.empty = !hull;
    if (hull) volume.outer = *hull;
}

// The same for a change that only cuts. A hull leaves out the planes that it cannot prove, and those still hold.
template <class Viewer, class Cut>
void cut_for_each(const FixedList<Viewer, max_viewers>& viewers, Volume& volume, Cut cut) {
    if (viewers.size() == 1) return cut(viewers[0], volume.outer);
    const PlaneList before = volume.outer;
    change_for_each(viewers, volume, cut);
    for (const Linear& plane : before)
        if (!has_alike(volume.outer, plane)) volume.outer.append(plane);
    prune(volume.outer);
}

} // namespace frusta::detail
