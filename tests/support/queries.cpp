#include "support/queries.hpp"

#include <algorithm>

namespace frusta::test {
namespace {

constexpr std::array axes = {&Vec3::x, &Vec3::y, &Vec3::z};

bool has_nan(const Box& box) {
    return std::ranges::any_of(axes, [&](auto axis) { return std::isnan(box.min.*axis) || std::isnan(box.max.*axis); });
}

bool is_nothing(const Box& box) { return !has_nan(box) && is_empty(box); }

Box center_of(const Sphere& sphere) {
    return std::isnan(sphere.radius) ? Box{{NAN, 0, 0}, {}} : Box{sphere.center, sphere.center};
}

Real less_radius(Real distance, const Sphere& sphere) {
    return std::isfinite(distance) && !std::isnan(sphere.radius) ? distance - std::abs(sphere.radius) : distance;
}

} // namespace

Real gap(const Box& a, const Box& b) {
    if (is_nothing(a) || is_nothing(b)) return infinity;
    if (has_nan(a) || has_nan(b)) return 0;
    Real squared = 0;
    for (const auto axis : axes) {
        const auto [low_a, high_a] = std::minmax<Real>({a.min.*axis, a.max.*axis});
        const auto [low_b, high_b] = std::minmax<Real>({b.min.*axis, b.max.*axis});
        const Real apart = low_a > high_b ? low_a - high_b : low_b > high_a ? low_b - high_a : 0;
        squared += apart * apart;
    }
    return std::sqrt(squared);
}

Real gap(const Box& a, const Sphere& b) { return less_radius(gap(a, center_of(b)), b); }
Real gap(const Sphere& a, const Box& b) { return gap(b, a); }
Real gap(const Sphere& a, const Sphere& b) { return less_radius(gap(center_of(a), b), a); }

Real entry(const Ray& ray, const Box& box, Real slack) {
    if (has_nan(box) || is_empty(box)) return infinity;
    Real from = 0;
    Real to = ray.max_distance;
    for (const auto axis : axes) {
        const Real low = std::min(box.min.*axis, box.max.*axis) - slack - ray.origin.*axis;
        const Real high = std::max(box.min.*axis, box.max.*axis) + slack - ray.origin.*axis;
        const Real speed = ray.direction.*axis;
        if (low > high || (speed == 0 && (low > 0 || high < 0))) return infinity;
        if (speed == 0) continue;
        from = std::max(from, std::min(low / speed, high / speed));
        to = std::min(to, std::max(low / speed, high / speed));
    }
    return from <= to ? from : infinity;
}

Real entry(const Ray& ray, const Sphere& sphere, Real slack) {
    const Point offset = precise(sphere.center) - precise(ray.origin);
    const Point direction = precise(ray.direction);
    const Real radius = std::abs(sphere.radius) + slack;
    if (length(offset) <= radius) return 0;
    const Real speed = length(direction);
    const Real aside = length(cross(offset, direction)) / speed;
    const Real distance = (dot(offset, direction) / speed - std::sqrt(radius * radius - aside * aside)) / speed;
    return radius >= 0 && distance >= 0 && distance <= ray.max_distance ? distance : infinity;
}

} // namespace frusta::test
