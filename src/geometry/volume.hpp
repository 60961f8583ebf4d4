// A convex volume that is known only to within rounding.
#pragma once

#include "frusta/volume.hpp"
#include "geometry/fixed_list.hpp"
#include "geometry/vector.hpp"

#include <optional>

namespace frusta::detail {

inline constexpr std::size_t max_planes = PlaneSet::capacity;

// Unit planes that face inwards. A list that is not complete bounds a larger volume than it was meant to.
using PlaneList = FixedList<Linear, max_planes>;

// A sphere that bounds a volume besides its planes: the range of a lamp.
struct Range {
    DVec3 center;
    double outer_radius, inner_radius;
};

// The true volume lies inside the outer planes, which cull. It holds all that is inside the inner planes, which tell
// that a bound is wholly in view. If those are not complete, nothing is known to be.
struct Volume {
    // The planes as the kernels test them. round_planes() makes them.
    PlaneSet outer_floats, inner_floats;
    std::optional<Range> range;
    bool empty = false;
    // How far the planes in double may still be off, for each unit of distance from the origin.
    double relative_error = 0;
    PlaneList outer, inner;
};

} // namespace frusta::detail
