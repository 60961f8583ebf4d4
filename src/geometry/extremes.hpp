// Proofs of how far a volume reaches, and of whether it holds anything.
#pragma once

#include "geometry/volume.hpp"

#include <array>
#include <span>

namespace frusta::detail {

// How far least_values() may be too high, for each unit of distance from the origin.
inline constexpr double least_value_error = 1e-10;

// For each unit plane, a value that it does not fall below in the volume, or minus infinity if none can be proved.
std::array<double, max_planes> least_values(const PlaneList& volume, std::span<const Linear> planes);

// True only if no point lies inside all the planes, even if they are off by `relative_error`.
bool is_empty(const PlaneList& planes, double relative_error);

// Whether a ray of this length reaches the volume, as far as rounding tells. It is far quicker than a proof that none
// does.
bool ray_reaches(const PlaneList& volume, DVec3 origin, DVec3 direction, double range);

} // namespace frusta::detail
