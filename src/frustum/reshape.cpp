// Volumes made by cutting, widening, joining or moving others.
#include "frustum/reshape.hpp"

#include <algorithm>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

// Calls visit(side, plane, error) for each end of a slice that is not at infinity.
template <class Visit>
void for_ends_of_slice(const Eye& eye, double near_depth, double far_depth, Visit visit) {
    const auto end = [&](Side side, double sign, double depth) {
        if (std::abs(depth) >= largest_float) return;
        // The shader finds a fragment's cascade from a depth in float.
        visit(side, plane_through(eye.position + depth * eye.forward, sign * eye.forward),
              eye.position_error + eye.depth_error + eye.depth_error_per_unit * std::abs(depth));
    };
    end(Side::near_plane, 1, near_depth);
    end(Side::far_plane, -1, far_depth);
}

// Gives a camera's slice its near and far planes.
void name_ends_of_slice(FrustumData& data, double near_depth, double far_depth) {
    if (!data.named[Side::left]) return;
    const Eye& eye = data.eyes[0];
    if (data.eyes.size() == 1 && dot(eye.forward, data.projections[0].forward) > 0) {
        for_ends_of_slice(eye, near_depth, far_depth, [&](Side side, const Linear& plane, double /*error*/) {
            const DVec3 ahead = eye.position - at(plane, eye.position) * plane.normal;
            if (!data.named[side] || at(*data.named[side], ahead) > 0) data.named[side] = plane;
        });
        return;
    }
    // No one pair of planes made it, so move the camera's own in until they touch it.
    for (const Side side : {Side::near_plane, Side::far_plane}) {
        if (std::optional<Linear>& plane = data.named[side])
            plane->offset -= std::max(least_values(data.volume.outer, {&*plane, 1})[0], 0.0);
    }
}

// How far some pixels reach across a screen.
class PixelSteps {
public:
    PixelSteps(const Projection& camera, double share_of_width, double share_of_height)
        : across_(2 * share_of_width * camera.right), upwards_(2 * share_of_height * camera.up),
          // In perspective, a pixel's size in the world grows with its depth. That counts from the back of the volume,
          // since a negative size would narrow it.
          scale_(camera.perspective()
                     ? plane_through(camera.apex, camera.forward) + Linear{{}, camera.apex_error + camera.behind}
                     : Linear{{}, 1}) {}

    Linear widened(const Linear& plane) const {
        return unit(plane + (std::abs(dot(plane.normal, across_)) + std::abs(dot(plane.normal, upwards_))) * scale_);
    }

    double longest_in(const Range& range) const {
        return (length(across_) + length(upwards_)) *
               std::abs(at(scale_, range.center) + length(scale_.normal) * range.outer_radius);
    }

private:
    DVec3 across_, upwards_;
    Linear scale_;
};

bool can_count_pixels(const Projection& camera) { return camera.right != DVec3{0, 0, 0} && camera.behind < endless; }

} // namespace

void detail::add_clip(Clips& clips, const Projections& cameras, const Linear& plane) {
    // seen_from() may still turn a parallel view round.
    const auto is_unaffected = [&](const Projection& camera) {
        return camera.perspective() && starts_inside(camera, plane);
    };
    if (std::ranges::all_of(cameras, is_unaffected)) return;
    const auto alike = std::ranges::find(clips, plane.normal, &Linear::normal);
    if (alike == clips.end()) return clips.append(plane);
    alike->offset = std::min(alike->offset, plane.offset);
}

Status detail::clip_by(FrustumData& data, std::span<const Plane> planes) {
    for (const Plane& given : planes) {
        const Linear plane = widen(given);
        if (!is_finite(plane)) return Status::not_finite;
        if (manhattan(plane.normal) > 0) {
            cut(data.volume.outer, unit(plane));
            cut(data.volume.inner, unit(plane));
            add_clip(data.cutaways, data.projections, unit(plane));
        } else if (plane.offset < 0) {
            return Status::no_view;
        }
    }
    data.named.clear();
    finish_cutting(data);
    return Status::ok;
}

Status detail::move_origin(FrustumData& data, DVec3 origin) {
    const DVec3 shift = origin - data.origin;
    if (!is_finite(shift)) return Status::not_finite;
    Volume& volume = data.volume;
    const double rounding = error_of_moving(data.origin, origin);
    const double error = rounding + volume.relative_error * manhattan(shift);
    for (Linear& plane : volume.outer) plane.offset = at(plane, shift) + error;
    for (Linear& plane : volume.inner) plane.offset = at(plane, shift) - error;
    if (auto& range = volume.range)
        range = Range{range->center - shift, range->outer_radius + rounding, range->inner_radius - rounding};
    if (data.cube) data.cube->center = data.cube->center - shift;
    data.named.change([&](const Linear& plane) { return Linear{plane.normal, at(plane, shift)}; });
    for (Clips* clips : {&data.cutaways, &data.openings})
        for (Linear& plane : *clips) plane.offset = at(plane, shift) - rounding;
    for (Eye& eye : data.eyes) eye = moved_origin(eye, data.origin, origin);
    for (Projection& projection : data.projections) {
        projection.apex = projection.apex - shift;
        projection.apex_error += rounding;
        if (!projection.perspective()) projection.middle = projection.middle - shift;
        for (Linear& plane : projection.depth_planes) plane.offset = at(plane, shift);
    }
    data.origin = origin;
    round_planes(volume);
    return Status::ok;
}

Frustum Frustum::relative_to(DVec3 origin) const {
    return changed(*this, [&](FrustumData& data) { return move_origin(data, origin); });
}

Frustum Frustum::clipped(const Plane& plane) const {
    return changed(*this, [&](FrustumData& data) { return clip_by(data, {&plane, 1}); });
}

Frustum Frustum::slice(float near_depth, float far_depth) const {
    return changed(*this, [&](FrustumData& data) {
        if (std::isnan(near_depth) || std::isnan(far_depth)) return Status::not_finite;
        if (data.eyes.empty() || far_depth < near_depth) return Status::no_view;
        if (data.volume.empty) return Status::ok;
        const auto cut_to_slice = [&](const Eye& eye, PlaneList& planes, double outwards) {
            for_ends_of_slice(eye, near_depth, far_depth, [&](Side /*side*/, const Linear& plane, double error) {
                cut(planes, {plane.normal, plane.offset + outwards * error});
            });
        };
        cut_for_each(data.eyes, data.volume, [&](const Eye& eye, PlaneList& planes) { cut_to_slice(eye, planes, 1); });
        for (const Eye& eye : data.eyes) cut_to_slice(eye, data.volume.inner, -1);
        for (const Eye& eye : data.eyes)
            for_ends_of_slice(eye, near_depth, far_depth, [&](Side /*side*/, const Linear& plane, double error) {
                add_clip(data.openings, data.projections, plane - Linear{{}, error});
            });
        name_ends_of_slice(data, near_depth, far_depth);
        prune(data.volume.outer);
        finish_cutting(data);
        return Status::ok;
    });
}

// The inner planes stay where they are. Moved out, they would reach farther than `distance` at the volume's edges.
Frustum Frustum::widened(float distance) const {
    return changed(*this, [&](FrustumData& data) {
        if (!std::isfinite(distance)) return Status::not_finite;
        for (Linear& plane : data.volume.outer) plane.offset += std::abs(distance);
        if (data.volume.range) data.volume.range->outer_radius += std::abs(distance);
        for (Projection& projection : data.projections) projection.behind += std::abs(distance);
        data.widening.distance += std::abs(distance);
        data.named.clear();
        round_planes(data.volume);
        return Status::ok;
    });
}

Frustum Frustum::widened_by_pixels(float pixels, float viewport_width, float viewport_height) const {
    return changed(*this, [&](FrustumData& data) {
        if (data.projections.empty() || !std::ranges::all_of(data.projections, can_count_pixels) ||
            viewport_width == 0 || viewport_height == 0)
            return Status::no_view;
        const double across = static_cast<double>(pixels) / viewport_width;
        const double upwards = static_cast<double>(pixels) / viewport_height;
        if (!std::isfinite(across) || !std::isfinite(upwards)) return Status::not_finite;
        if (data.volume.empty) return Status::ok;

        double longest_step = 0;
        change_for_each(data.projections, data.volume, [&](const Projection& camera, PlaneList& planes) {
            const PixelSteps steps(camera, across, upwards);
            for (Linear& plane : planes) plane = steps.widened(plane);
            // Only a camera has names, and it has one projection.
            data.named.change([&](const Linear& plane) { return steps.widened(plane); });
            if (data.volume.range) longest_step = std::max(longest_step, steps.longest_in(*data.volume.range));
        });
        if (data.volume.range) data.volume.range->outer_radius += longest_step;
        const double share = std::max(std::abs(across), std::abs(upwards));
        for (Projection& camera : data.projections) camera.overscan += 2 * share;
        data.widening.share_of_screen += share;
        round_planes(data.volume);
        return Status::ok;
    });
}

// The inner planes stay the first volume's.
Frustum Frustum::enclosing(const Frustum& a, const Frustum& b) {
    return changed(a, [&](FrustumData& data) {
        Frustum moved = b.origin() == a.origin() ? b : b.relative_to(a.origin());
        FrustumData& other = data_of(moved);
        if (other.status != Status::ok) return other.status;
        join(data.eyes, other.eyes);
        join(data.projections, other.projections);
        for (const auto clips : {&FrustumData::cutaways, &FrustumData::openings}) {
            for (const Linear& plane : other.*clips) add_clip(data.*clips, data.projections, plane);
            if (!(other.*clips).complete()) (data.*clips).mark_incomplete();
        }
        data.widening = {std::max(data.widening.distance, other.widening.distance),
                         std::max(data.widening.share_of_screen, other.widening.share_of_screen)};
        data.holds_casters |= other.holds_casters;
        if (data.cube && other.cube && data.cube->center == other.cube->center) {
            data.cube->faces |= other.cube->faces;
        } else {
            data.cube.reset();
        }
        data.named.clear();

        Volume& volume = data.volume;
        if (volume.empty) {
            volume = other.volume;
        } else if (!other.volume.empty) {
            for (Volume* each : {&volume, &other.volume}) move_by_error(each->outer, each->relative_error);
            volume.outer = hull_of(volume.outer, other.volume.outer);
            volume.relative_error = std::max(volume.relative_error, hull_error);
            if (volume.range) volume.inner.mark_incomplete();
            volume.range.reset();
            round_planes(volume);
        }
        return Status::ok;
    });
}

} // namespace frusta
