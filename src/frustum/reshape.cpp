// Volumes made by cutting, widening or moving another.
#include "frusta/frustum.hpp"
#include "geometry/edges.hpp"
#include "geometry/margin.hpp"
#include "geometry/parts.hpp"
#include "geometry/vector.hpp"

#include <algorithm>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

void cut(PlaneList& planes, const Linear& plane) {
    for (Linear& known : all(planes)) {
        if (manhattan(known.normal - plane.normal) != 0) continue;
        known.offset = std::min(known.offset, plane.offset);
        return;
    }
    if (planes.count == max_planes) prune(planes);
    append(planes, plane);
}

// The true plane is within `doubt` of the given one.
void cut(Volume& volume, const Linear& plane, double doubt) {
    cut(volume.outer, {plane.normal, plane.offset + doubt});
    cut(volume.inner, {plane.normal, plane.offset - doubt});
}

template <class Change>
void change_planes(Volume& volume, Change change) {
    for (Linear& plane : all(volume.outer)) plane = change(plane);
    for (Linear& plane : all(volume.inner)) plane = change(plane);
}

// Twice the area, along the normal.
DVec3 area_of(std::span<const Vec3> polygon) {
    DVec3 area = {};
    for (std::size_t i = 2; i < polygon.size(); ++i)
        area = area + cross(widen(polygon[i - 1]) - widen(polygon[0]), widen(polygon[i]) - widen(polygon[0]));
    return area;
}

double lowest(std::span<const Vec3> polygon, DVec3 direction) {
    double result = endless;
    for (const Vec3& vertex : polygon) result = std::min(result, dot(direction, widen(vertex)));
    return result;
}

// Sight lines from an eye through a portal.
struct Sight {
    const Viewpoint& viewpoint;
    std::span<const Vec3> polygon;
    DVec3 away; // the portal's unit normal, on the far side from the eye

    DVec3 ray(Vec3 vertex) const { return viewpoint.perspective ? widen(vertex) - viewpoint.eye : viewpoint.forward; }

    // Not when the eye stands in the doorway, where it may see through at any angle.
    bool clear() const {
        return std::ranges::all_of(polygon,
                                   [this](Vec3 vertex) { return dot(away, ray(vertex)) > 2 * viewpoint.eye_error; });
    }

    // Tilts and moves a plane until it holds every sight line, from every place that the eye may be.
    Linear holding_all(DVec3 normal) const {
        double tilt = 0;
        for (const Vec3& vertex : viewpoint.perspective ? polygon : std::span<const Vec3>())
            tilt = std::max(tilt, (viewpoint.eye_error - dot(normal, ray(vertex))) /
                                      (dot(away, ray(vertex)) - viewpoint.eye_error));
        const DVec3 tilted = unit(normal + tilt * away);
        return {tilted, -lowest(polygon, tilted)};
    }
};

} // namespace

Frustum FrustumParts::around(const Frustum& source, const PlaneList& planes, double doubt) {
    Frustum frustum;
    frustum.volume_.outer = frustum.volume_.inner = planes;
    frustum.volume_.relative_error = source.volume_.relative_error + doubt;
    round_planes(frustum.volume_);
    frustum.viewpoint_ = source.viewpoint_;
    frustum.origin_ = source.origin_;
    frustum.status_ = Status::ok;
    return frustum;
}

Frustum Frustum::clipped(const Plane& plane) const {
    if (!valid()) return *this;
    const Frustum half_space = from_planes({&plane, 1});
    if (!half_space.valid()) return half_space;
    Frustum result = *this;
    for (const Linear& side : all(half_space.volume_.outer)) cut(result.volume_, side, 0);
    result.named_ = {};
    round_planes(result.volume_);
    return result;
}

Frustum Frustum::slice(float near_depth, float far_depth) const {
    if (!valid()) return *this;
    if (std::isnan(near_depth) || std::isnan(far_depth)) return FrustumParts::invalid(Status::not_finite);
    if (!viewpoint_ || far_depth < near_depth) return FrustumParts::invalid(Status::no_view);
    Frustum result = *this;
    const auto cut_at = [&](Side side, double sign, double depth) {
        if (std::abs(depth) >= largest_float) return;
        const Linear plane = plane_through(viewpoint_->eye + depth * viewpoint_->forward, sign * viewpoint_->forward);
        // The shader finds a fragment's cascade from a depth in float.
        const double error = viewpoint_->perspective ? viewpoint_->depth_error * std::abs(depth)
                                                     : 8 * float_error *
                                                           (std::abs(depth) + manhattan(viewpoint_->eye) +
                                                            length(viewpoint_->right) + length(viewpoint_->up));
        cut(result.volume_, plane, viewpoint_->eye_error + error);
        auto& named = result.named_[index(side)];
        const bool is_camera = named_[index(Side::left)].has_value();
        if (is_camera && (!named || at(*named, viewpoint_->eye + depth * viewpoint_->forward) > 0)) named = plane;
    };
    cut_at(Side::near_plane, 1, near_depth);
    cut_at(Side::far_plane, -1, far_depth);
    prune(result.volume_.outer);
    round_planes(result.volume_);
    return result;
}

Frustum Frustum::through(std::span<const Vec3> polygon) const {
    if (!valid()) return *this;
    if (!std::ranges::all_of(polygon, [](Vec3 vertex) { return is_finite(widen(vertex)); }))
        return FrustumParts::invalid(Status::not_finite);
    Frustum result = *this;
    result.named_ = {};
    const DVec3 facing = unit(area_of(polygon));
    if (!viewpoint_ || !is_finite(facing)) return result;
    Sight sight = {*viewpoint_, polygon, facing};
    const double winding = dot(facing, sight.ray(polygon[0])) < 0 ? -1 : 1;
    sight.away = winding * facing;
    if (!sight.clear()) return result;

    // An orthographic matrix does not tell which way it looks, since its depth may be reversed. Nor does it pin down
    // the direction exactly.
    if (viewpoint_->perspective) cut(result.volume_, {sight.away, -lowest(polygon, sight.away)}, 0);
    const double doubt = viewpoint_->perspective ? double_error : 8 * float_error;
    result.volume_.relative_error = std::max(result.volume_.relative_error, doubt);
    // Of a polygon with more edges than there is room for, an even choice of them still bounds it.
    const std::size_t step = polygon.size() / (max_planes / 2 + 1) + 1;
    for (std::size_t i = 0; i < polygon.size(); i += step) {
        const DVec3 edge = widen(polygon[(i + 1) % polygon.size()]) - widen(polygon[i]);
        const DVec3 normal = unit(winding * cross(sight.ray(polygon[i]), edge));
        if (is_finite(normal)) cut(result.volume_, sight.holding_all(normal), doubt * manhattan(widen(polygon[i])));
    }
    if (result.volume_.outer.count > max_planes / 2) prune(result.volume_.outer);
    round_planes(result.volume_);
    return result;
}

Frustum Frustum::widened(float distance) const {
    if (!valid()) return *this;
    if (!std::isfinite(distance)) return FrustumParts::invalid(Status::not_finite);
    Frustum result = *this;
    change_planes(result.volume_, [&](const Linear& plane) { return plane + Linear{{}, std::abs(distance)}; });
    if (viewpoint_) result.viewpoint_->behind += std::abs(distance);
    result.named_ = {};
    round_planes(result.volume_);
    return result;
}

Frustum Frustum::widened_by_pixels(float pixels, float viewport_width, float viewport_height) const {
    if (!valid()) return *this;
    if (!viewpoint_ || viewport_width == 0 || viewport_height == 0) return FrustumParts::invalid(Status::no_view);
    const DVec3 across = 2.0 * pixels / viewport_width * viewpoint_->right;
    const DVec3 upwards = 2.0 * pixels / viewport_height * viewpoint_->up;
    if (!is_finite(across + upwards)) return FrustumParts::invalid(Status::not_finite);
    // In perspective, a pixel's size in the world grows with its depth. That counts from the back of the volume,
    // since a negative size would narrow it.
    const Linear scale = viewpoint_->perspective
                             ? depth_from(*viewpoint_) + Linear{{}, viewpoint_->eye_error + viewpoint_->behind}
                             : Linear{{}, 1};
    if (!is_finite(scale)) return FrustumParts::invalid(Status::no_view);
    Frustum result = *this;
    change_planes(result.volume_, [&](const Linear& plane) {
        return unit(plane + (std::abs(dot(plane.normal, across)) + std::abs(dot(plane.normal, upwards))) * scale);
    });
    result.named_ = {};
    round_planes(result.volume_);
    return result;
}

Frustum Frustum::relative_to(DVec3 origin) const {
    if (!valid()) return *this;
    const DVec3 shift = origin - origin_;
    if (!is_finite(shift)) return FrustumParts::invalid(Status::not_finite);
    Frustum result = *this;
    Volume& volume = result.volume_;
    const double doubt = (double_error + volume.relative_error) * manhattan(shift) + double_error * manhattan(origin);
    for (Linear& plane : all(volume.outer)) plane.offset = at(plane, shift) + doubt;
    for (Linear& plane : all(volume.inner)) plane.offset = at(plane, shift) - doubt;
    for (auto& plane : result.named_)
        if (plane) plane->offset = at(*plane, shift);
    if (viewpoint_) {
        result.viewpoint_->eye = viewpoint_->eye - shift;
        result.viewpoint_->eye_error += doubt;
    }
    result.origin_ = origin;
    round_planes(volume);
    return result;
}

} // namespace frusta
