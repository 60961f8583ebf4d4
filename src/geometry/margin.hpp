// Folds rounding errors into the planes, so that they cost nothing for each object. docs/guarantee.md derives it.
#pragma once

#include "geometry/volume.hpp"

#include <array>
#include <optional>
#include <span>

namespace frusta::detail {

// A linear function whose true value at p is within dot(error.normal, |p|) + error.offset of `value`.
struct Uncertain {
    Linear value;
    Linear error;
};

// How far a volume reaches: linear functions that are at least |p.x|, |p.y| and |p.z| for every point p of a volume.
using Reach = std::array<Linear, 3>;

// For a volume in which each |rows[i]| is at most limits[i], give or take the row's error.
std::optional<Reach> reach_within(const std::array<Uncertain, 3>& rows, const std::array<Linear, 3>& limits);

// For the volume inside unit planes. Absent if it holds a whole line, or nearly.
std::optional<Reach> reach_inside(std::span<const Uncertain> planes);

// Adds the outer and inner planes that hold an uncertain one between them.
void add_plane(Volume& volume, const Uncertain& plane, const std::optional<Reach>& reach);

// Moves each plane outwards by `relative_error` times a point's distance from the origin, or inwards if that is
// negative. Blends of the new planes need no allowance for that error. If the volume holds a whole line this cannot be
// done, and no planes are left.
void move_by_error(PlaneList& planes, double relative_error);

// Makes the float planes from the unit planes in double.
void round_planes(Volume& volume, const std::optional<Reach>& known_reach);
void round_planes(Volume& volume);

} // namespace frusta::detail
