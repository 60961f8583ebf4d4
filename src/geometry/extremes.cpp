// The volume lies inside the corner of any three of its planes. A function that rises along all three edges of that
// corner is least at its apex.
#include "geometry/extremes.hpp"

#include "geometry/edges.hpp"
#include "geometry/margin.hpp"

#include <algorithm>
#include <cmath>

namespace frusta::detail {
namespace {

struct Corner {
    DVec3 apex;
    std::array<DVec3, 3> edges; // each leaves one plane, and stays on the other two

    // Minus infinity if the function falls along an edge.
    double least_of(const Linear& f) const {
        const auto rises = [&f](DVec3 edge) { return dot(f.normal, edge) > -least_value_error / 8; };
        return std::ranges::all_of(edges, rises) ? at(f, apex) - least_value_error * manhattan(apex) : -endless;
    }
};

// Calls is_last(corner) for each three planes that meet at clear angles, the latest planes first, until it is true.
template <class Visit>
bool find_corner(const PlaneList& planes, Visit is_last) {
    for (std::size_t a = planes.size(); a-- > 0;) {
        for (std::size_t b = 0; b < a; ++b) {
            const DVec3 edge = cross(planes[a].normal, planes[b].normal);
            for (std::size_t c = 0; c < b; ++c) {
                if (std::abs(dot(edge, planes[c].normal)) > 1e-4 &&
                    is_last(Corner{meeting_point(planes[a], planes[b], planes[c]),
                                   inverse_columns(planes[a].normal, planes[b].normal, planes[c].normal)}))
                    return true;
            }
        }
    }
    return false;
}

// The latest planes are the likeliest to touch the volume.
bool has_edge(const PlaneList& planes) {
    for (std::size_t a = planes.size(); a-- > 0;)
        for (std::size_t b = a; b-- > 0;)
            if (share_an_edge(planes, a, b)) return true;
    return false;
}

// Such a volume may have no corner at all.
bool has_opposite_planes_with_a_gap(const PlaneList& planes) {
    for (std::size_t a = 0; a < planes.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const double gap = -planes[a].offset - planes[b].offset;
            if (planes[a].normal == -planes[b].normal && gap > double_error * std::abs(planes[a].offset)) return true;
        }
    }
    return false;
}

} // namespace

std::array<double, max_planes> least_values(const PlaneList& volume, std::span<const Linear> planes) {
    std::array<double, max_planes> least;
    least.fill(-endless);
    find_corner(volume, [&](const Corner& corner) {
        for (std::size_t i = 0; i < planes.size(); ++i) least[i] = std::max(least[i], corner.least_of(planes[i]));
        return false;
    });
    return least;
}

bool is_empty(const PlaneList& planes, double relative_error) {
    if (has_edge(planes)) return false;
    if (relative_error == 0 && has_opposite_planes_with_a_gap(planes)) return true;
    PlaneList widened = planes;
    move_by_error(widened, relative_error + least_value_error);
    return find_corner(widened, [&](const Corner& corner) {
        return std::ranges::any_of(widened, [&](const Linear& plane) { return corner.least_of(-plane) > 0; });
    });
}

bool ray_reaches(const PlaneList& volume, DVec3 origin, DVec3 direction, double range) {
    double from = 0;
    double to = range / length(direction);
    for (const Linear& plane : volume) {
        const double slope = dot(plane.normal, direction);
        if (slope == 0 && at(plane, origin) < 0) return false;
        const double crossing = -at(plane, origin) / slope;
        from = slope > 0 ? std::max(from, crossing) : from;
        to = slope < 0 ? std::min(to, crossing) : to;
    }
    return from <= to;
}

} // namespace frusta::detail
