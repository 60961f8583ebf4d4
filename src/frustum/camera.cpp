// Frusta from matrices, lenses and planes.
#include "frusta/frustum.hpp"
#include "geometry/margin.hpp"
#include "geometry/parts.hpp"
#include "geometry/vector.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace frusta {
namespace detail {

// Clip-space x, y, z and w as functions of a point.
struct ClipRows {
    std::array<Linear, 4> values;
    std::array<Linear, 4> errors;
    // An error in the view matrix moves all the rows alike, so it cancels where a plane is their difference.
    std::array<Linear, 4> projection = {};
    std::array<Linear, 4> view_errors = {};
};

namespace {

enum Row : std::size_t { x, y, z, w };
using Sides = std::array<Uncertain, 6>;

std::array<Linear, 4> rows_of(const Matrix& matrix) {
    const auto& m = matrix.elements;
    const auto row = [&m](std::size_t i) { return Linear{{m[i], m[4 + i], m[8 + i]}, m[12 + i]}; };
    return {row(0), row(1), row(2), row(3)};
}

// What the error of rounding each entry to float is a share of. Denormals are all as far apart as the least normal
// floats.
inline Linear rounding_size(const Linear& row) {
    const auto size = [](double entry) {
        return entry + std::min<double>(0x1p23 * entry, std::numeric_limits<float>::min()); // 0 stays 0
    };
    const auto [normal, offset] = absolute(row);
    return {{size(normal.x), size(normal.y), size(normal.z)}, size(offset)};
}

// One row of a matrix product.
Linear times(const Linear& row, const std::array<Linear, 4>& matrix) {
    return row.normal.x * matrix[0] + row.normal.y * matrix[1] + row.normal.z * matrix[2] + row.offset * matrix[3];
}

// The function w_weight * w + weight * row.
inline Uncertain combine(const ClipRows& rows, double w_weight, double weight, Row row) {
    return {w_weight * rows.values[w] + weight * rows.values[row],
            w_weight * rows.errors[w] + std::abs(weight) * rows.errors[row] +
                times(absolute(w_weight * rows.projection[w] + weight * rows.projection[row]), rows.view_errors)};
}

double error_at(const Uncertain& f, DVec3 point) { return at(f.error, absolute(point)); }

// The left, bottom and zero-depth planes are the even ones.
Sides clip_planes(const ClipRows& rows, Depth depth) {
    return {combine(rows, 1, 1, x),
            combine(rows, 1, -1, x),
            combine(rows, 1, 1, y),
            combine(rows, 1, -1, y),
            combine(rows, depth == Depth::zero_to_one ? 0 : 1, 1, z),
            combine(rows, 1, -1, z)};
}

// For |x| <= w, |y| <= w and |w| <= w.
std::array<Uncertain, 3> cone_rows(const ClipRows& rows, const Sides& sides) {
    const Linear w_error = combine(rows, 0, 1, w).error;
    return {Uncertain{rows.values[x], 0.5 * (sides[0].error + sides[1].error) + w_error},
            Uncertain{rows.values[y], 0.5 * (sides[2].error + sides[3].error) + w_error},
            Uncertain{rows.values[w], 2 * w_error}};
}

std::optional<Viewpoint> viewpoint_of(const ClipRows& rows, const Sides& sides) {
    const auto& [row_x, row_y, row_z, row_w] = rows.values;
    const DVec3 axis = cross(row_x.normal, row_y.normal);
    constexpr double degenerate = 1e-12;
    if (!(length(axis) > degenerate * length(row_x.normal) * length(row_y.normal))) return std::nullopt;

    // Products of matrices leave noise in an orthographic camera's w, which must not pass for a very distant eye.
    const DVec3 middle = meeting_point(row_x, row_y, {axis, 0});
    const double middle_w = at(row_w, middle);
    const double w_slope = std::abs(dot(unit(axis), row_w.normal));
    const bool converges = w_slope > degenerate * length(row_w.normal);
    const bool shallow = w_slope < 1e-4 * std::abs(dot(unit(axis), row_z.normal));
    if (converges && !(shallow && std::abs(middle_w - 1) < 1e-4)) {
        const auto columns = inverse_columns(row_x.normal, row_y.normal, row_w.normal);
        const DVec3 eye = meeting_point(row_x, row_y, row_w);
        const auto cone = cone_rows(rows, sides);
        double eye_error = 0;
        for (std::size_t i = 0; i < 3; ++i) eye_error += length(columns[i]) * error_at(cone[i], eye);
        const double scale = length(row_w.normal);
        const double longest_ray = scale * (manhattan(columns[0]) + manhattan(columns[1]) + manhattan(columns[2]));
        const double depth_error = longest_ray * std::max(8 * float_error, largest(cone[2].error.normal) / scale);
        return Viewpoint{true, eye, eye_error, unit(row_w.normal), scale * columns[0], scale * columns[1], depth_error};
    }

    if (!(middle_w > degenerate * at(absolute(row_w), absolute(middle)))) return std::nullopt;
    const DVec3 forward = unit(dot(axis, row_z.normal) < 0 ? -axis : axis);
    const DVec3 eye = meeting_point(row_x, row_y, sides[index(Side::near_plane)].value);
    const auto columns = inverse_columns(row_x.normal, row_y.normal, forward);
    return Viewpoint{false, is_finite(eye) ? eye : middle, 0, forward, middle_w * columns[0], middle_w * columns[1]};
}

// With reversed Z the near plane is the second. It is the one that has the eye outside it; where rounding hides that,
// the one that faces forwards.
bool is_reversed(const Sides& sides, const Viewpoint& viewpoint) {
    const Uncertain& first = sides[index(Side::near_plane)];
    const Uncertain& second = sides[index(Side::far_plane)];
    const double at_eye = at(first.value - second.value, viewpoint.eye);
    if (std::abs(at_eye) > error_at(first, viewpoint.eye) + error_at(second, viewpoint.eye)) return at_eye > 0;
    return dot(first.value.normal - second.value.normal, viewpoint.forward) < 0;
}

NamedPlanes name_planes(const Sides& sides, const Viewpoint& viewpoint, const ClipRows& rows) {
    NamedPlanes named;
    for (std::size_t i = 0; i < sides.size(); ++i)
        if (manhattan(sides[i].value.normal) > 1e-14 * manhattan(rows.values[w].normal))
            named[i] = unit(sides[i].value);
    // A far plane that no corner's ray reaches lies at infinity.
    if (auto& far_plane = named[index(Side::far_plane)]; far_plane && viewpoint.perspective) {
        const DVec3 middle_ray = cross(rows.values[x].normal, rows.values[y].normal);
        const DVec3 normal = far_plane->normal;
        if (dot(normal, middle_ray) / dot(viewpoint.forward, middle_ray) >=
            std::abs(dot(normal, viewpoint.right)) + std::abs(dot(normal, viewpoint.up)))
            far_plane.reset();
    }
    return named;
}

std::optional<Reach> reach_of(const ClipRows& rows, const Sides& sides, const Viewpoint& viewpoint) {
    // The cone about the eye is tightest, unless the camera looks at the origin through a telescope.
    const auto passes_near_origin = [&](const Uncertain& side) {
        return manhattan(viewpoint.eye) > 100 * (1 + std::abs(side.value.offset) / manhattan(side.value.normal));
    };
    if (!viewpoint.perspective || std::all_of(sides.begin(), sides.begin() + 4, passes_near_origin)) {
        std::array<Uncertain, 6> planes;
        std::size_t count = 0;
        for (const Uncertain& side : sides) {
            const double scale = 1 / length(side.value.normal);
            if (scale * largest(side.error.normal) < 1e-5) planes[count++] = {scale * side.value, scale * side.error};
        }
        if (const auto reach = reach_inside({planes.data(), count}); reach || !viewpoint.perspective) return reach;
    }
    return reach_within(cone_rows(rows, sides), {rows.values[w], rows.values[w], rows.values[w]});
}

} // namespace

Frustum FrustumParts::from_clip_space(const ClipRows& rows, Depth depth) {
    Frustum frustum;
    frustum.status_ = Status::not_finite;
    // Doubles beyond the range of floats are infinite to the shader, and their products would overflow here.
    const auto in_range = [](const Linear& row) {
        return manhattan(row.normal) + std::abs(row.offset) <= 4.0 * largest_float;
    };
    if (!std::ranges::all_of(rows.values, in_range)) return frustum;
    Sides sides = clip_planes(rows, depth);
    frustum.viewpoint_ = viewpoint_of(rows, sides);
    frustum.status_ = frustum.viewpoint_ ? Status::ok : Status::no_view;
    if (!frustum.viewpoint_) return frustum;

    const Viewpoint& viewpoint = *frustum.viewpoint_;
    if (viewpoint.perspective && is_reversed(sides, viewpoint))
        std::swap(sides[index(Side::near_plane)], sides[index(Side::far_plane)]);
    frustum.named_ = name_planes(sides, viewpoint, rows);
    const auto reach = reach_of(rows, sides, viewpoint);
    for (const Uncertain& side : sides) add_plane(frustum.volume_, side, reach);
    round_planes(frustum.volume_, reach);
    return frustum;
}

} // namespace detail

using namespace detail;

Frustum Frustum::from_matrix(const Matrix& view_projection, Depth depth) {
    ClipRows rows = {rows_of(view_projection), {}};
    // One rounding is the guarantee. The second leaves room for the shader's own arithmetic.
    for (std::size_t i = 0; i < 4; ++i) rows.errors[i] = 2 * float_error * rounding_size(rows.values[i]);
    return FrustumParts::from_clip_space(rows, depth);
}

Frustum Frustum::from_matrices(const Matrix& view, const Matrix& projection, Depth depth) {
    const auto view_rows = rows_of(view);
    std::array<Linear, 4> view_sizes;
    ClipRows rows = {{}, {}, rows_of(projection), {}};
    for (std::size_t i = 0; i < 4; ++i) {
        view_sizes[i] = rounding_size(view_rows[i]);
        rows.view_errors[i] = 5 * float_error * view_sizes[i]; // its own rounding, and a sum of four products
    }
    for (std::size_t i = 0; i < 4; ++i) {
        const Linear& row = rows.projection[i];
        const int terms = (row.normal.x != 0) + (row.normal.y != 0) + (row.normal.z != 0) + (row.offset != 0);
        rows.values[i] = times(row, view_rows);
        rows.errors[i] = (1 + terms) * float_error * rounding_size(times(rounding_size(row), view_sizes));
    }
    return FrustumParts::from_clip_space(rows, depth);
}

Frustum Frustum::from_matrices(const Matrix& view, const Matrix& projection, Depth depth, DVec3 origin) {
    // About the eye, the margins are least. They stay so, whichever origin the frustum is moved to later.
    const auto rows = rows_of(view);
    const DVec3 eye = meeting_point(rows[x], rows[y], rows[z]);
    const DVec3 pivot = is_finite(eye) ? eye : origin;
    Matrix about_pivot = view;
    for (std::size_t i = 0; i < 4; ++i) about_pivot.elements[12 + i] = at(rows[i], pivot);
    Frustum frustum = from_matrices(about_pivot, projection, depth);
    frustum.origin_ = pivot;
    return frustum.relative_to(origin);
}

Frustum Frustum::from_camera(const Camera& camera) {
    if (!is_finite(camera.position) || !is_finite(camera.direction) || !is_finite(camera.up) ||
        !std::isfinite(camera.vertical_fov + camera.aspect + camera.near_distance) || std::isnan(camera.far_distance))
        return FrustumParts::invalid(Status::not_finite);
    const DVec3 forward = unit(camera.direction);
    const DVec3 right = unit(cross(forward, camera.up));
    if (!is_finite(right) || camera.vertical_fov <= 0 || camera.vertical_fov >= std::numbers::pi ||
        camera.aspect <= 0 || camera.near_distance < 0 || camera.far_distance <= camera.near_distance)
        return FrustumParts::invalid(Status::no_view);

    // The sides come from clip space. The depth planes are known exactly, which a matrix would blur.
    const double tangent = std::tan(camera.vertical_fov / 2);
    ClipRows rows = {{Linear{1 / (tangent * camera.aspect) * right, 0}, Linear{1 / tangent * cross(right, forward), 0},
                      Linear{forward, -camera.near_distance}, Linear{forward, 0}},
                     {}};
    for (const Row row : {x, y}) rows.errors[row] = 2 * float_error * absolute(rows.values[row]);
    Frustum frustum = FrustumParts::from_clip_space(rows, Depth::zero_to_one);
    if (!frustum.valid()) return frustum;
    if (camera.far_distance < largest_float) {
        const Linear far_plane = {-forward, camera.far_distance};
        frustum.named_[index(Side::far_plane)] = far_plane;
        append(frustum.volume_.outer, far_plane);
        append(frustum.volume_.inner, far_plane);
    }
    frustum.origin_ = camera.position;
    return frustum.relative_to({0, 0, 0});
}

Frustum Frustum::from_planes(std::span<const Plane> planes) {
    if (planes.size() > max_planes) return FrustumParts::invalid(Status::too_many_planes);
    PlaneList list;
    for (const Plane& given : planes) {
        const Linear plane = widen(given);
        if (!is_finite(plane)) return FrustumParts::invalid(Status::not_finite);
        if (manhattan(plane.normal) > 0) {
            append(list, unit(plane));
        } else if (plane.offset < 0) {
            return FrustumParts::invalid(Status::no_view);
        }
    }
    return FrustumParts::around({}, list, 0);
}

std::optional<Plane> Frustum::plane(Side side, Facing facing) const {
    const auto& named = named_[index(side)];
    if (!named) return std::nullopt;
    return round_nearest((facing == Facing::inwards ? 1 : -1) * *named);
}

std::optional<Vec3> Frustum::corner(Side a, Side b, Side c) const {
    if (!named_[index(a)] || !named_[index(b)] || !named_[index(c)]) return std::nullopt;
    const DVec3 point = meeting_point(*named_[index(a)], *named_[index(b)], *named_[index(c)]);
    // An oblique depth plane may meet an edge behind the eye only.
    const bool behind = viewpoint_->perspective && dot(point - viewpoint_->eye, viewpoint_->forward) <
                                                       -viewpoint_->eye_error - double_error * manhattan(point);
    if (behind || !is_finite(widen(round_nearest(point)))) return std::nullopt;
    return round_nearest(point);
}

} // namespace frusta
