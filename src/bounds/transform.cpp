#include "frusta/transform.hpp"

#include "geometry/extent.hpp"
#include "geometry/vector.hpp"

#include <algorithm>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

struct Affine {
    std::array<DVec3, 4> columns;

    explicit Affine(const Matrix& matrix) {
        const auto& m = matrix.elements;
        for (std::size_t i = 0; i < 4; ++i) columns[i] = {m[4 * i], m[4 * i + 1], m[4 * i + 2]};
    }

    DVec3 direction(DVec3 v) const { return v.x * columns[0] + v.y * columns[1] + v.z * columns[2]; }
    DVec3 point(DVec3 p) const { return direction(p) + columns[3]; }

    // The half extents of a transformed box. An infinite side stays out of the axes that it does not feed.
    DVec3 spread(DVec3 half) const {
        const auto scaled = [](double k, DVec3 column) {
            const auto term = [k](double entry) { return entry == 0 ? 0 : std::abs(k * entry); };
            return std::isinf(k) ? DVec3{term(column.x), term(column.y), term(column.z)} : absolute(k * column);
        };
        return scaled(half.x, columns[0]) + scaled(half.y, columns[1]) + scaled(half.z, columns[2]);
    }

    // At most the error of point() or direction(), for coordinates up to `size`.
    DVec3 error(DVec3 size) const { return double_error * (spread(size) + absolute(columns[3])); }

    // At least the greatest stretch: Gershgorin's bound, which is exact unless the matrix shears.
    double stretch() const {
        const auto& [x, y, z, translation] = columns;
        const double xy = std::abs(dot(x, y));
        const double xz = std::abs(dot(x, z));
        const double yz = std::abs(dot(y, z));
        const double squared = largest({dot(x, x) + xy + xz, dot(y, y) + xy + yz, dot(z, z) + xz + yz});
        return std::sqrt(squared) * (1 + double_error);
    }
};

// A centre in float, and how far rounding moved it along each axis.
struct Center {
    Vec3 rounded;
    DVec3 error;

    Center(DVec3 exact, DVec3 earlier_error)
        : rounded(round_nearest(exact)), error((1 + double_error) * absolute(widen(rounded) - exact) + earlier_error) {}
    Center(const Affine& matrix, Vec3 local) : Center(matrix.point(widen(local)), matrix.error(widen(local))) {}
};

Box box_around(Vec3 center, DVec3 half_extents) {
    const DVec3 middle = widen(center);
    const DVec3 half = half_extents + rounding_room(absolute(middle) + half_extents);
    return {round_nearest(middle - half), round_nearest(middle + half)};
}

// Longer axes can make up for an error only along directions that they span well. So a box that is flat, or nearly,
// trades its thin axes for perpendicular ones that hold them.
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

} // namespace

bool is_empty(const Box& box) {
    return box.min.x == infinity && box.min.y == infinity && box.min.z == infinity && box.max.x == -infinity &&
           box.max.y == -infinity && box.max.z == -infinity;
}

Sphere transformed(const Sphere& sphere, const Matrix& matrix) {
    const Affine affine(matrix);
    const DVec3 center = affine.point(widen(sphere.center));
    if (manhattan(center) > largest_float) return {round_nearest(center), infinity};
    // The stretch bounds the terms of the centre too, and so its error in double.
    const double reach = std::abs(sphere.radius) + double_error * manhattan(widen(sphere.center));
    return {round_nearest(center), round_up(reach * affine.stretch() + rounding_room(manhattan(center)))};
}

Box detail::transformed_by_corners(const Box& box, const Matrix& matrix) {
    if (is_empty(box)) return box;
    const Affine affine(matrix);
    const auto& [x, y, z, translation] = affine.columns;
    if (has_nan(box) || !is_finite(x + y + z + translation)) return unknown_box;
    // Corner by corner, since a centre would lose the near side of a huge box.
    DVec3 low = translation - double_error * absolute(translation);
    DVec3 high = translation + double_error * absolute(translation);
    const auto add = [&](DVec3 column, double from, double to) {
        const auto finite = [](double value) { return std::clamp(value, -1e150, 1e150); };
        const Extent term(finite(from) * column, finite(to) * column);
        low = low + term.low - double_error * absolute(term.low);
        high = high + term.high + double_error * absolute(term.high);
    };
    add(x, box.min.x, box.max.x);
    add(y, box.min.y, box.max.y);
    add(z, box.min.z, box.max.z);
    return {round_down(low), round_up(high)};
}

CenteredBox transformed(const CenteredBox& box, const Matrix& matrix) {
    const Affine affine(matrix);
    const Center center(affine, box.center);
    return {center.rounded, round_up((1 + double_error) * affine.spread(widen(box.half_extents)) + center.error)};
}

Cube transformed(const Cube& cube, const Matrix& matrix) {
    const auto [center, half] =
        transformed(CenteredBox{cube.center, {cube.half_size, cube.half_size, cube.half_size}}, matrix);
    return {center, has_nan(widen(half)) ? not_a_number : std::max({half.x, half.y, half.z})};
}

OrientedBox transformed(const OrientedBox& box, const Matrix& matrix) {
    const Affine affine(matrix);
    const Center center(affine, box.center);
    std::array<DVec3, 3> axes;
    DVec3 error = center.error;
    for (std::size_t i = 0; i < 3; ++i) {
        axes[i] = affine.direction(widen(box.half_axes[i]));
        error = error + 4 * float_error * absolute(axes[i]) + affine.error(widen(box.half_axes[i]));
    }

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
