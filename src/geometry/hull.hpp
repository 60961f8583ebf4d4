// Convex hulls of a volume and a point, and of two volumes. The planes that go in must have no error of their own.
#pragma once

#include "geometry/edges.hpp"
#include "geometry/extremes.hpp"

namespace frusta::detail {

// How far the planes of a hull may be off, for each unit of distance from the origin.
inline constexpr double hull_error = 4e-10 + least_value_error;

// Adds the planes of the hull of a volume and a site. Set `unbounded` unless the volume is known to end.
void add_hull_planes(const PlaneList& volume, const Site& site, bool unbounded, PlaneList& hull);

PlaneList hull_of(const PlaneList& a, const PlaneList& b);

// Whether the list has a plane that faces nearly the same way.
bool has_alike(const PlaneList& planes, const Linear& plane);

} // namespace frusta::detail
