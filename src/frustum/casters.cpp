// Shadow casters: the convex hull of a view and a light, cut to where the light falls.
#include "frustum/data.hpp"
#include "geometry/hull.hpp"
#include "geometry/margin.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace frusta {

using namespace detail;

namespace {

// A light, and where it falls: within its range and the outer planes, and surely within the inner ones.
struct Lit {
    Site source;
    double range = endless;
    DVec3 axis = splat(not_a_number); // of the cone, if there is one
    PlaneList outer, inner;
    double relative_error = 0;

    explicit Lit(Site light) : source(light) {}
    Lit(Vec3 position, float lamp_range)
        : source{widen(position), 1}, range(std::abs(lamp_range) < largest_float ? std::abs(lamp_range) : endless) {}

    // The planes of the cube around the range spare most bounds the test of the sphere.
    void add_cube() {
        if (range == endless) return;
        for (const DVec3 normal : {DVec3{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}})
            outer.append({normal, range - dot(normal, source.position)});
    }

    // The pyramids around a cone and inside it.
    void add_narrow_cone(double angle) {
        const DVec3 right = perpendicular(axis);
        const DVec3 up = cross(right, axis);
        const double sine = std::sin(angle);
        const double cosine = std::cos(angle);
        const double inner_scale = 1 / std::sqrt(sine * sine + 2 * cosine * cosine);
        for (const DVec3 side : {right, -right, up, -up}) {
            outer.append(plane_through(source.position, sine * axis + cosine * side));
            inner.append(
                plane_through(source.position, inner_scale * (sine * axis + std::numbers::sqrt2 * cosine * side)));
        }
    }

    // A cone of a right angle or more is not convex. It holds the half-space ahead of the lamp.
    void add_wide_cone(double angle) {
        const Linear ahead = plane_through(source.position, axis);
        if (angle < std::numbers::pi) inner.append(ahead);
        const double backwards = -std::cos(std::min(angle, std::numbers::pi)); // for each unit of distance
        if (backwards < 1e-5) {
            outer.append(ahead + Linear{{}, backwards * manhattan(source.position)});
            relative_error = backwards;
        } else if (range < endless) {
            outer.append(ahead + Linear{{}, backwards * range});
        }
    }
};

bool misses_view(const Lit& lit, const Frustum& view) {
    const Volume& volume = data_of(view).volume;
    const bool has_cone = is_finite(lit.axis);
    if (!has_cone && lit.range == endless) return false;
    DVec3 towards_view = {};
    for (const Linear& plane : volume.outer)
        towards_view = towards_view - std::min(at(plane, lit.source), 0.0) * plane.normal;
    if (towards_view == DVec3{0, 0, 0} ||
        ray_reaches(volume.outer, lit.source.position, has_cone ? lit.axis : towards_view, lit.range))
        return false;

    if (lit.range < endless &&
        !view.intersects_exact(Sphere{round_nearest(lit.source.position), static_cast<float>(lit.range)}))
        return true;
    if (!has_cone) return false;
    PlaneList both = volume.outer;
    for (const Linear& plane : lit.outer) both.append(plane);
    return is_empty(both, std::max(volume.relative_error, lit.relative_error));
}

// True only if every line of sight ends.
bool is_bounded(const FrustumData& data) {
    const std::optional<Linear>& far_plane = data.named[Side::far_plane];
    if (!far_plane) return false;
    const Projection& camera = data.projections[0];
    if (!camera.perspective()) return data.named[Side::near_plane].has_value();
    return -dot(far_plane->normal, camera.middle) > camera.spread_along(far_plane->normal);
}

// Replaces `planes`, the view's, by those of `lit_planes` and of the hull.
void extend_to_light(PlaneList& planes, double relative_error, bool bounded, const Lit& lit, PlaneList& lit_planes) {
    move_by_error(planes, relative_error);
    add_hull_planes(planes, lit.source, !bounded, lit_planes);
    planes.clear();
    if (!lit_planes.complete()) planes.mark_incomplete();
    // A plane with all that the light reaches inside it would only cost time.
    for (const Linear& plane : lit_planes)
        if (!(at(plane, lit.source) > lit.range * manhattan(plane.normal))) planes.append(plane);
}

Frustum casters(const Frustum& view, Lit& lit) {
    return changed(view, [&](FrustumData& data) {
        if (!is_finite(lit.source.position)) return Status::not_finite;
        if (lit.source.weight == 0 && manhattan(lit.source.position) == 0) return Status::no_view;
        data.holds_casters = true;
        data.cube.reset();
        Volume& volume = data.volume;
        if (volume.empty || misses_view(lit, view)) {
            make_empty(data);
            return Status::ok;
        }

        const bool bounded = is_bounded(data);
        extend_to_light(volume.outer, volume.relative_error, bounded, lit, lit.outer);
        if (volume.range) volume.inner.mark_incomplete();
        extend_to_light(volume.inner, -volume.relative_error, bounded, lit, lit.inner);
        volume.relative_error = hull_error + lit.relative_error;
        volume.range.reset();
        if (lit.range < endless) volume.range = Range{lit.source.position, lit.range, lit.range};
        round_planes(volume);

        data.named.clear();
        for (Projection& camera : data.projections) {
            const double depth = at(plane_through(camera.apex, camera.forward), lit.source);
            if (camera.perspective() && depth < 0)
                camera.behind = std::max(camera.behind, lit.source.weight == 0 ? endless : -depth);
        }
        return Status::ok;
    });
}

} // namespace

Frustum Frustum::shadow_casters(const DirectionalLight& light) const {
    Lit lit(Site{-widen(light.direction), 0});
    return casters(*this, lit);
}

Frustum Frustum::shadow_casters(const PointLight& light) const {
    Lit lit(light.position, light.range);
    lit.add_cube();
    return casters(*this, lit);
}

Frustum Frustum::shadow_casters(const SpotLight& light) const {
    Lit lit(light.position, light.range);
    const DVec3 axis = unit(widen(light.direction));
    const double angle = std::abs(light.half_angle);
    const bool has_cone = is_finite(axis) && !std::isnan(angle);
    // One plane ends a narrow cone better than a cube does.
    if (!has_cone || angle >= 1) {
        lit.add_cube();
    } else if (lit.range < endless) {
        lit.outer.append(plane_through(lit.source.position, -axis) + Linear{{}, lit.range});
    }
    if (has_cone) lit.axis = axis;
    if (!has_cone) {
        lit.inner.mark_incomplete();
    } else if (angle < std::numbers::pi / 2) {
        lit.add_narrow_cone(angle);
    } else {
        lit.add_wide_cone(angle);
    }
    return casters(*this, lit);
}

} // namespace frusta
