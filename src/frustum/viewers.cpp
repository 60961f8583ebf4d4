// Who is looking: what the matrices tell of it, and what the caller says.
#include "frustum/clip_space.hpp"
#include "frustum/data.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

using Kind = Projection::Kind;

// Below this share of their lengths, vectors count as having no part across each other.
constexpr double degenerate = 1e-12;

// A point, and how far rounding may have moved it.
struct Location {
    DVec3 position;
    double error;
};

Location where_zero(const std::array<Uncertain, 3>& rows) {
    const auto columns = inverse_columns(rows[0].value.normal, rows[1].value.normal, rows[2].value.normal);
    Location location = {meeting_point(rows[0].value, rows[1].value, rows[2].value), 0};
    for (std::size_t i = 0; i < 3; ++i) location.error += length(columns[i]) * error_at(rows[i], location.position);
    return location;
}

// The steps across the screen, up it, and along the line of sight through its middle by one unit of depth.
struct Screen {
    DVec3 right, up, middle;

    // `w` is clip w, at a depth of 1 if in perspective.
    Screen(const ClipSpace& clip, DVec3 forward, double w) {
        const auto columns = inverse_columns(clip.rows[ClipSpace::x].normal, clip.rows[ClipSpace::y].normal, forward);
        right = w * columns[0];
        up = w * columns[1];
        middle = columns[2];
    }

    // Screen heights for a length of 1 in the middle of the screen. A sheared screen stretches a sphere, and so does a
    // slanting line of sight: twice in perspective, where the depth is also less than the distance.
    double scale(bool perspective) const {
        const double area = length(cross(right, up));
        const double shear = (length(right) * length(up) + std::abs(dot(right, up))) / area;
        const double slant = perspective ? dot(middle, middle) : length(middle);
        const double rounding = 1 + 8 * float_error * (perspective ? 1 + length(up) + length(middle) : 2);
        return length(right) / (2 * area) * shear * slant * rounding;
    }
};

void add_perspective_viewers(const ClipSpace& clip, const ClipPlanes& sides, FrustumData& data) {
    const auto cone = clip.cone(sides);
    const Location apex = where_zero(cone);
    const double w = length(cone[2].value.normal);
    const DVec3 forward = 1 / w * cone[2].value.normal;
    const Screen screen(clip, forward, w);
    const double longest_ray = manhattan(screen.right) + manhattan(screen.up) + manhattan(screen.middle);
    const double depth_error = longest_ray * std::max(8 * float_error, largest(cone[2].error.normal) / w);
    Projection camera = {Kind::perspective, apex.position, apex.error,    forward,
                         screen.right,      screen.up,     screen.middle, 0};
    camera.overscan =
        longest_ray / w * (largest(cone[0].error.normal + cone[1].error.normal) + largest(cone[2].error.normal));
    data.projections.append(camera);
    data.eyes.append({apex.position, apex.error, forward, 0, depth_error, screen.scale(true), true});
}

// An orthographic matrix has no eye in it. With reversed Z it is the same as that of a camera at the other end, and
// sheared lines of sight give the same as tilted depth planes.
class OrthographicReadings {
public:
    OrthographicReadings(const ClipSpace& clip, const ClipPlanes& sides, DVec3 axis, double w)
        : clip_(clip), sides_(sides), w_(w), axis_(axis), depth_normal_(unit(clip.rows[ClipSpace::z].normal)) {
        if (dot(axis_, depth_normal_) < 0) axis_ = -axis_;
    }

    void add_viewers(DVec3 middle, FrustumData& data) const {
        const Screen screen(clip_, has_depth() ? depth_normal_ : axis_, w_);
        Projection projection = {Kind::parallel_either_way, {}, 0, axis_, screen.right, screen.up, middle, 0};
        add_errors(projection);
        if (!add_eyes_of_view_matrix(projection, data.eyes) && has_depth()) add_eyes_at_both_ends(data.eyes);
        if (!data.eyes.complete()) data.eyes.clear();
        data.projections.append(projection);
    }

private:
    static bool are_parallel(DVec3 a, DVec3 b) { return manhattan(cross(a, b)) < 1e-5; }

    bool has_depth() const { return dot(axis_, depth_normal_) > degenerate; }

    // Where the middle of the screen meets a depth plane.
    DVec3 middle_at(const Linear& plane) const {
        return meeting_point(clip_.rows[ClipSpace::x], clip_.rows[ClipSpace::y], plane);
    }

    void add_errors(Projection& camera) const {
        const auto cone = clip_.cone(sides_);
        // What is left of w's slope counts as an error too.
        const DVec3 slope = absolute(cone[2].value.normal) + cone[2].error.normal;
        const Linear x_error = cone[0].error + Linear{slope, cone[2].error.offset};
        const Linear y_error = cone[1].error + Linear{slope, cone[2].error.offset};
        camera.direction_error = (length(camera.right) * dot(x_error.normal, absolute(axis_)) +
                                  length(camera.up) * dot(y_error.normal, absolute(axis_))) /
                                 w_;
        const DVec3 half_screen = absolute(camera.right) + absolute(camera.up);
        for (const Side side : {Side::near_plane, Side::far_plane}) {
            const DVec3 reach = absolute(has_depth() ? middle_at(sides_[side].value) : camera.middle) + half_screen;
            camera.overscan = std::max({camera.overscan, at(x_error, reach) / w_, at(y_error, reach) / w_});
            camera.depth_planes[side == Side::near_plane ? 0 : 1] =
                sides_[side].value - Linear{{}, 2 * error_at(sides_[side], reach)};
        }
    }

    void add_eye(const Location& place, DVec3 forward, Eyes& eyes) const {
        const Screen screen(clip_, forward, w_);
        const DVec3 middle = middle_at(plane_through(place.position, forward));
        const double width = manhattan(middle - place.position) + manhattan(screen.right) + manhattan(screen.up);
        // Where two directions were taken for one, either may be the true one.
        const double tilt = are_parallel(axis_, depth_normal_) ? manhattan(axis_ - depth_normal_) : 0;
        const double error = 8 * float_error + tilt;
        eyes.append({place.position, place.error, forward, error * (manhattan(place.position) + width),
                     error * manhattan(screen.middle), screen.scale(false), false});
    }

    void add_eyes_at_both_ends(Eyes& eyes) const {
        const auto cone = clip_.cone(sides_);
        for (const auto& [side, sign] : {std::pair{Side::near_plane, 1.0}, {Side::far_plane, -1.0}}) {
            const Location end = where_zero({cone[0], cone[1], sides_[side]});
            add_eye(end, sign * axis_, eyes);
            if (!are_parallel(axis_, depth_normal_)) add_eye(end, sign * depth_normal_, eyes);
        }
    }

    // Returns false unless the view matrix tells where the eye is.
    bool add_eyes_of_view_matrix(Projection& projection, Eyes& eyes) const {
        if (!clip_.has_view || clip_.view[3].normal != DVec3{0, 0, 0}) return false;
        const auto row = [this](std::size_t i) { return Uncertain{clip_.view[i], clip_.view_errors[i]}; };
        const Location eye = where_zero({row(0), row(1), row(2)});
        DVec3 forward = unit(clip_.view[2].normal);
        if (!is_finite(eye.position + forward)) return false;
        // A projection that turns the view holds a part of the view matrix, and may move the eye too.
        const bool turned = are_parallel(axis_, depth_normal_) && !are_parallel(axis_, forward);
        if (turned) forward = axis_;
        if (dot(forward, axis_) < 0) forward = -forward;

        const double sign = turned || !has_depth() ? 0 : way_of_looking();
        if (sign >= 0) add_eye(eye, forward, eyes);
        if (sign <= 0) add_eye(eye, -forward, eyes);
        if (sign != 0) projection.kind = Kind::parallel;
        if (sign < 0) projection.forward = -axis_;
        return !turned;
    }

    // 1 if clip depth grows away from the eye, -1 if it shrinks, and 0 if that cannot be told. An eye in the middle of
    // its screen, with the whole volume on one side, looks at that side. A shadow map that is fitted off centre may lie
    // behind its light's origin.
    double way_of_looking() const {
        const auto at_eye = [this](ClipSpace::Row row) { return clip_.projection[row].offset; };
        const double w = at_eye(ClipSpace::w);
        if (!(std::max(std::abs(at_eye(ClipSpace::x)), std::abs(at_eye(ClipSpace::y))) < w / 64)) return 0;
        const double rounding = 8 * float_error * w;
        if (at_eye(ClipSpace::z) + clip_.near_weight() * w <= rounding) return 1;
        return w - at_eye(ClipSpace::z) <= rounding ? -1 : 0;
    }

    const ClipSpace& clip_;
    const ClipPlanes& sides_;
    double w_;
    DVec3 axis_, depth_normal_; // unit vectors, both the way that clip depth grows
};

// One eye for each kind of lens, with the greatest scale and errors of that kind.
Eyes moved_to(const Eyes& eyes, DVec3 position, DVec3 forward) {
    Eyes moved;
    for (const bool perspective : {true, false}) {
        const double error = 8 * float_error;
        Eye eye = {position, error * manhattan(position), forward, 0, error, eyes.empty() ? endless : 0, perspective};
        for (const Eye& old : eyes) {
            if (old.perspective != perspective) continue;
            eye.scale = std::max(eye.scale, old.scale);
            eye.depth_error = std::max(eye.depth_error, old.depth_error);
            eye.depth_error_per_unit = std::max(eye.depth_error_per_unit, old.depth_error_per_unit);
        }
        if (eyes.empty() ? perspective : eye.scale > 0) moved.append(eye);
    }
    return moved;
}

// A volume from planes may be seen from a point or along a direction.
void add_projections_without_screen(DVec3 position, DVec3 forward, Projections& projections) {
    projections.append(
        {Kind::perspective, position, 2 * float_error * manhattan(position), forward, {}, {}, {}, endless});
    projections.append({Kind::parallel, {}, 0, forward, {}, {}, {}, 0});
}

void settle_direction(DVec3 forward, FrustumData& data) {
    for (Projection& projection : data.projections) {
        const double along = dot(projection.forward, forward);
        if (projection.perspective() || along == 0) continue;
        projection.kind = Kind::parallel;
        if (along > 0) continue;
        projection.forward = -projection.forward;
        std::swap(data.named[Side::near_plane], data.named[Side::far_plane]);
    }
}

} // namespace

bool detail::add_viewers(const ClipSpace& clip, const ClipPlanes& sides, FrustumData& data) {
    const auto& [x, y, z, w] = clip.rows;
    const DVec3 across = cross(x.normal, y.normal);
    if (!(length(across) > degenerate * length(x.normal) * length(y.normal))) return false;
    const DVec3 axis = unit(across);

    // Products of matrices leave noise in an orthographic camera's w, which must not pass for a very distant eye.
    const DVec3 middle = meeting_point(x, y, {axis, 0});
    const double middle_w = at(w, middle);
    const double w_slope = std::abs(dot(axis, w.normal));
    const bool converges = w_slope > degenerate * length(w.normal);
    const bool shallow = w_slope < 1e-4 * std::abs(dot(axis, z.normal));
    if (converges && !(shallow && std::abs(middle_w - 1) < 1e-4)) {
        add_perspective_viewers(clip, sides, data);
        return true;
    }
    if (!(middle_w > degenerate * at(absolute(w), absolute(middle)))) return false;
    OrthographicReadings(clip, sides, axis, middle_w).add_viewers(middle, data);
    return true;
}

Frustum Frustum::seen_from(Vec3 position, Vec3 direction) const {
    return changed(*this, [&](FrustumData& data) {
        if (!is_finite(widen(position)) || !is_finite(widen(direction))) return Status::not_finite;
        const DVec3 forward = unit(widen(direction));
        if (!is_finite(forward)) return Status::no_view;

        data.eyes = moved_to(data.eyes, widen(position), forward);
        settle_direction(forward, data);
        if (data.projections.empty()) add_projections_without_screen(widen(position), forward, data.projections);
        return Status::ok;
    });
}

Frustum Frustum::seen_from(const Frustum& camera) const {
    return changed(*this, [&](FrustumData& data) {
        data.eyes = data_of(camera).eyes;
        for (Eye& eye : data.eyes) eye = moved_origin(eye, data_of(camera).origin, data.origin);
        return Status::ok;
    });
}

} // namespace frusta
