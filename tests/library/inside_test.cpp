// A derived volume says `inside` only of what is, though its planes may hold more.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace frusta::test {
namespace {

// Over points in a cube about `center`: those that it calls inside are, and so are most of those that are.
template <class Truth>
void expect_true_inside(const Frustum& volume, Point center, double extent, double least_share, Truth truly_inside) {
    int said = 0;
    int inside = 0;
    for (const Sphere& sphere : random_spheres(20000, extent, 0, 1)) {
        const Vec3 point = rounded(center + precise(sphere.center));
        const bool truth = truly_inside(precise(point));
        const bool claim = volume.classify(point) == Containment::inside;
        ASSERT_TRUE(truth || !claim) << point.x << ' ' << point.y << ' ' << point.z;
        ASSERT_EQ(volume.classify(Box{point, point}) == Containment::inside, claim);
        said += claim ? 1 : 0;
        inside += truth ? 1 : 0;
    }
    EXPECT_GT(inside, 200);
    EXPECT_GE(said, least_share * inside);
}

bool sees(const Rig& rig, Point point) {
    return std::ranges::all_of(TrueView(rig).planes(), [&](const HalfSpace& plane) { return plane.at(point) >= 0; });
}

// Whether the ray from a point meets the view.
bool shadows(const Rig& rig, Point point, Point ray) {
    Real from = 0;
    Real to = infinity;
    for (const HalfSpace& plane : TrueView(rig).planes()) {
        const Real slope = dot(plane.normal, ray);
        if (slope == 0 && plane.at(point) < 0) return false;
        if (slope > 0) from = std::max(from, -plane.at(point) / slope);
        if (slope < 0) to = std::min(to, -plane.at(point) / slope);
    }
    return from <= to;
}

std::vector<Vec3> round_window(std::size_t sides, float z) {
    std::vector<Vec3> rim;
    for (std::size_t i = 0; i < sides; ++i) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(sides);
        rim.push_back(rounded({std::cos(angle), std::sin(angle), z}));
    }
    return rim;
}

bool within(const std::vector<Vec3>& rim, Point point) {
    for (std::size_t i = 0; i < rim.size(); ++i)
        if (cross(precise(rim[(i + 1) % rim.size()]) - precise(rim[i]), point - precise(rim[i])).z < 0) return false;
    return true;
}

TEST(Inside, ARoundWindowOfAnyNumberOfSides) {
    for (const std::size_t sides : {3, 16, 17, 18, 23, 33, 64}) {
        SCOPED_TRACE(sides);
        const std::vector<Vec3> rim = round_window(sides, -10);
        const Frustum beyond = camera_a.frustum().through(rim);
        expect_true_inside(beyond, {0, 0, -12}, 3, 0.95,
                           [&](Point p) { return p.z <= -10 && within(rim, -10 / p.z * p); });
        for (std::size_t i = 0; i < sides; ++i) {
            const Point on_rim = precise(rim[i]) + precise(rim[(i + 1) % sides]);
            EXPECT_NE(beyond.classify(rounded({1.001 * on_rim.x, 1.001 * on_rim.y, -20})), Containment::inside);
            EXPECT_NE(beyond.classify(rounded(on_rim)), Containment::outside);
        }
    }
}

TEST(Inside, MorePlanesThanAVolumeHolds) {
    const std::vector<Vec3> rim = round_window(60, 0);
    Frustum prism = camera_a.frustum();
    for (const Vec3& normal : rim) prism = prism.clipped({normal, 1});
    expect_true_inside(prism, {0, 0, -10}, 2, 0, [&](Point p) {
        return std::ranges::all_of(rim, [&](Vec3 normal) { return dot(precise(normal), p) >= -1; });
    });
}

TEST(Inside, APortalThatNarrowsNothing) {
    const std::vector<Vec3> rim = round_window(4, 0);
    EXPECT_EQ(camera_a.frustum().through(rim).classify(Vec3{0, 0, -10}), Containment::partial);
    EXPECT_EQ(Frustum::from_planes({}).through(rim).classify(Vec3{9, 0, -10}), Containment::partial);
    EXPECT_EQ(flat_camera.frustum().through(round_window(4, -50)).classify(Vec3{0, 0, -10}), Containment::partial);
}

TEST(Inside, TheCastersOfEachKindOfLight) {
    for (const Real far_distance : {Real{30}, Real{infinity}}) {
        const Rig rig = {.direction = {0.2, 0.1, -1}, .far_distance = far_distance};
        const Point lamp = {5, 25, -10};
        const Point axis = unit({-0.2, -1, -0.3});
        const auto lit = [&](Point p) { return length(p - lamp) <= 30 && shadows(rig, p, p - lamp); };
        expect_true_inside(rig.frustum().shadow_casters(DirectionalLight{rounded(axis)}), {}, 50, 0.99,
                           [&](Point p) { return shadows(rig, p, axis); });
        expect_true_inside(rig.frustum().shadow_casters(PointLight{rounded(lamp), 30}), {}, 50, 0.99, lit);
        for (const float angle : {0.6F, 1.3F, 2.0F}) {
            expect_true_inside(rig.frustum().shadow_casters(SpotLight{rounded(lamp), rounded(axis), angle, 30}), lamp,
                               30, 0.5,
                               [&](Point p) { return lit(p) && dot(unit(p - lamp), axis) >= std::cos(angle); });
        }
    }
}

TEST(Inside, AWidenedViewAtItsCorners) {
    const Frustum cube = Rig{.left = -5,
                             .right = 5,
                             .bottom = -5,
                             .top = 5,
                             .near_distance = -5,
                             .far_distance = 5,
                             .orthographic = true}
                             .frustum();
    expect_true_inside(cube.widened(2), {}, 8, 0.3, [](Point p) {
        const auto gap = [](Real value) { return std::max(std::abs(value) - 5, Real{0}); };
        return length({gap(p.x), gap(p.y), gap(p.z)}) <= 2;
    });
}

TEST(Inside, TwoEyesAndTheirSlices) {
    const Rig left = {.direction = {-0.5, 0, -1}};
    const Rig right = {.eye = {1, 0, 0}, .direction = {0.5, 0, -1}};
    const Frustum both = Frustum::enclosing(left.frustum(), right.frustum());
    expect_true_inside(both, {}, 120, 0.5, [&](Point p) { return sees(left, p) || sees(right, p); });
    expect_true_inside(both.slice(10, 60), {}, 80, 0.3, [&](Point p) {
        const auto in_slice = [&](const Rig& rig) {
            return sees(rig, p) && rig.depth_of(p) >= 10 && rig.depth_of(p) <= 60;
        };
        return in_slice(left) || in_slice(right);
    });
}

} // namespace
} // namespace frusta::test
