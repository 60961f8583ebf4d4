// The exact tests. A bound that passes each plane may still miss the volume, off an edge or a corner.
#pragma once

#include "frusta/shapes.hpp"
#include "geometry/volume.hpp"

#include <array>
#include <optional>

namespace frusta::detail {

// Any bound: the points within `radius` of center + sum(t[i] * half_axes[i]). It has axes or a radius, not both.
struct Solid {
    DVec3 center;
    std::array<DVec3, 3> half_axes;
    double radius;
};

Solid solid(const Sphere& sphere);
Solid solid(const Box& box);
Solid solid(const OrientedBox& box);

// How far the solid reaches to the inner side of a unit plane. Negative if it lies wholly outside.
double depth_inside(const Linear& plane, const Solid& solid);

// A unit plane with the volume inside and the solid surely outside, through an edge or a corner of the volume.
std::optional<Linear> parting_plane(const PlaneList& volume, double relative_error, const Solid& solid);
inline std::optional<Linear> parting_plane(const Volume& volume, const Sphere& sphere) {
    return parting_plane(volume.outer, volume.relative_error, solid(sphere));
}
inline std::optional<Linear> parting_plane(const Volume& volume, const OrientedBox& box) {
    return parting_plane(volume.outer, volume.relative_error, solid(box));
}
// For a box that dwarfs the volume, the plane may have only the nearer part of it outside.
std::optional<Linear> parting_plane(const Volume& volume, const Box& box);

// Every blend that can part a volume from a box along the axes, as its planes do. They are not complete if there are
// too many.
using Bevels = FixedList<Plane, 96>;
void find_bevels(const PlaneList& volume, Bevels& bevels);

} // namespace frusta::detail
