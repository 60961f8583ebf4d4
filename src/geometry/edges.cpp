#include "geometry/edges.hpp"

#include "geometry/parts.hpp"
#include "geometry/vector.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace frusta::detail {

std::optional<Edge> edge_between(const PlaneList& planes, std::size_t a, std::size_t b) {
    const Linear& first = planes.planes[a];
    const Linear& second = planes.planes[b];
    const DVec3 direction = cross(first.normal, second.normal);
    const double squared_sine = dot(direction, direction);
    if (squared_sine < 1e-24) return std::nullopt;
    const DVec3 base = 1 / squared_sine * cross(second.offset * first.normal - first.offset * second.normal, direction);
    const double tolerance = 1e-12 * manhattan(base);
    Edge edge = {base, direction, -infinity, infinity};
    for (std::size_t i = 0; i < planes.count; ++i) {
        if (i == a || i == b) continue;
        const double start = at(planes.planes[i], base) + tolerance;
        const double slope = dot(planes.planes[i].normal, direction);
        if (slope == 0 && start < 0) return std::nullopt;
        const double crossing = -start / slope;
        edge.from = slope > 0 ? std::max(edge.from, crossing) : edge.from;
        edge.to = slope < 0 ? std::min(edge.to, crossing) : edge.to;
    }
    if (edge.from > edge.to) return std::nullopt;
    return edge;
}

void prune(PlaneList& planes) {
    std::bitset<max_planes> touching;
    for (std::size_t a = 0; a < planes.count; ++a) {
        for (std::size_t b = 0; b < a; ++b)
            if (!(touching[a] && touching[b]) && edge_between(planes, a, b)) touching.set(a).set(b);
    }
    if (touching.none()) return; // an empty volume or a slab, which need their planes
    std::size_t kept = 0;
    for (std::size_t i = 0; i < planes.count; ++i)
        if (touching[i]) planes.planes[kept++] = planes.planes[i];
    planes.count = kept;
}

} // namespace frusta::detail
