// Frusta from matrices, lenses and planes.
#include "frustum/clip_space.hpp"
#include "frustum/data.hpp"
#include "frustum/lens.hpp"
#include "frustum/reshape.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

Rows rows_of(const Matrix& matrix) {
    const auto& m = matrix.elements;
    const auto row = [&m](std::size_t i) { return Linear{{m[i], m[4 + i], m[8 + i]}, m[12 + i]}; };
    return {row(0), row(1), row(2), row(3)};
}

// Rounding an entry to float moves it by float_error times this. It is the entry's size, but more for a denormal,
// whose steps are as large as those of the least normal float.
inline Linear rounding_size(const Linear& row) {
    const auto size = [](double entry) {
        return entry + std::min<double>(0x1p23 * entry, std::numeric_limits<float>::min()); // 0 stays 0
    };
    const auto [normal, offset] = absolute(row);
    return {{size(normal.x), size(normal.y), size(normal.z)}, size(offset)};
}

// Whether the plane of greatest clip depth is the near one. In perspective, the near plane has the eye outside it.
// Where rounding hides that, it is the one that faces forwards.
bool is_reversed(const ClipPlanes& sides, const Projection& camera) {
    const Uncertain& first = sides[Side::near_plane];
    const Uncertain& second = sides[Side::far_plane];
    const double at_eye = at(first.value - second.value, camera.apex);
    if (camera.perspective() && std::abs(at_eye) > error_at(first, camera.apex) + error_at(second, camera.apex))
        return at_eye > 0;
    return dot(first.value.normal - second.value.normal, camera.forward) < 0;
}

// For the points in view of a perspective camera.
Linear inner_near_plane(const ClipPlanes& sides, const Projection& camera) {
    const Linear depth = plane_through(camera.apex, camera.forward);
    const DVec3 longest_ray = absolute(camera.middle) + absolute(camera.right) + absolute(camera.up);
    // Far from the origin, rounding may turn a far plane at infinity into a second near one, at any depth.
    const Uncertain& far_plane = sides[Side::far_plane];
    const DVec3 normal = far_plane.value.normal;
    const bool may_face_forwards =
        dot(normal, camera.middle) + camera.spread_along(normal) + dot(far_plane.error.normal, longest_ray) > 0;
    if (may_face_forwards && at(far_plane.value, camera.apex) < error_at(far_plane, camera.apex))
        return -depth - Linear{{}, 1};
    const Uncertain& plane = sides[Side::near_plane];
    return plane.value - dot(plane.error.normal, longest_ray) * depth - Linear{{}, error_at(plane, camera.apex)};
}

void name_planes(const ClipSpace& clip, const ClipPlanes& sides, const Projection& camera, NamedPlanes& named) {
    for (std::size_t i = 0; i < NamedPlanes::count; ++i) {
        const Linear& plane = sides.planes[i].value;
        if (manhattan(plane.normal) > 1e-14 * manhattan(clip.rows[ClipSpace::w].normal))
            named[static_cast<Side>(i)] = unit(plane);
    }
    // A far plane that no corner's ray reaches lies at infinity.
    if (auto& far_plane = named[Side::far_plane]; far_plane && camera.perspective()) {
        if (dot(far_plane->normal, camera.middle) >= camera.spread_along(far_plane->normal)) far_plane.reset();
    }
}

std::optional<Reach> reach_of(const ClipSpace& clip, const ClipPlanes& sides, const Projection& camera) {
    // The cone about the eye is tightest, unless the camera looks at the origin through a telescope.
    const auto passes_near_origin = [&](const Uncertain& side) {
        return manhattan(camera.apex) > 100 * (1 + std::abs(side.value.offset) / manhattan(side.value.normal));
    };
    if (!camera.perspective() || std::ranges::all_of(std::span(sides.planes).first(4), passes_near_origin)) {
        FixedList<Uncertain, 6> planes;
        for (const Uncertain& side : sides.planes) {
            const double scale = 1 / length(side.value.normal);
            if (scale * largest(side.error.normal) < 1e-5) planes.append({scale * side.value, scale * side.error});
        }
        if (const auto reach = reach_inside(planes); reach || !camera.perspective()) return reach;
    }
    const Linear& w = clip.rows[ClipSpace::w];
    return reach_within(clip.cone(sides), {w, w, w});
}

// Leaves the float planes to the caller, who gets the reach for them.
Status add_camera(const ClipSpace& clip, FrustumData& data, std::optional<Reach>& reach) {
    // Doubles beyond the range of floats are infinite to the shader, and their products would overflow here.
    const auto in_range = [](const Linear& row) {
        return manhattan(row.normal) + std::abs(row.offset) <= 4.0 * largest_float;
    };
    if (!std::ranges::all_of(clip.rows, in_range)) return Status::not_finite;
    ClipPlanes sides = clip.planes();
    if (!add_viewers(clip, sides, data)) return Status::no_view;

    Projection& camera = *data.projections.begin();
    if (is_reversed(sides, camera)) std::swap(sides[Side::near_plane], sides[Side::far_plane]);
    if (camera.perspective()) camera.depth_planes[0] = inner_near_plane(sides, camera);
    name_planes(clip, sides, camera, data.named);
    reach = reach_of(clip, sides, camera);
    for (const Uncertain& side : sides.planes) add_plane(data.volume, side, reach);
    return Status::ok;
}

Frustum from_clip_space(const ClipSpace& clip) {
    return made([&](FrustumData& data) {
        std::optional<Reach> reach;
        const Status status = add_camera(clip, data, reach);
        round_planes(data.volume, reach);
        return status;
    });
}

ClipSpace clip_space_of(const Rows& view, const Rows& projection, Depth depth) {
    ClipSpace clip = {.rows = {}, .depth = depth, .has_view = true, .view = view, .projection = projection};
    Rows view_sizes;
    for (std::size_t i = 0; i < 4; ++i) {
        view_sizes[i] = rounding_size(view[i]);
        clip.view_errors[i] = 5 * float_error * view_sizes[i]; // its own rounding, and a sum of four products
    }
    for (std::size_t i = 0; i < 4; ++i) {
        const Linear& row = projection[i];
        const int terms = (row.normal.x != 0) + (row.normal.y != 0) + (row.normal.z != 0) + (row.offset != 0);
        clip.rows[i] = times(row, view);
        clip.errors[i] = (1 + terms) * float_error * rounding_size(times(rounding_size(row), view_sizes));
    }
    return clip;
}

// `axes` give clip space's x, y and w for a point relative to the eye. The sides come from there. The depth planes are
// known exactly, which a matrix would blur.
Status add_pinhole(const std::array<DVec3, 3>& axes, DVec3 eye, double near_depth, double far_depth,
                   FrustumData& data) {
    const auto [x, y, w] = axes;
    ClipSpace clip = {.rows = {Linear{x, 0}, Linear{y, 0}, Linear{w, -near_depth}, Linear{w, 0}},
                      .depth = Depth::zero_to_one};
    for (const auto row : {ClipSpace::x, ClipSpace::y}) clip.errors[row] = 2 * float_error * absolute(clip.rows[row]);
    std::optional<Reach> reach;
    if (const Status status = add_camera(clip, data, reach); status != Status::ok) return status;
    if (far_depth < largest_float) {
        const Linear far_plane = unit(Linear{-w, far_depth});
        data.named[Side::far_plane] = far_plane;
        data.volume.outer.append(far_plane);
        data.volume.inner.append(far_plane);
    }
    data.origin = eye;
    return move_origin(data, {0, 0, 0});
}

// All that lies between two depths, for a lens that no pyramid holds. It has an eye, but no screen.
Status add_slab(DVec3 depth, DVec3 eye, double near_depth, double far_depth, FrustumData& data) {
    data.volume.outer.append(unit(Linear{depth, -near_depth}));
    if (far_depth < largest_float) data.volume.outer.append(unit(Linear{-depth, far_depth}));
    data.volume.relative_error = double_error;
    data.eyes.append({{0, 0, 0}, 0, unit(depth), 0, 8 * float_error, endless, true});
    data.origin = eye;
    return move_origin(data, {0, 0, 0});
}

} // namespace

Frustum Frustum::from_matrix(const Matrix& view_projection, Depth depth) {
    ClipSpace clip = {.rows = rows_of(view_projection), .depth = depth};
    // One rounding is the guarantee. The second leaves room for the shader's own arithmetic.
    for (std::size_t i = 0; i < 4; ++i) clip.errors[i] = 2 * float_error * rounding_size(clip.rows[i]);
    return from_clip_space(clip);
}

Frustum Frustum::from_matrices(const Matrix& view, const Matrix& projection, Depth depth) {
    return from_clip_space(clip_space_of(rows_of(view), rows_of(projection), depth));
}

Frustum Frustum::from_matrices(const Matrix& view, const Matrix& projection, Depth depth, DVec3 origin) {
    // About the eye, the margins are least. They stay so, whichever origin the frustum is moved to later.
    Rows rows = rows_of(view);
    const DVec3 eye = meeting_point(rows[0], rows[1], rows[2]);
    const DVec3 pivot = is_finite(eye) ? eye : origin;
    for (Linear& row : rows) row.offset = at(row, pivot);
    return made([&](FrustumData& data) {
        std::optional<Reach> reach;
        const Status status = add_camera(clip_space_of(rows, rows_of(projection), depth), data, reach);
        data.origin = pivot;
        return status == Status::ok ? move_origin(data, origin) : status;
    });
}

Frustum Frustum::from_camera(const Camera& camera) {
    return made([&](FrustumData& data) {
        if (!is_finite(camera.position) || !is_finite(camera.direction) || !is_finite(camera.up) ||
            !std::isfinite(camera.vertical_fov + camera.aspect + camera.near_distance) ||
            std::isnan(camera.far_distance))
            return Status::not_finite;
        const DVec3 forward = unit(camera.direction);
        const DVec3 right = unit(cross(forward, camera.up));
        if (!is_finite(right) || camera.vertical_fov <= 0 || camera.vertical_fov >= std::numbers::pi ||
            camera.aspect <= 0 || camera.near_distance < 0 || camera.far_distance <= camera.near_distance)
            return Status::no_view;

        const double tangent = std::tan(camera.vertical_fov / 2);
        return add_pinhole({1 / (tangent * camera.aspect) * right, 1 / tangent * cross(right, forward), forward},
                           camera.position, camera.near_distance, camera.far_distance, data);
    });
}

Frustum Frustum::from_intrinsics(const Intrinsics& camera, const Matrix& world_to_camera, double near_depth,
                                 double far_depth) {
    return made([&](FrustumData& data) {
        const Rows pose = rows_of(world_to_camera);
        const double sum = std::reduce(camera.distortion.begin(), camera.distortion.end(),
                                       camera.fx + camera.fy + camera.cx + camera.cy + camera.skew);
        if (!std::isfinite(sum + camera.width + camera.height + near_depth) || std::isnan(far_depth) ||
            !is_finite(pose[0] + pose[1] + pose[2] + pose[3]))
            return Status::not_finite;
        const auto& [x, y, z, w] = pose;
        const DVec3 eye = meeting_point(x, y, z);
        // Inverting a pose leaves noise in its last row.
        const bool affine = manhattan(w.normal) + std::abs(w.offset - 1) < 1e-5;
        if (!affine || !is_finite(eye) || camera.fx == 0 || camera.fy == 0 || camera.width <= 0 || camera.height <= 0 ||
            near_depth < 0 || far_depth <= near_depth)
            return Status::no_view;

        const std::optional<PixelRect> image = undistorted_image(camera);
        if (!image) return add_slab(z.normal, eye, near_depth, far_depth, data);
        const auto [left, top, right, bottom] = *image;
        const DVec3 across =
            camera.fx * x.normal + camera.skew * y.normal + (camera.cx - (left + right) / 2) * z.normal;
        const DVec3 down = camera.fy * y.normal + (camera.cy - (top + bottom) / 2) * z.normal;
        const Status status = add_pinhole({2 / (right - left) * across, -2 / (bottom - top) * down, z.normal}, eye,
                                          near_depth, far_depth, data);
        // Sizes count the image's own pixels, and the screen has more of those.
        for (Eye& each : data.eyes) each.scale *= (bottom - top) / camera.height;
        return status;
    });
}

Frustum Frustum::from_planes(std::span<const Plane> planes) {
    return made([&](FrustumData& data) {
        return planes.size() > max_planes ? Status::too_many_planes : clip_by(data, planes);
    });
}

} // namespace frusta
