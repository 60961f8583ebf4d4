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
    Edge edge = {base, direction, -endless, endless};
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

// A blend of three of the volume's planes, with weights of 0 or more, is least where they meet.
std::array<double, max_planes> least_values(const PlaneList& volume, const PlaneList& planes) {
    std::array<double, max_planes> least;
    least.fill(-endless);
    const auto try_corner = [&](const Linear& a, const Linear& b, const Linear& c) {
        if (!(std::abs(dot(a.normal, cross(b.normal, c.normal))) > 1e-4)) return;
        const auto edges = inverse_columns(a.normal, b.normal, c.normal);
        const DVec3 corner = meeting_point(a, b, c);
        for (std::size_t i = 0; i < planes.count; ++i) {
            const Linear& plane = planes.planes[i];
            const auto rises = [&plane](DVec3 edge) { return dot(plane.normal, edge) > -least_value_error / 8; };
            if (std::ranges::all_of(edges, rises))
                least[i] = std::max(least[i], at(plane, corner) - least_value_error * manhattan(corner));
        }
    };
    for (std::size_t a = 0; a < volume.count; ++a)
        for (std::size_t b = 0; b < a; ++b)
            for (std::size_t c = 0; c < b; ++c) try_corner(volume.planes[a], volume.planes[b], volume.planes[c]);
    return least;
}

Corners::Corners(const PlaneList& planes) {
    for (std::size_t a = 0; a < planes.count; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const auto edge = edge_between(planes, a, b);
            if (!edge) continue;
            for (const double t : {edge->from, edge->to})
                add(std::isinf(t) ? Site{std::copysign(1, t) * unit(edge->direction), 0}
                                  : Site{edge->base + t * edge->direction, 1});
        }
    }
}

bool Corners::bounded() const { return std::ranges::count(sites(), 0, &Site::weight) == 0; }

void Corners::add(const Site& site) {
    const auto same = [&](const Site& known) {
        return known.weight == site.weight &&
               manhattan(known.position - site.position) <= 1e-10 * manhattan(site.position);
    };
    if (count_ < sites_.size() && std::ranges::none_of(sites(), same)) sites_[count_++] = site;
}

} // namespace frusta::detail
