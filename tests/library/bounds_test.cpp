// Fitting, transforming, merging and deforming bounds.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace frusta::test {
namespace {

Mat4 placed(Point scale, Point position) {
    Mat4 matrix;
    matrix.rows = {
        {{scale.x, 0, 0, position.x}, {0, scale.y, 0, position.y}, {0, 0, scale.z, position.z}, {0, 0, 0, 1}}};
    return matrix;
}

bool same(const Box& a, const Box& b) {
    return std::bit_cast<std::array<float, 6>>(a) == std::bit_cast<std::array<float, 6>>(b);
}

TEST(Transformed, HoldsEveryPointAndLittleElse) {
    Random random(1);
    for (int i = 0; i < 3000; ++i) {
        const auto floats = random_affine(random).as<float>();
        const Mat4 matrix(floats);
        const Touch somewhere = {log_uniform(random, 0.01, 1e5) * random_direction(random), random_direction(random),
                                 1};
        const Box box = grazing_box(somewhere, random);
        const CenteredBox centered = centered_around(box);
        const Cube cube = {centered.center,
                           std::max({centered.half_extents.x, centered.half_extents.y, centered.half_extents.z})};
        const Cube moved_cube = transformed(cube, floats);
        Box tight = Box::empty();
        for (const Point& corner : corners(box)) {
            const Point p = matrix * corner;
            ASSERT_TRUE(holds(transformed(box, floats), p));
            ASSERT_TRUE(holds(bounding_box(transformed(centered, floats)), p));
            const Point offset = p - precise(moved_cube.center);
            ASSERT_LE(std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)}), moved_cube.half_size);
            tight = merged(tight, {rounded(p), rounded(p)});
        }
        ASSERT_LE(length(precise(transformed(box, floats).max) - precise(tight.max)),
                  1e-6 * length(precise(tight.max)));

        const Sphere sphere = grazing_sphere(somewhere, random);
        for (int j = 0; j < 20; ++j)
            ASSERT_TRUE(holds(transformed(sphere, floats),
                              matrix * (precise(sphere.center) + sphere.radius * random_direction(random))));
    }
}

TEST(Transformed, HoldsABoxOnEveryInstructionSetInFloatAndDouble) {
    for_each_instruction_set([](const std::string& set) {
        Random random(6);
        for (const Box& box : random_boxes(300, 1000, 10, 1)) {
            const Mat4 matrix = random_affine(random);
            const auto check = [&](const auto& entries) {
                const Box moved = transformed(Box{box.max, box.min}, entries);
                Box tight = Box::empty();
                for (const Point& corner : corners(box)) {
                    const Point p = Mat4(entries) * corner;
                    ASSERT_TRUE(holds(moved, p)) << set;
                    tight = merged(tight, {rounded(p), rounded(p)});
                }
                ASSERT_LE(length(precise(moved.min) - precise(tight.min)), 1e-6 * length(precise(tight.min))) << set;
            };
            check(matrix.as<float>());
            check(matrix.as<double>());
        }
    });
}

TEST(Transformed, HoldsOrientedBoxesThatAreFlatOrSkewed) {
    Random random(2);
    for (int i = 0; i < 3000; ++i) {
        const auto floats = random_affine(random).as<float>();
        OrientedBox box = {rounded(log_uniform(random, 0.01, 1e5) * random_direction(random)), {}};
        for (Vec3& axis : box.half_axes)
            axis = rounded((random.below(4) == 0 ? 0 : log_uniform(random, 1e-4, 100)) * random_direction(random));
        if (i % 9 == 0) box.half_axes[1] = box.half_axes[0];
        const OrientedBox moved = transformed(box, floats);
        Real size = 0;
        for (const Point& signs : corners({{-1, -1, -1}, {1, 1, 1}})) {
            const Point corner = precise(box.center) + signs.x * precise(box.half_axes[0]) +
                                 signs.y * precise(box.half_axes[1]) + signs.z * precise(box.half_axes[2]);
            const Point offset = Mat4(floats) * corner - precise(moved.center);
            size = std::max(size, length(offset));
            for (std::size_t k = 0; k < 3; ++k) {
                const Point normal =
                    cross(precise(moved.half_axes[(k + 1) % 3]), precise(moved.half_axes[(k + 2) % 3]));
                ASSERT_LE(std::abs(dot(normal, offset)), std::abs(dot(normal, precise(moved.half_axes[k])))) << i;
            }
        }
        for (const Vec3& axis : moved.half_axes)
            ASSERT_LE(length(precise(axis)), 1.5 * size + 1e-3 * length(precise(moved.center))) << i;
    }
}

TEST(Transformed, KeepsMirroredAndOffCentreModelsInView) {
    const Frustum frustum = Rig().frustum();
    const Sphere stretched = transformed(Sphere{{0, 0, 0}, 1}, placed({1, 1, -5}, {0, 0, 3}).as<float>());
    EXPECT_TRUE(frustum.intersects(stretched));
    EXPECT_NEAR(stretched.radius, 5, 1e-5);

    std::vector<Vec3> cube;
    for (const Point& corner : corners({{999.5F, -0.5F, -0.5F}, {1000.5F, 0.5F, 0.5F}}))
        cube.push_back(rounded(corner));
    const auto world = placed({1, 1, 1}, {-1000, 0, -10}).as<float>();
    EXPECT_EQ(frustum.classify(transformed(bounding_box(cube), world)), Containment::inside);
    EXPECT_EQ(frustum.classify(transformed(bounding_sphere(cube), world)), Containment::inside);
    EXPECT_LT(bounding_sphere(cube).radius, 1);
}

TEST(Transformed, KeepsWhatIsOddAboutABox) {
    const Frustum frustum = Rig().frustum();
    const auto behind = placed({-1, 1, 1}, {0, 0, 10}).as<float>();
    EXPECT_TRUE(is_empty(transformed(Box::empty(), behind)));
    const Box pillar = transformed(Box{{1, -infinity, 1}, {-1, infinity, -1}}, behind);
    EXPECT_EQ(pillar.max.y, infinity);
    EXPECT_NEAR(pillar.min.z, 9, 1e-5);
    EXPECT_TRUE(frustum.intersects(transformed(Box{{0, 0, 0}, {1, NAN, 1}}, behind)));
    EXPECT_TRUE(
        frustum.intersects(transformed(Box{{0, 0, 0}, {1, 1, 1}}, placed({1, NAN, 1}, {0, 0, 10}).as<float>())));
    EXPECT_TRUE(frustum.intersects(transformed(Sphere{{0, 0, 0}, 1}, placed({1, NAN, 1}, {0, 0, 10}).as<float>())));
}

TEST(Transformed, HoldsASphereWhoseCentreLeavesTheRangeOfFloats) {
    const Sphere sphere = transformed(Sphere{{2e38F, 0, 0}, 1.5e38F}, placed({2, 2, 2}, {0, 0, 0}).as<float>());
    EXPECT_TRUE(Frustum::from_planes(std::array{Plane{{-1, 0, 0}, 2e38F}}).intersects(sphere));
    EXPECT_EQ(sphere.radius, infinity);
}

TEST(Merged, HoldsBoth) {
    const Box box = {{1, 2, 3}, {4, 5, 6}};
    EXPECT_TRUE(same(merged(box, Box::empty()), box));
    EXPECT_TRUE(same(merged(Box::empty(), box), box));
    EXPECT_TRUE(same(merged(box, {{9, 0, 4}, {-1, 0, 4}}), {{-1, 0, 3}, {9, 5, 6}}));
    EXPECT_TRUE(Rig().frustum().intersects(merged(box, {{1, 2, 3}, {NAN, 5, 6}})));
    Random random(3);
    for (int i = 0; i < 2000; ++i) {
        const auto any = [&] {
            return Sphere{rounded(Point{1e4, 0, 0} + random_direction(random)),
                          static_cast<float>(random.uniform(-2, 2))};
        };
        const std::array parts = {any(), any()};
        const Sphere both = merged(parts[0], parts[1]);
        Real needed = 0;
        for (const Sphere& part : parts)
            needed = std::max(needed, length(precise(part.center) - precise(both.center)) + std::abs(part.radius));
        ASSERT_GE(both.radius, needed);
        ASSERT_LE(both.radius, needed + 0.002);
    }
}

TEST(Fit, ReadsStridedVertices) {
    struct Vertex {
        float u;
        Vec3 position;
    };
    const std::vector<Vertex> vertices = {{99, {1, -2, 0}}, {99, {-3, 0, 2}}, {99, {0, 1, 1}}};
    const auto points = strided(vertices, &Vertex::position);
    EXPECT_TRUE(same(bounding_box(points), {{-3, -2, 0}, {1, 1, 2}}));
    EXPECT_NEAR(radius_about_origin(points, {1, 1, -2}), 5, 1e-5);
    EXPECT_GE(radius_about_origin(points, {1, 1, -2}), 5);
    EXPECT_TRUE(is_empty(bounding_box(Strided<Vec3>())));
    for (std::size_t count = 1; count < 40; ++count) {
        for (std::size_t odd = 0; odd < count; ++odd) {
            std::vector<Vec3> behind(count, {0, 0, 9});
            behind[odd].z = 10;
            ASSERT_EQ(bounding_box(behind).max.z, 10);
            ASSERT_GE(radius_about_origin(behind), 10);
            behind[odd].y = NAN;
            ASSERT_TRUE(Rig().frustum().intersects(bounding_box(behind)));
            ASSERT_TRUE(Rig().frustum().intersects(bounding_sphere(behind)));
        }
    }
}

TEST(Fit, WorksAtAnyScale) {
    for (const float size : {1e-36F, 1e-25F, 1e-18F, 1e19F, 1e30F, 1e38F}) {
        std::vector<Vec3> points(20, {size, 0, 0});
        points[13].x = -3 * size;
        EXPECT_GE(radius_about_origin(points), 3 * size);
        EXPECT_NEAR(radius_about_origin(points) / size, 3, 1e-4);
        EXPECT_TRUE(holds(bounding_sphere(points), precise(points[13])));
        EXPECT_NEAR(bounding_sphere(points).radius / size, 2, 0.04);
    }
}

TEST(Fit, FindsASphereWithinTwoPercentOfTheSmallest) {
    Random random(4);
    const Real third = std::sqrt(Real{0.75});
    const std::array<std::vector<Point>, 3> supports = {
        {{{1, 0, 0}, {-1, 0, 0}},
         {{1, 0, 0}, {-0.5, third, 0}, {-0.5, -third, 0}},
         {unit({1, 1, 1}), unit({1, -1, -1}), unit({-1, 1, -1}), unit({-1, -1, 1})}}};
    for (int i = 0; i < 600; ++i) {
        // Two, three or four points pin the unit sphere, and a crowd on one side misleads.
        const Mat4 turn = Rig{.eye = 50 * random_direction(random), .direction = random_direction(random)}.view();
        const Point crowd = random.uniform(0, 0.9) * random_direction(random);
        std::vector<Vec3> points;
        for (std::size_t j = random.below(300); j > 0; --j)
            points.push_back(rounded(turn * (crowd + (1 - length(crowd)) * random_direction(random))));
        for (const Point& point : supports[i % 3]) points.push_back(rounded(turn * point));
        const Sphere sphere = bounding_sphere(points);
        ASSERT_LE(sphere.radius, 1.02);
        for (const Vec3& point : points) ASSERT_TRUE(holds(sphere, precise(point)));
    }
}

TEST(Deform, AJointCarriesAMeshIntoView) {
    SkinBounds skin;
    skin.add({0, 0, 10}, std::array{Influence{1, 1}, Influence{7, 0}});
    const auto rest = Mat4().as<float>();
    EXPECT_FALSE(Rig().frustum().intersects(skin.posed(std::array{rest, rest})));
    EXPECT_TRUE(Rig().frustum().intersects(skin.posed(std::array{rest, placed({1, 1, 1}, {0, 0, -20}).as<float>()})));
    EXPECT_TRUE(Rig().frustum().intersects(skin.posed(std::vector{rest})));
}

TEST(Deform, AMorphTargetCountsAtAnyWeight) {
    const Box base = {{-1, -1, 9}, {1, 1, 11}};
    const auto seen = [&](float step, float weight) {
        return Rig().frustum().intersects(
            morphed(base, std::array{Box{{0, 0, step}, {0, 0, step}}}, std::array{weight}));
    };
    EXPECT_TRUE(seen(20, -1));
    EXPECT_FALSE(seen(20, 1));
    EXPECT_TRUE(seen(-8, 2));
    EXPECT_FALSE(seen(-8, 1));
}

TEST(Deform, FollowsEachJointThatMovesAVertexAndNoOther) {
    constexpr std::uint16_t count = 600;
    const auto is_used = [](std::uint16_t joint) { return joint != 0 && joint != 300 && joint != 301; };
    SkinBounds skin;
    for (std::uint16_t joint = 0; joint < count; ++joint)
        skin.add({1, 2, 3}, std::array{Influence{joint, is_used(joint) ? 1.0F : 0.0F},
                                       Influence{1, is_used(joint) ? 0.0F : 1.0F}});
    for (std::uint16_t joint = 0; joint < count; ++joint) {
        std::vector matrices(count, Mat4().as<float>());
        matrices[joint][12] = 50;
        EXPECT_NEAR(skin.posed(matrices).max.x, is_used(joint) ? 51 : 1, 1e-3) << joint;
    }
    const std::vector<std::array<float, 12>> twelves(count);
    EXPECT_TRUE(std::isnan(skin.posed({twelves, MatrixLayout::columns_4x4}).min.x));
    skin.add({1, NAN, 3}, std::array{Influence{7, 1}});
    skin.add({1, 2, 3}, std::array{Influence{7, 1}});
    EXPECT_TRUE(std::isnan(skin.posed(std::vector(count, Mat4().as<float>())).min.x));
}

TEST(Deform, HoldsAVertexWhoseWeightsTheShaderNormalises) {
    SkinBounds skin;
    skin.add({0, 0, 0}, std::array{Influence{0, 1}, Influence{1, -0.5F}});
    const std::array joints = {placed({1, 1, 1}, {1, 0, 0}).as<float>(), Mat4().as<float>()};
    EXPECT_TRUE(holds(skin.posed(joints), {1, 0, 0}) && holds(skin.posed(joints), {2, 0, 0}));
    EXPECT_FALSE(holds(skin.posed(joints), {2.1, 0, 0}));
    skin.add({0, 0, 0}, std::array{Influence{0, 1}, Influence{1, -1}});
    EXPECT_TRUE(std::isnan(skin.posed(joints).min.x));
}

TEST(Deform, HoldsEveryVertexInAnyPose) {
    Random random(5);
    for (int trial = 0; trial < 300; ++trial) {
        std::vector<std::array<float, 16>> joints(4);
        for (auto& joint : joints) joint = random_affine(random).as<float>();
        const std::array weight = {static_cast<float>(random.uniform(-2, 2))};
        SkinBounds skin;
        std::vector<Vec3> deltas;
        std::vector<Point> posed;
        for (int vertex = 0; vertex < 1 + trial % 10; ++vertex) {
            const Vec3 position = rounded(5 * random_direction(random));
            deltas.push_back(rounded(random_direction(random)));
            const auto share = static_cast<float>(trial % 3 == 0 ? random.uniform(-1, 2) : random.uniform(0, 1));
            const std::array influences = {Influence{static_cast<std::uint16_t>(random.below(4)), share},
                                           Influence{static_cast<std::uint16_t>(random.below(4)),
                                                     std::array{1.0F, 0.9F, 1.0F, 0.3F, -0.5F}[trial % 5] - share}};
            skin.add(position, influences);
            posed.push_back({});
            for (const Influence& influence : influences)
                posed.back() =
                    posed.back() + influence.weight * (Mat4(joints[influence.joint]) *
                                                       (precise(position) + weight[0] * precise(deltas.back())));
            // A shader may also divide by the weights' sum, or by that of their sizes.
            const Point blend = posed.back();
            posed.push_back(blend / (Real{influences[0].weight} + influences[1].weight));
            posed.push_back(blend / (Real{std::abs(influences[0].weight)} + std::abs(influences[1].weight)));
        }
        const Box box = skin.posed(joints, morphed({}, std::array{bounding_box(deltas)}, weight));
        for (const Point& point : posed) ASSERT_TRUE(holds(box, point)) << trial;
    }
}

} // namespace
} // namespace frusta::test
