// Reading a frustum, and its two special states.
#include "frustum/data.hpp"

#include "geometry/extremes.hpp"
#include "geometry/margin.hpp"

namespace frusta {

using namespace detail;

void detail::invalidate(FrustumData& data, Status cause) {
    new (&data) FrustumData;
    data.status = cause;
}

void detail::make_empty(FrustumData& data) {
    data.volume.empty = true;
    data.volume.outer.clear();
    data.volume.inner.clear();
    data.volume.range.reset();
    data.named.clear();
    round_planes(data.volume);
}

void detail::finish_cutting(FrustumData& data) {
    if (data.volume.empty || is_empty(data.volume.outer, data.volume.relative_error)) return make_empty(data);
    round_planes(data.volume);
}

Frustum::Frustum() noexcept { new (storage_.data()) FrustumData; }

Status Frustum::status() const { return data_of(*this).status; }

bool Frustum::empty() const { return data_of(*this).volume.empty; }

DVec3 Frustum::origin() const { return data_of(*this).origin; }

std::optional<DVec3> Frustum::eye() const {
    const Eyes& eyes = data_of(*this).eyes;
    return eyes.empty() ? std::nullopt : std::optional(eyes[0].position);
}

const PlaneSet& Frustum::culling_planes() const { return planes_of(*this); }

std::optional<Sphere> Frustum::culling_sphere() const {
    const std::optional<Range>& range = data_of(*this).volume.range;
    if (!range) return std::nullopt;
    const Vec3 center = round_nearest(range->center);
    return Sphere{center, round_up(range->outer_radius + manhattan(widen(center) - range->center))};
}

std::optional<Plane> Frustum::plane(Side side, Facing facing) const {
    const std::optional<Linear>& plane = data_of(*this).named[side];
    if (!plane) return std::nullopt;
    return round_nearest(facing == Facing::inwards ? *plane : -*plane);
}

std::optional<Vec3> Frustum::corner(Side a, Side b, Side c) const {
    const FrustumData& data = data_of(*this);
    if (!data.named[a] || !data.named[b] || !data.named[c]) return std::nullopt;
    const DVec3 point = meeting_point(*data.named[a], *data.named[b], *data.named[c]);
    // An oblique depth plane may meet an edge behind the eye only.
    const Projection& camera = data.projections[0];
    const bool behind = camera.perspective() &&
                        dot(point - camera.apex, camera.forward) < -camera.apex_error - double_error * manhattan(point);
    if (behind || !is_finite(widen(round_nearest(point)))) return std::nullopt;
    return round_nearest(point);
}

} // namespace frusta
