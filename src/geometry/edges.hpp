// The edges and corners of a convex volume, which may be unbounded.
#pragma once

#include "frusta/volume.hpp"

#include <cstddef>
#include <optional>

namespace frusta::detail {

// The points base + t * direction for t from `from` to `to`. Either end may be infinite.
struct Edge {
    DVec3 base, direction;
    double from, to;
};

// Where planes a and b meet on the volume. In doubt, they do.
std::optional<Edge> edge_between(const PlaneList& planes, std::size_t a, std::size_t b);

// Leaves out the planes that do not touch the volume.
void prune(PlaneList& planes);

} // namespace frusta::detail
