// The edges and corners of a convex volume, which may be unbounded.
#pragma once

#include "frusta/volume.hpp"
#include "geometry/vector.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <span>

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

// How far least_values() may be too high, for each unit of distance from the origin.
inline constexpr double least_value_error = 1e-10;

// For each unit plane, a value that it does not fall below in the volume, or minus infinity if none can be proved.
std::array<double, max_planes> least_values(const PlaneList& volume, const PlaneList& planes);

// A point if weight is 1; a direction, or point at infinity, if it is 0.
struct Site {
    DVec3 position;
    double weight;
};

inline double at(const Linear& plane, const Site& site) {
    return dot(plane.normal, site.position) + plane.offset * site.weight;
}

// A volume is the convex hull of these. Rounding may lose some of a sliver's, so nothing may be culled on their word.
class Corners {
public:
    explicit Corners(const PlaneList& planes);

    bool bounded() const;
    std::span<const Site> sites() const { return {sites_.data(), count_}; }

private:
    void add(const Site& site);

    std::array<Site, 4 * max_planes> sites_;
    std::size_t count_ = 0;
};

} // namespace frusta::detail
