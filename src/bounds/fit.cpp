#include "frusta/fit.hpp"

#include "geometry/vector.hpp"
#include "kernels/kernels.hpp"

#include <algorithm>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

struct Farthest {
    DVec3 point;
    double distance; // NaN if any point holds one
};

Farthest farthest_from(Vec3 center, Strided<Vec3> points, Vec3 scale = {1, 1, 1}) {
    const auto search = [&](double zoom) {
        const DVec3 point = widen(points[kernels().farthest_point(points, center, round_nearest(zoom * widen(scale)))]);
        const DVec3 offset = point - widen(center);
        // Another point may be farther by as much as the kernel rounds.
        return Farthest{point,
                        length({offset.x * scale.x, offset.y * scale.y, offset.z * scale.z}) * (1 + 10 * float_error)};
    };
    // The kernel squares in float. Where that overflows or vanishes, it looks again at another scale.
    const Farthest found = search(1);
    if (found.distance > 1e18) return search(0x1p-66);
    return found.distance < 1e-15 ? search(0x1p90) : found;
}

// The smallest sphere around at most four points, all of which lie on it.
struct Support {
    std::array<DVec3, 4> points;
    std::size_t count;
    DVec3 center;
    double radius;
};

// Of the spheres through all the points, the smallest has its centre in their span.
DVec3 circumcenter(const Support& support) {
    const DVec3 base = support.points[0];
    const DVec3 a = support.points[1] - base;
    if (support.count == 2) return base + 0.5 * a;
    const DVec3 b = support.points[2] - base;
    const DVec3 c = support.count == 4 ? support.points[3] - base : cross(a, b);
    return base + meeting_point({a, -dot(a, a) / 2}, {b, -dot(b, b) / 2}, {c, support.count == 4 ? -dot(c, c) / 2 : 0});
}

// The smallest sphere around the support and a point outside it, which then lies on the new one.
Support including(const Support& support, DVec3 point) {
    Support best = {{}, 0, {}, endless};
    for (unsigned subset = 1; subset < std::min(1U << support.count, 15U); ++subset) {
        Support candidate = {{point}, 1, {}, 0};
        for (std::size_t i = 0; i < support.count; ++i)
            if ((subset >> i & 1U) != 0) candidate.points[candidate.count++] = support.points[i];
        candidate.center = circumcenter(candidate);
        const auto squared_distance = [&](DVec3 to) { return dot(to - candidate.center, to - candidate.center); };
        double squared = squared_distance(point);
        for (std::size_t i = 0; i < support.count; ++i)
            squared = std::max(squared, squared_distance(support.points[i]));
        if (!(squared < best.radius * best.radius)) continue;
        best = candidate;
        best.radius = std::sqrt(squared);
    }
    return best;
}

} // namespace

Box bounding_box(Strided<Vec3> points) { return kernels().box_of_points(points); }

Sphere bounding_sphere(Strided<Vec3> points) {
    if (points.count == 0) return {};
    // The support's sphere is no larger than the smallest around all the points, and each round brings it nearer.
    Support support = {{widen(points[0])}, 1, widen(points[0]), 0};
    Sphere best = {points[0], infinity};
    for (int round = 0; round < 100; ++round) {
        const Vec3 center = round_nearest(support.center);
        const Farthest farthest = farthest_from(center, points);
        if (!std::isfinite(farthest.distance)) return {{}, static_cast<float>(farthest.distance)};
        if (farthest.distance < best.radius) best = {center, round_up(farthest.distance)};
        if (length(farthest.point - support.center) <= 1.01 * support.radius) break;
        support = including(support, farthest.point);
    }
    return best;
}

float radius_about_origin(Strided<Vec3> points, Vec3 scale) {
    return points.count == 0 ? 0 : round_up(farthest_from({}, points, scale).distance);
}

} // namespace frusta
