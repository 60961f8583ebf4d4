// The edges and corners of a convex volume, which may be unbounded.
#pragma once

#include "geometry/volume.hpp"

#include <cstddef>

namespace frusta::detail {

// Whether planes a and b meet on the volume. Where rounding leaves that open, they do.
bool share_an_edge(const PlaneList& planes, std::size_t a, std::size_t b);

// Removes the planes that do not touch the volume.
void prune(PlaneList& planes);

// Adds a plane. If the list is full, it prunes it first.
void cut(PlaneList& planes, const Linear& plane);

// A point if weight is 1; a direction, or point at infinity, if it is 0.
struct Site {
    DVec3 position;
    double weight;
};

inline double at(const Linear& plane, const Site& site) {
    return dot(plane.normal, site.position) + plane.offset * site.weight;
}

using Corners = FixedList<Site, 2 * max_planes>;

// A volume is the convex hull of these. A very thin volume can lose corners to rounding. Use these to propose planes,
// never to cull.
Corners corners_of(const PlaneList& planes);

} // namespace frusta::detail
