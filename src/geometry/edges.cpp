#include "geometry/edges.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <optional>

namespace frusta::detail {

namespace {

// The points (base + t * direction) / scale for t from `from` to `to`. Either end may be infinite.
struct Edge {
    DVec3 base, direction;
    double scale, from, to;
};

inline std::optional<Edge> edge_between(const PlaneList& planes, std::size_t a, std::size_t b) {
    const Linear& first = planes[a];
    const Linear& second = planes[b];
    const DVec3 direction = cross(first.normal, second.normal);
    const double squared_sine = dot(direction, direction);
    if (squared_sine < 1e-24) return std::nullopt;
    const DVec3 base = cross(second.offset * first.normal - first.offset * second.normal, direction);
    const double tolerance = 1e-12 * manhattan(base);
    Edge edge = {base, direction, squared_sine, -endless, endless};
    for (std::size_t i = 0; i < planes.size(); ++i) {
        if (i == a || i == b) continue;
        const double start = dot(planes[i].normal, base) + (planes[i].offset * squared_sine + tolerance);
        const double slope = dot(planes[i].normal, direction);
        if (slope > 0) {
            edge.from = std::max(edge.from, -start / slope);
        } else if (slope < 0) {
            edge.to = std::min(edge.to, -start / slope);
        }
        if (edge.from > edge.to || (slope == 0 && start < 0)) return std::nullopt;
    }
    return edge;
}

} // namespace

bool share_an_edge(const PlaneList& planes, std::size_t a, std::size_t b) {
    return edge_between(planes, a, b).has_value();
}

void prune(PlaneList& planes) {
    std::bitset<max_planes> touching;
    for (std::size_t a = 0; a < planes.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b)
            if (!(touching[a] && touching[b]) && share_an_edge(planes, a, b)) touching.set(a).set(b);
    }
    if (touching.none()) return; // an empty volume or a slab, which need their planes
    planes.keep_if([&](std::size_t i) { return touching[i]; });
}

void cut(PlaneList& planes, const Linear& plane) {
    for (Linear& known : planes) {
        if (known.normal != plane.normal) continue;
        known.offset = std::min(known.offset, plane.offset);
        return;
    }
    if (planes.full()) prune(planes);
    planes.append(plane);
}

Corners corners_of(const PlaneList& planes) {
    Corners corners;
    const auto add = [&corners](const Site& site) {
        const auto same = [&](const Site& known) {
            return known.weight == site.weight &&
                   manhattan(known.position - site.position) <= 1e-10 * manhattan(site.position);
        };
        if (std::ranges::none_of(corners, same)) corners.append(site);
    };
    for (std::size_t a = 0; a < planes.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const auto edge = edge_between(planes, a, b);
            if (!edge) continue;
            for (const double t : {edge->from, edge->to})
                add(std::isinf(t) ? Site{std::copysign(1, t) * unit(edge->direction), 0}
                                  : Site{1 / edge->scale * (edge->base + t * edge->direction), 1});
        }
    }
    return corners;
}

} // namespace frusta::detail
