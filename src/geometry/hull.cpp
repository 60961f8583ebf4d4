// Convex hulls: of a view and a light, which holds the shadow casters, and of two views.
//
// A blend of two planes with weights of 0 or more holds whatever both hold. So every plane made here holds the
// view however the weights were rounded, and no corner of the view is needed, which an infinite one lacks.
#include "frusta/frustum.hpp"
#include "geometry/edges.hpp"
#include "geometry/parts.hpp"
#include "geometry/vector.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace frusta {

using namespace detail;

namespace {

// Rounding may put a site that lies on a plane just outside it, so that much counts as on it.
constexpr double tolerance = 1e-13;
// Planes that face each other cancel in a blend, which magnifies its error.
constexpr double shortest_blend = 1e-3;
constexpr double hull_error = 4 * tolerance / shortest_blend;

double height(const Linear& plane, const Site& site) {
    return at(plane, site) + tolerance * (manhattan(site.position) + std::abs(plane.offset) * site.weight);
}

// Adds the planes of the hull of a volume and some sites that touch the volume.
void add_supporting_planes(const PlaneList& volume, std::span<const Site> sites, PlaneList& hull) {
    std::array<bool, max_planes> holds_all = {};
    for (std::size_t i = 0; i < volume.count; ++i) {
        const Linear& plane = volume.planes[i];
        holds_all[i] = std::ranges::all_of(sites, [&](const Site& site) { return height(plane, site) >= 0; });
        if (holds_all[i]) append(hull, plane);
    }
    for (std::size_t a = 0; a < volume.count; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            if (holds_all[a] && holds_all[b]) continue;
            // The range of k for which a + k * b holds every site. Unlike 1 - t, either weight can be tiny and exact.
            double from = 0;
            double to = infinity;
            for (const Site& site : sites) {
                const double on_a = height(volume.planes[a], site);
                const double on_b = height(volume.planes[b], site);
                if (on_a < 0) from = std::max<double>(from, on_b > 0 ? -on_a / on_b : infinity);
                if (on_b < 0) to = std::min(to, -on_a / on_b);
            }
            if (from > to || from == infinity || !edge_between(volume, a, b)) continue;
            for (const double k : {from, to}) {
                if (k == 0 || k > 1e100) continue; // one of the two itself
                Linear blend = volume.planes[a] + k * volume.planes[b];
                blend.offset +=
                    2 * tolerance * (std::abs(volume.planes[a].offset) + k * std::abs(volume.planes[b].offset));
                if (manhattan(blend.normal) > 2 * shortest_blend * (1 + k)) append(hull, unit(blend));
            }
        }
    }
}

// The volume inside the planes of the hull of a view and a light.
Frustum with_light(const Frustum& view, const Site& light, const PlaneList& hull) {
    Frustum result = FrustumParts::around(view, hull, hull_error);
    if (auto& viewpoint = FrustumParts::viewpoint(result)) {
        const double depth = at(depth_from(*viewpoint), light);
        if (depth < 0) viewpoint->behind = std::max(viewpoint->behind, light.weight == 0 ? endless : -depth);
    }
    return result;
}

// `lit` bounds where the light falls, and holds the light itself.
Frustum casters(const Frustum& view, const Site& light, const PlaneList& lit, double range) {
    if (!view.valid()) return view;
    if (!is_finite(light.position)) return FrustumParts::invalid(Status::not_finite);
    if (light.weight == 0 && manhattan(light.position) == 0) return FrustumParts::invalid(Status::no_view);
    const PlaneList& planes = FrustumParts::volume(view).outer;
    PlaneList hull = lit;
    add_supporting_planes(planes, {&light, 1}, hull);
    // A view with no far plane has edges at infinity too, whose planes are its own, moved to the light.
    if (light.weight != 0 && !view.plane(Side::far_plane)) {
        for (const Linear& plane : all(planes))
            if (at(plane, light) < 0) append(hull, plane_through(light.position, plane.normal));
    }
    // A plane with all that the light reaches inside it would only cost time.
    const auto unreached = [&](const Linear& plane) {
        return at(plane, light) > std::abs(range) * manhattan(plane.normal);
    };
    const std::span found = all(hull); // Clang 14 cannot compile the standard library's subrange
    hull.count = static_cast<std::size_t>(std::remove_if(found.begin(), found.end(), unreached) - found.begin());
    return with_light(view, light, hull);
}

// The planes of the hull of two volumes that touch the first.
void add_hull_planes(const PlaneList& first, const PlaneList& other, PlaneList& hull) {
    const Corners second(other);
    PlaneList planes;
    add_supporting_planes(first, second.sites(), planes);
    // The planes at the edges at infinity: the volume's own, moved out to hold the other.
    for (Linear plane : all(first).first(Corners(first).bounded() ? 0 : first.count)) {
        double lowest = 0;
        for (const Site& site : second.sites())
            if (height(plane, site) < 0) lowest = std::min(lowest, site.weight == 0 ? -endless : at(plane, site));
        plane.offset -= lowest;
        if (lowest < 0 && std::isfinite(lowest)) append(planes, plane);
    }
    const auto least = least_values(other, planes);
    for (std::size_t i = 0; i < planes.count; ++i) {
        const Linear plane = planes.planes[i] - Linear{{}, std::min(least[i], 0.0)};
        // Two eyes share most planes, but for rounding. A second copy would cost time and cull nothing more.
        const auto alike = [&](const Linear& known) { return manhattan(known.normal - plane.normal) < 1e-5; };
        if (is_finite(plane) && std::ranges::none_of(all(hull), alike)) append(hull, plane);
    }
}

// Adds the cube around all that a lamp reaches.
void add_range(Vec3 position, float range, PlaneList& planes) {
    if (!(std::abs(range) < largest_float)) return;
    for (const DVec3 normal : {DVec3{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}})
        append(planes, {normal, std::abs(range) - dot(normal, widen(position))});
}

// Adds the pyramid around a spot light's cone. A wide one is ended better by a cube than by one plane.
void add_cone(const SpotLight& light, PlaneList& planes) {
    const DVec3 axis = unit(widen(light.direction));
    const double angle = std::abs(light.half_angle);
    if (!is_finite(axis) || !(angle < 1)) add_range(light.position, light.range, planes);
    if (!is_finite(axis) || !(angle < std::numbers::pi / 2)) return;
    if (angle < 1 && std::abs(light.range) < largest_float)
        append(planes, plane_through(widen(light.position), -axis) + Linear{{}, std::abs(light.range)});
    const DVec3 right = unit(cross(axis, std::abs(axis.y) < 0.9 ? DVec3{0, 1, 0} : DVec3{1, 0, 0}));
    const DVec3 up = cross(right, axis);
    for (const DVec3 side : {right, -right, up, -up})
        append(planes, plane_through(widen(light.position), std::sin(angle) * axis + std::cos(angle) * side));
}

} // namespace

Frustum Frustum::shadow_casters(const DirectionalLight& light) const {
    return casters(*this, {-widen(light.direction), 0}, {}, endless);
}

Frustum Frustum::shadow_casters(const PointLight& light) const {
    PlaneList lit;
    add_range(light.position, light.range, lit);
    return casters(*this, {widen(light.position), 1}, lit, light.range);
}

Frustum Frustum::shadow_casters(const SpotLight& light) const {
    PlaneList lit;
    add_cone(light, lit);
    return casters(*this, {widen(light.position), 1}, lit, light.range);
}

Frustum Frustum::enclosing(const Frustum& a, const Frustum& b) {
    if (!a.valid()) return a;
    const Frustum other = b.relative_to(a.origin_);
    if (!other.valid()) return other;
    PlaneList hull;
    add_hull_planes(a.volume_.outer, other.volume_.outer, hull);
    add_hull_planes(other.volume_.outer, a.volume_.outer, hull);
    prune(hull);
    Frustum both = FrustumParts::around(a, hull, other.volume_.relative_error + hull_error + least_value_error);
    if (auto& viewpoint = both.viewpoint_)
        viewpoint->behind =
            std::max(viewpoint->behind, -least_values(other.volume_.outer, {{depth_from(*viewpoint)}, 1})[0]);
    return both;
}

} // namespace frusta
