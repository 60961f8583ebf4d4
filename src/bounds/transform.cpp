#include "frusta/transform.hpp"

#include "geometry/affine.hpp"
#include "geometry/extent.hpp"
#include "kernels/kernels.hpp"

#include <algorithm>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

// A centre in float, and how far rounding moved it along each axis.
struct Center {
    Vec3 rounded;
    DVec3 error;

    Center(DVec3 exact, DVec3 earlier_error)
        : rounded(round_nearest(exact)), error((1 + double_error) * absolute(widen(rounded) - exact) + earlier_error) {}
    Center(const Affine& matrix, Vec3 local) : Center(matrix.point(widen(local)), matrix.error(widen(local))) {}
};

// How far the division by w may move a point of the bound, along each axis.
template <class Bound>
HWY_NOINLINE DVec3 projective_error(const Bound& bound, const Matrix& matrix) {
    const Affine affine(matrix);
    const DVec3 size = Extent(bounding_box(bound)).size();
    return projective_growth(matrix, size) * (affine.spread(size) + absolute(affine.columns[3]));
}

Box box_around(Vec3 center, DVec3 half_extents) {
    const DVec3 middle = widen(center);
    const DVec3 half = half_extents + rounding_room(absolute(middle) + half_extents);
    return {round_nearest(middle - half), round_nearest(middle + half)};
}

// Lengthening the axes covers a rounding error only in directions that they span well. So in a box that is flat, or
// nearly, replace the thin axes by perpendicular ones.
std::array<DVec3, 3> spanning_directions(const std::array<DVec3, 3>& axes, double thin) {
    const auto square = [&axes](std::size_t i) { return dot(axes[i], axes[i]); };
    const double volume = dot(axes[0], cross(axes[1], axes[2]));
    if (volume * volume > 1e-6 * square(0) * square(1) * square(2)) return axes;

    std::array<std::size_t, 3> order = {0, 1, 2};
    std::ranges::sort(order, std::greater{}, square);
    const DVec3 longest = axes[order[0]];
    const DVec3 middle = axes[order[1]];
    const DVec3 along = length(longest) > 0 ? unit(longest) : DVec3{1, 0, 0};
    const DVec3 off_line = middle - dot(middle, along) * along;
    const DVec3 across = length(off_line) > thin
                             ? unit(off_line)
                             : unit(cross(along, std::abs(along.x) < 0.5 ? DVec3{1, 0, 0} : DVec3{0, 1, 0}));
    std::array<DVec3, 3> directions;
    directions[order[0]] = along;
    directions[order[1]] = length(off_line) > std::max(thin, 1e-3 * length(middle)) ? unit(middle) : across;
    directions[order[2]] = cross(along, across);
    return directions;
}

inline Sphere transformed_and_grown(const Sphere& sphere, const Matrix& matrix, double growth) {
    const Affine affine(matrix);
    const DVec3 center = affine.point(widen(sphere.center));
    if (manhattan(center) > largest_float) return {round_nearest(center), infinity};
    // The stretch bounds the terms of the centre too, and so its error in double.
    const double reach = std::abs(sphere.radius) + double_error * manhattan(widen(sphere.center));
    const double radius = reach * affine.stretch() + (rounding_room(manhattan(center)) + growth);
    return {round_nearest(center), static_cast<float>((1 + rounding_share) * radius)};
}

HWY_NOINLINE Sphere transformed_projectively(const Sphere& sphere, const Matrix& matrix) {
    return transformed_and_grown(sphere, matrix, manhattan(projective_error(sphere, matrix)));
}

} // namespace

bool is_empty(const Box& box) { return is_empty_box(box); }

Sphere transformed(const Sphere& sphere, const Matrix& matrix) {
    return is_affine(matrix) ? transformed_and_grown(sphere, matrix, 0) : transformed_projectively(sphere, matrix);
}

Box transformed_by_floats(const Box& box, const float* matrix) { return kernels().transform_box(box, matrix); }

Box transformed(const Box& box, const Matrix& matrix) {
    return kernels().transform_box_in_double(box, matrix.elements.data());
}

CenteredBox transformed(const CenteredBox& box, const Matrix& matrix) {
    const Affine affine(matrix);
    const Center center(affine, box.center);
    DVec3 half = (1 + double_error) * affine.spread(widen(box.half_extents)) + center.error;
    if (!is_affine(matrix)) half = half + projective_error(box, matrix);
    return {center.rounded, round_up(half)};
}

Cube transformed(const Cube& cube, const Matrix& matrix) {
    const auto [center, half] =
        transformed(CenteredBox{cube.center, {cube.half_size, cube.half_size, cube.half_size}}, matrix);
    return {center, has_nan(widen(half)) ? not_a_number : std::max({half.x, half.y, half.z})};
}

OrientedBox transformed(const OrientedBox& box, const Matrix& matrix) {
    const DVec3 projective = is_affine(matrix) ? DVec3{} : projective_error(box, matrix);
    if (!is_finite(projective)) return {unknown_box.min, {}};
    const Affine affine(matrix);
    const Center center(affine, box.center);
    std::array<DVec3, 3> axes;
    DVec3 error = center.error + projective;
    DVec3 local_size = {};
    for (std::size_t i = 0; i < 3; ++i) {
        axes[i] = affine.direction(widen(box.half_axes[i]));
        error = error + 4 * float_error * absolute(axes[i]);
        local_size = local_size + absolute(widen(box.half_axes[i]));
    }
    error = error + affine.error(local_size);

    const auto directions = spanning_directions(axes, 2 * manhattan(error));
    const auto rows = inverse_columns(directions[0], directions[1], directions[2]);
    OrientedBox result = {center.rounded, {}};
    for (std::size_t i = 0; i < 3; ++i) {
        const double reach = manhattan({dot(rows[i], axes[0]), dot(rows[i], axes[1]), dot(rows[i], axes[2])});
        result.half_axes[i] = round_nearest((reach + 2 * dot(absolute(rows[i]), error)) * directions[i]);
    }
    return result;
}

Sphere merged(const Sphere& a, const Sphere& b) {
    const DVec3 between = widen(b.center) - widen(a.center);
    const double distance = length(between);
    const double radius_a = std::abs(a.radius);
    const double radius_b = std::abs(b.radius);
    if (std::isnan(distance + radius_a + radius_b)) return {a.center, not_a_number};
    if (distance + radius_b <= radius_a) return {a.center, std::abs(a.radius)};
    if (distance + radius_a <= radius_b) return {b.center, std::abs(b.radius)};
    const double radius = (distance + radius_a + radius_b) / 2;
    const Center center(widen(a.center) + (radius - radius_a) / distance * between,
                        double_error * (absolute(widen(a.center)) + splat(radius)));
    return {center.rounded, round_up(radius + manhattan(center.error))};
}

Box merged(const Box& a, const Box& b) {
    const auto in_order = [](const Box& box) {
        return box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z;
    };
    if (in_order(a) && in_order(b)) [[likely]] {
        // In a form that compilers store in wide pieces, or the caller's copy would wait for six narrow ones.
        constexpr std::array<float, 6> sign = {1, 1, 1, -1, -1, -1};
        const auto first = std::bit_cast<std::array<float, 6>>(a);
        const auto second = std::bit_cast<std::array<float, 6>>(b);
        std::array<float, 6> both;
        for (std::size_t i = 0; i < 6; ++i) both[i] = sign[i] * std::min(sign[i] * first[i], sign[i] * second[i]);
        return std::bit_cast<Box>(both);
    }
    if (is_empty(a)) return b;
    if (is_empty(b)) return a;
    if (has_nan(a) || has_nan(b)) return unknown_box;
    const auto least = [](float p, float q, float r, float s) { return std::min({p, q, r, s}); };
    const auto most = [](float p, float q, float r, float s) { return std::max({p, q, r, s}); };
    const auto corner = [&](auto pick) {
        return Vec3{pick(a.min.x, a.max.x, b.min.x, b.max.x), pick(a.min.y, a.max.y, b.min.y, b.max.y),
                    pick(a.min.z, a.max.z, b.min.z, b.max.z)};
    };
    return {corner(least), corner(most)};
}

Box bounding_box(const Sphere& sphere) { return box_around(sphere.center, splat(std::abs(sphere.radius))); }

Box bounding_box(const CenteredBox& box) { return box_around(box.center, absolute(widen(box.half_extents))); }

Box bounding_box(const OrientedBox& box) {
    DVec3 half = {};
    for (const Vec3& axis : box.half_axes) half = half + absolute(widen(axis));
    return box_around(box.center, half);
}

} // namespace frusta
