#include "support/cameras.hpp"

#include <limits>
#include <utility>

namespace frusta::test {
namespace {

constexpr Real endless = std::numeric_limits<Real>::infinity();

bool one_in(Random& random, std::size_t n) { return random.below(n) == 0; }

Rig any_convention(Random& random, Real tangent, Real near_distance, Real far_distance) {
    Rig rig;
    // Cameras along an axis have zeros in their planes, which is a case of its own.
    if (!one_in(random, 5)) {
        rig.direction = random_direction(random);
        rig.up = random_direction(random);
    }
    rig.orthographic = one_in(random, 5) && std::isfinite(far_distance);
    rig.top = rig.orthographic ? tangent * far_distance / 4 : tangent;
    rig.right = rig.top * random.uniform(0.5, 2);
    rig.bottom = rig.top * (one_in(random, 4) ? random.uniform(-1, 0.5) : -1);
    rig.left = rig.right * (one_in(random, 4) ? random.uniform(-1, 0.5) : -1);
    if (one_in(random, 4)) std::swap(rig.bottom, rig.top);
    rig.near_distance = near_distance;
    rig.far_distance = far_distance;
    rig.depth = one_in(random, 2) ? Depth::zero_to_one : Depth::minus_one_to_one;
    rig.left_handed = one_in(random, 2);
    rig.reversed_z = one_in(random, 3);
    if (one_in(random, 6)) rig.view_scale.x = -1;
    return rig;
}

Real random_size(const Touch& touch, Random& random) {
    return one_in(random, 5) ? 0 : touch.scale * log_uniform(random, 1e-6, 1e3);
}

} // namespace

Point random_direction(Random& random) {
    return unit({random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)});
}

Real log_uniform(Random& random, Real low, Real high) {
    return low * std::pow(static_cast<double>(high / low), random.uniform(0, 1));
}

Mat4 random_affine(Random& random) {
    Rig turn;
    turn.direction = random_direction(random);
    Mat4 stretch;
    for (std::size_t i = 0; i < 3; ++i)
        stretch.rows[i][i] = log_uniform(random, 0.1, 10) * (one_in(random, 4) ? -1 : 1);
    if (one_in(random, 3)) stretch.rows[0][1] = random.uniform(-2, 2);
    Mat4 matrix = one_in(random, 2) ? turn.view() * stretch : stretch * turn.view();
    for (std::size_t i = 0; i < 3; ++i) matrix.rows[i][3] = random.uniform(-100, 100);
    return matrix;
}

Mat4 Rig::view() const {
    const Point z = (left_handed ? 1 : -1) * unit(direction);
    const Point x = unit(cross(up, z));
    const std::array axes = {view_scale.x * x, view_scale.y * cross(z, x), view_scale.z * z};
    Mat4 matrix;
    for (std::size_t i = 0; i < 3; ++i) matrix.rows[i] = {axes[i].x, axes[i].y, axes[i].z, -dot(axes[i], eye)};
    return matrix;
}

Mat4 Rig::projection() const {
    // First for a camera along +Z with depth 0..1.
    Mat4 m;
    const std::size_t w_column = orthographic ? 3 : 2;
    m.rows[3] = {};
    m.rows[3][w_column] = 1;
    m.rows[0][0] = 2 / (right - left);
    m.rows[0][w_column] = -(right + left) / (right - left);
    if (orthographic) m.rows[0][2] = shear * m.rows[0][0];
    m.rows[1][1] = 2 / (top - bottom);
    m.rows[1][w_column] = -(top + bottom) / (top - bottom);
    const Real slope =
        std::isinf(far_distance) ? 1 : (orthographic ? 1 : far_distance) / (far_distance - near_distance);
    m.rows[2] = {obliqueness * slope, 0, slope, -near_distance * slope};
    for (std::size_t i = 0; i < 4; ++i) {
        if (reversed_z) m.rows[2][i] = m.rows[3][i] - m.rows[2][i];
        if (depth == Depth::minus_one_to_one) m.rows[2][i] = 2 * m.rows[2][i] - m.rows[3][i];
    }
    for (auto& row : m.rows) row[2] *= left_handed ? 1 : -1;
    return m;
}

Point Rig::sight_to(Point point) const {
    return orthographic ? unit(direction) - shear * view_scale.z * step_on_screen(point, 1 / (right - left), 0)
                        : point - eye;
}

Point Rig::step_on_screen(Point point, Real across, Real upwards) const {
    const auto axis = [this](std::size_t i) {
        const Point row = view().blend(i, 1, 0).normal;
        return row / dot(row, row);
    };
    const Real zoom = orthographic ? 1 : view_scale.z * depth_of(point);
    return zoom * (across * (right - left) * axis(0) + upwards * (top - bottom) * axis(1));
}

Rig ordinary_rig(Random& random) {
    const Real far_distance = log_uniform(random, 1, 1e4);
    const Real tangent = random.uniform(0.2, 1.2);
    Rig rig = any_convention(random, tangent, far_distance / (one_in(random, 2) ? 1000 : log_uniform(random, 5, 1000)),
                             far_distance);
    rig.eye = far_distance * random.uniform(0, 1) * unit(rig.up + rig.direction);
    return rig;
}

Rig hard_rig(Random& random) {
    const Real near_distance = log_uniform(random, 1e-3, 10);
    const Real far_distance = one_in(random, 5) ? endless : near_distance * log_uniform(random, 1.01, 1e8);
    const Real tangent = one_in(random, 2) ? random.uniform(0.3, 1.5) : log_uniform(random, 1e-4, 1e3);
    Rig rig = any_convention(random, tangent, near_distance, far_distance);
    const Real distance = one_in(random, 4) ? 0 : one_in(random, 2) ? 1e6 : log_uniform(random, 1, 1e6);
    rig.eye = distance * (one_in(random, 6) ? -1 * rig.direction : random_direction(random));
    if (one_in(random, 6)) rig.view_scale = log_uniform(random, 0.01, 100) * Point{1, random.uniform(0.5, 2), 1};
    if (one_in(random, 6)) rig.obliqueness = random.uniform(-0.5, 0.5) / std::max(tangent, Real{1});
    if (rig.orthographic && rig.obliqueness == 0 && one_in(random, 3)) rig.shear = random.uniform(-1, 1);
    return rig;
}

std::array<HalfSpace, 6> TrueView::planes() const {
    return {matrix.blend(0, 1, 1),
            matrix.blend(0, -1, 1),
            matrix.blend(1, 1, 1),
            matrix.blend(1, -1, 1),
            matrix.blend(2, 1, depth == Depth::zero_to_one ? 0 : 1),
            matrix.blend(2, -1, 1)};
}

void Sight::cut(const HalfSpace& plane) {
    const Real slope = dot(plane.normal, direction);
    if (slope == 0 && plane.at(base) < 0) to = -endless;
    if (slope > 0) from = std::max(from, crossing(plane));
    if (slope < 0) to = std::min(to, crossing(plane));
}

Sight TrueView::sight_through(std::array<Real, 2> pixel, Point forward) const {
    const HalfSpace a = matrix.blend(0, 1, -pixel[0]);
    const HalfSpace b = matrix.blend(1, 1, -pixel[1]);
    const Point axis = cross(a.normal, b.normal);
    const Point base = cross(b.offset * a.normal - a.offset * b.normal, axis) / dot(axis, axis);
    const HalfSpace w = matrix.blend(0, 0, 1);
    Sight sight = {base, (dot(length(w.normal) > 0 ? w.normal : forward, axis) < 0 ? -1 : 1) * unit(axis), -endless,
                   endless};
    const auto all = planes();
    for (const HalfSpace& plane : {all[4], all[5], w}) sight.cut(plane);
    return sight;
}

std::optional<Touch> TrueView::touch(Random& random) const {
    const std::size_t face = random.below(6);
    std::array<Real, 2> pixel;
    for (Real& coordinate : pixel) coordinate = std::clamp(random.uniform(-1.5, 1.5), -1.0, 1.0);
    if (face < 4) pixel[face / 2] = face % 2 == 0 ? -1 : 1;
    const HalfSpace plane = planes()[face];
    const Sight sight = sight_through(pixel);
    const Real depth_range = std::min(sight.to - sight.from, Real{1e12});
    const Real t = face < 4 ? sight.from + depth_range * (one_in(random, 4) ? 1 : log_uniform(random, 1e-12, 1))
                            : sight.crossing(plane);
    if (!(sight.from <= t && t <= sight.to && std::abs(t) < 1e15)) return std::nullopt;
    return Touch{sight.at(t), -1 * unit(plane.normal), t - sight.from + depth_range * 1e-9};
}

Mat4 worst_rounding(const Mat4& matrix, Random& random) {
    Mat4 result(matrix.as<float>());
    for (auto& row : result.rows) {
        for (Real& entry : row) {
            const float neighbour = std::nextafter(static_cast<float>(entry), one_in(random, 2) ? infinity : -infinity);
            if (entry != 0) entry += 0.499L * (neighbour - entry);
        }
    }
    return result;
}

Sphere grazing_sphere(const Touch& touch, Random& random) {
    const Vec3 center = rounded(touch.point + random_size(touch, random) * touch.outwards);
    return {center, float_above(length(precise(center) - touch.point))};
}

Box grazing_box(const Touch& touch, Random& random) {
    const Point p = touch.point;
    const Point q = p + Point{std::copysign(random_size(touch, random), touch.outwards.x),
                              std::copysign(random_size(touch, random), touch.outwards.y),
                              std::copysign(random_size(touch, random), touch.outwards.z)};
    return {{float_below(std::min(p.x, q.x)), float_below(std::min(p.y, q.y)), float_below(std::min(p.z, q.z))},
            {float_above(std::max(p.x, q.x)), float_above(std::max(p.y, q.y)), float_above(std::max(p.z, q.z))}};
}

CenteredBox centered_around(const Box& box) {
    const Vec3 center = rounded(0.5 * (precise(box.min) + precise(box.max)));
    const Point below = precise(center) - precise(box.min);
    const Point above = precise(box.max) - precise(center);
    // The differences may have been rounded down.
    const auto half = [](Real a, Real b) { return float_above((1 + 1e-18L) * std::max(a, b)); };
    return {center, {half(below.x, above.x), half(below.y, above.y), half(below.z, above.z)}};
}

OrientedBox grazing_oriented_box(const Touch& touch, Random& random) {
    const Point first = random_direction(random);
    const Point second = unit(cross(first, random_direction(random)));
    const Real size = std::max(random_size(touch, random), 1e-6L * length(touch.point) + 1e-20L);
    std::array<Point, 3> axes = {size * first, 0.5 * size * second, 2 * size * cross(first, second)};
    Point center = touch.point;
    for (const Point& axis : axes) center = center + (dot(axis, touch.outwards) < 0 ? -1 : 1) * axis;
    // Rounding moved the corner, so the box grows until it holds the point again.
    const Point offset = touch.point - precise(rounded(center));
    OrientedBox box = {rounded(center), {}};
    for (std::size_t i = 0; i < 3; ++i)
        box.half_axes[i] = rounded((std::abs(dot(offset, axes[i])) / dot(axes[i], axes[i]) + 1e-6L) * axes[i]);
    return box;
}

} // namespace frusta::test
