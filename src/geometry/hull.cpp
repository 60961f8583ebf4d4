// A blend of two planes with weights of 0 or more holds whatever both hold. So every plane made here holds the
// volume however the weights were rounded, and no corner of the volume is needed, which an infinite one lacks.
#include "geometry/hull.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace frusta::detail {
namespace {

// Rounding may put a site that lies on a plane just outside it, so that much counts as on it.
constexpr double tolerance = 1e-13;
// Planes that face each other cancel in a blend, which magnifies its error.
constexpr double shortest_blend = 1e-3;
static_assert(4 * tolerance / shortest_blend <= hull_error);

double height(const Linear& plane, const Site& site) {
    return at(plane, site) + tolerance * (manhattan(site.position) + std::abs(plane.offset) * site.weight);
}

// Adds the plane a + k * b.
inline void add_blend(const Linear& a, double k, const Linear& b, PlaneList& hull) {
    if (k == 0 || k > 1e100) return; // one of the two itself
    Linear blend = a + k * b;
    blend.offset += 2 * tolerance * (std::abs(a.offset) + k * std::abs(b.offset));
    if (manhattan(blend.normal) > 2 * shortest_blend * (1 + k)) {
        hull.append(unit(blend));
    } else {
        hull.mark_incomplete();
    }
}

// Adds those planes of the hull of a volume and some sites that touch the volume.
void add_supporting_planes(const PlaneList& volume, std::span<const Site> sites, PlaneList& hull) {
    std::array<bool, max_planes> holds_all = {};
    for (std::size_t i = 0; i < volume.size(); ++i) {
        holds_all[i] = std::ranges::all_of(sites, [&](const Site& site) { return height(volume[i], site) >= 0; });
        if (holds_all[i]) hull.append(volume[i]);
    }
    for (std::size_t a = 0; a < volume.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            if (holds_all[a] && holds_all[b]) continue;
            // The range of k for which a + k * b holds every site. Unlike 1 - t, either weight can be tiny and exact.
            double from = 0;
            double to = endless;
            for (const Site& site : sites) {
                const double on_a = height(volume[a], site);
                const double on_b = height(volume[b], site);
                if (on_a < 0) from = std::max(from, on_b > 0 ? -on_a / on_b : endless);
                if (on_b < 0) to = std::min(to, -on_a / on_b);
            }
            if (from > to || from == endless || !share_an_edge(volume, a, b)) continue;
            for (const double k : {from, to}) add_blend(volume[a], k, volume[b], hull);
        }
    }
}

// The planes that touch the first volume and seem to hold the second.
PlaneList proposed_planes(const PlaneList& first, const PlaneList& second) {
    const bool unbounded = std::ranges::count(corners_of(first), 0, &Site::weight) != 0;
    const Corners corners = corners_of(second);
    PlaneList planes;
    add_supporting_planes(first, corners, planes);
    if (!unbounded) return planes;
    // The planes at the edges at infinity are the volume's own, moved out to hold the other.
    for (const Linear& plane : first) {
        double lowest = 0;
        for (const Site& site : corners)
            if (height(plane, site) < 0) lowest = std::min(lowest, site.weight == 0 ? -endless : at(plane, site));
        if (lowest < 0 && std::isfinite(lowest)) planes.append({plane.normal, plane.offset - lowest});
    }
    return planes;
}

// Adds those planes of the hull of two volumes that touch the first.
void add_proved_planes(const PlaneList& first, const PlaneList& second, PlaneList& hull) {
    const PlaneList planes = proposed_planes(first, second);
    const auto least = least_values(second, planes);
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const Linear plane = {planes[i].normal, planes[i].offset - std::min(least[i], 0.0)};
        // Two eyes share most planes, but for rounding. A second copy would cost time and cull nothing more.
        if (is_finite(plane) && !has_alike(hull, plane)) hull.append(plane);
    }
}

} // namespace

void add_hull_planes(const PlaneList& volume, const Site& site, bool unbounded, PlaneList& hull) {
    if (!volume.complete()) hull.mark_incomplete();
    // The planes that hold the site, and one through it at each edge of the volume's outline as seen from it.
    std::array<double, max_planes> heights;
    std::uint32_t holding = 0;
    for (std::size_t i = 0; i < volume.size(); ++i) {
        heights[i] = height(volume[i], site);
        holding |= static_cast<std::uint32_t>(heights[i] > 0) << i;
        if (heights[i] >= 0) hull.append(volume[i]);
    }
    for (std::size_t a = 0; a < volume.size(); ++a) {
        for (std::uint32_t rest = heights[a] < 0 ? holding : 0; rest != 0; rest &= rest - 1) {
            const auto b = static_cast<std::size_t>(std::countr_zero(rest));
            if (share_an_edge(volume, a, b)) add_blend(volume[a], -heights[a] / heights[b], volume[b], hull);
        }
    }
    if (!unbounded || site.weight == 0) return;
    // The planes at the edges at infinity are the volume's own, moved to the site.
    for (const Linear& plane : volume)
        if (at(plane, site) < 0) hull.append(plane_through(site.position, plane.normal));
}

PlaneList hull_of(const PlaneList& a, const PlaneList& b) {
    PlaneList hull;
    add_proved_planes(a, b, hull);
    add_proved_planes(b, a, hull);
    prune(hull);
    return hull;
}

bool has_alike(const PlaneList& planes, const Linear& plane) {
    return std::ranges::any_of(planes,
                               [&](const Linear& known) { return manhattan(known.normal - plane.normal) < 1e-5; });
}

} // namespace frusta::detail
