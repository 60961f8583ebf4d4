// What occluders hide and what they do not, on every path.
#include "support/paths.hpp"
#include "support/ray_caster.hpp"
#include "worlds/city.hpp"
#include "worlds/random.hpp"

#include <gtest/gtest.h>

#include <deque>

namespace frusta::test {
namespace {

Box cube(Vec3 center, float size = 1) {
    const Point half = {size / 2, size / 2, size / 2};
    return {rounded(precise(center) - half), rounded(precise(center) + half)};
}

Mat4 moved_by(Real x, Real y, Real z) {
    Mat4 matrix;
    matrix.rows[0][3] = x;
    matrix.rows[1][3] = y;
    matrix.rows[2][3] = z;
    return matrix;
}

TriangleMesh two_sided(TriangleMesh mesh) {
    mesh.faces = Faces::both;
    return mesh;
}

class Hiding : public testing::Test {
protected:
    void add(const TriangleMesh& mesh, const Mat4& world = {}) {
        occluders.add(meshes.emplace_back(mesh.positions, mesh.indices, mesh.faces), world.as<float>());
    }

    // "hidden" or "kept" if every instruction set draws it so and every path agrees.
    template <class Bound>
    std::string fate_of(const Bound& bound) {
        std::string result;
        for_each_instruction_set([&](const std::string& set) {
            EXPECT_EQ(occlusion.draw(view, occluders), Status::ok);
            const std::string own = occlusion.hides(bound) ? "hidden" : "kept";
            result += result.empty() ? own : result == own ? "" : ", but not as drawn on " + set;
        });
        const std::string culled = fate(view, bound, {.occlusion = &occlusion});
        return culled == (result == "hidden" ? "dropped" : "kept") ? result : result + ", but " + culled;
    }

    Frustum view = camera_a.frustum();
    std::deque<OccluderMesh> meshes;
    Occluders occluders;
    Occlusion occlusion;
};

const TriangleMesh whole_wall = wall(-10.5F, 10.5F, -10.5F, 10.5F, -10);
const Box behind_wall = cube({0, 0, -20});

TEST_F(Hiding, AWallHidesWhatIsBehindIt) {
    add(whole_wall);
    EXPECT_EQ(fate_of(behind_wall), "hidden");
    EXPECT_EQ(fate_of(Sphere{{3, 4, -11.1F}, 1}), "hidden");
    EXPECT_EQ(fate_of(Box{{-1000, -1000, -900}, {1000, 1000, -11}}), "hidden");
    EXPECT_EQ(fate_of(cube({0, 0, -5})), "kept");
    EXPECT_EQ(fate_of(Sphere{{3, 4, -11}, 1}), "kept");
    EXPECT_EQ(explain(view, behind_wall, {.occlusion = &occlusion}).reason, Verdict::Reason::hidden);
    EXPECT_FALSE(occlusion.hides(cube({100, 0, -20})));
}

TEST_F(Hiding, AWallOfAnySizeHides) {
    for (const float half : {1.0F, 1e3F, 1e6F}) {
        occluders.clear();
        add(wall(-half, half, -half, half, -10));
        EXPECT_EQ(fate_of(behind_wall), "hidden") << half;
    }
}

TEST_F(Hiding, ASlitIsOpenAtAnyResolution) {
    add(wall(-11, -0.002F, -11, 11, -10));
    add(wall(0.002F, 11, -11, 11, -10));
    for (const std::uint32_t side : {0U, 1U, 100U, 1000U, UINT32_MAX}) {
        occlusion.set_options({side, side});
        EXPECT_EQ(fate_of(behind_wall), "kept") << side;
        EXPECT_EQ(fate_of(cube({8, 0, -20})), "hidden") << side;
    }
}

TEST_F(Hiding, TrianglesThatShareEdgesLeaveNoCracks) {
    add(wall(-11, 11, -11, 11, -10, 10));
    EXPECT_EQ(fate_of(cube({0, 0, -20}, 15)), "hidden");
}

TEST_F(Hiding, MeshesThatShareVerticesLeaveNoCracks) {
    add(wall(-11, 0, -11, 11, -10));
    add(wall(0, 11, -11, 11, -10));
    EXPECT_EQ(fate_of(behind_wall), "hidden");

    occluders.clear();
    for (int x = -12; x < 12; x += 2)
        for (int y = -12; y < 12; y += 2) add(wall(0, 2, 0, 2, 0), moved_by(x, y, -10));
    EXPECT_EQ(fate_of(cube({0, 0, -20}, 15)), "hidden");
}

TEST_F(Hiding, BoxesThatTouchLeaveNoCracks) {
    for (const float thickness : {0.0F, 0.01F, 0.3F, 2.0F}) {
        occluders.clear();
        for (int column = -4; column < 4; ++column) {
            for (int row = -4; row < 4; ++row) {
                const Point corner = {3.0L * column, 3.0L * row, -10 - thickness};
                occluders.add(Box{rounded(corner), rounded({corner.x + 3, corner.y + 3, -10})});
            }
        }
        EXPECT_EQ(fate_of(cube({0, 0, -30}, 25)), "hidden") << thickness;
    }
}

TEST_F(Hiding, AHoleShowsALargeBound) {
    TriangleMesh holed = wall(-11, 9, -11, 11, -10);
    holed.add_quad({9, 1, -10}, {11, 1, -10}, {11, 11, -10}, {9, 11, -10});
    holed.add_quad({9, -11, -10}, {11, -11, -10}, {11, -1, -10}, {9, -1, -10});
    add(holed);
    EXPECT_EQ(fate_of(Box{{-10, -4, -30}, {30, 4, -20}}), "kept");
    EXPECT_EQ(fate_of(Box{{-10, -4, -30}, {10, 4, -20}}), "hidden");
}

TEST_F(Hiding, AnOccluderDoesNotHideItselfOrAPosterOnIt) {
    const Box small = cube({9, 0, -10}, 0.2F);
    occluders.add(small);
    add(surface_of(small));
    EXPECT_EQ(fate_of(small), "kept");
    add(whole_wall);
    EXPECT_EQ(fate_of(Box{{1, 1, -10}, {2, 2, -10}}), "kept");
}

TEST_F(Hiding, FloorTilesDoNotHideEachOther) {
    Rig above = flat_camera;
    above.eye = {0, 20, 0};
    above.direction = {0, -1, 0};
    above.up = {0, 0, -1};
    view = above.frustum_from_two_matrices();
    std::vector<Box> tiles;
    for (const float x : {-9.0F, -3.0F, 3.0F})
        for (const float z : {-9.0F, -3.0F, 3.0F})
            occluders.add(tiles.emplace_back(Box{{x, -1, z}, {x + 6, 0, z + 6}}));
    for (const Box& tile : tiles) EXPECT_EQ(fate_of(tile), "kept");
    EXPECT_EQ(fate_of(cube({0, -8, 0}, 10)), "hidden");
}

TEST_F(Hiding, WhatTheNearPlaneClipsHidesNothing) {
    Rig flat = flat_camera;
    flat.near_distance = 1;
    view = flat.frustum_from_two_matrices();
    TriangleMesh slope;
    slope.add_quad({0, -5, 2}, {5, -5, -8}, {5, 5, -8}, {0, 5, 2});
    add(two_sided(slope));
    EXPECT_EQ(fate_of(cube({0.7F, 0, -20}, 0.5F)), "kept");
    EXPECT_EQ(fate_of(cube({3, 0, -20}, 0.5F)), "hidden");

    view = camera_a.frustum();
    occluders.clear();
    add(wall(-1, 1, -1, 1, -0.099F));
    EXPECT_EQ(fate_of(behind_wall), "kept");
}

TEST_F(Hiding, ABoundAcrossTheNearPlaneIsKept) {
    add(wall(-3, 3, -3, 3, -2));
    EXPECT_EQ(fate_of(Box{{-1, -1, -3}, {1, 1, 1}}), "kept");
}

TEST_F(Hiding, AFloorThatReachesBehindTheEyeHidesWhatIsUnderIt) {
    occluders.add(Box{{-1e4F, -3, -1e4F}, {1e4F, -2, 1e4F}});
    EXPECT_EQ(fate_of(cube({0, -6, -20})), "hidden");
    EXPECT_EQ(fate_of(cube({0, -1.5F, -20})), "kept");
}

TEST_F(Hiding, TheWallsOfACorridorHideWhatIsBesideIt) {
    TriangleMesh walls;
    walls.add_quad({-1, -30, 5}, {-1, -30, -50}, {-1, 30, -50}, {-1, 30, 5});
    walls.add_quad({1, -30, -50}, {1, -30, 5}, {1, 30, 5}, {1, 30, -50});
    add(walls);
    EXPECT_EQ(fate_of(cube({-10, 0, -20}, 5)), "hidden");
    EXPECT_EQ(fate_of(cube({10, 0, -20}, 5)), "hidden");
    EXPECT_EQ(fate_of(behind_wall), "kept");
}

TEST_F(Hiding, OnlyFrontFacesHideUnlessBothAreAskedFor) {
    Mat4 half_turn;
    half_turn.rows[0][0] = half_turn.rows[2][2] = -1;
    add(wall(-11, 11, -11, 11, 10), half_turn);
    occluders.add(cube({0, 0, 0}, 10));
    EXPECT_EQ(fate_of(behind_wall), "kept");
    add(two_sided(wall(-11, 11, -11, 11, 10)), half_turn);
    EXPECT_EQ(fate_of(behind_wall), "hidden");
}

TEST_F(Hiding, TheFrontFollowsAMirroringOrFlatteningMatrix) {
    for (const auto& [x, z, expected] : {std::tuple{-1, 1, "hidden"}, {1, -1, "kept"}, {1, 0, "hidden"}}) {
        Mat4 world = moved_by(0, 0, -10);
        world.rows[0][0] = x;
        world.rows[2][2] = z;
        occluders.clear();
        add(wall(-11, 11, -11, 11, 0), world);
        EXPECT_EQ(fate_of(behind_wall), expected) << x << z;
    }
}

TEST_F(Hiding, DoubtMeansDraw) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    Mat4 projective;
    projective.rows[3][2] = 0.01L;
    add(whole_wall, projective);
    add(whole_wall, moved_by(nan, 0, 0));
    occluders.add(Box{{-11, nan, -11}, {11, 11, -10}});
    occluders.add(Box{{-infinity, -11, -11}, {11, 11, -10}});
    occluders.add(Box{{11, 11, -10}, {-11, -11, -11}});
    EXPECT_EQ(fate_of(behind_wall), "kept");

    add(whole_wall);
    EXPECT_EQ(fate_of(Box{{0, nan, -21}, {1, 1, -20}}), "kept");
    EXPECT_EQ(fate_of(Sphere{{0, 0, -20}, nan}), "kept");
    EXPECT_EQ(fate_of(Sphere{{0, 0, -20}, -15}), "kept");
    EXPECT_EQ(fate_of(Box{{0, 0, -5}, {1, 1, -20}}), "kept");
    EXPECT_EQ(fate_of(Box{{0, 0, -20}, {1, 1, infinity}}), "kept");
}

TEST_F(Hiding, TwoEyesHideOnlyWhatNeitherSees) {
    Rig left = camera_a;
    Rig right = camera_a;
    left.eye.x = -0.032;
    right.eye.x = 0.032;
    view = Frustum::enclosing(left.frustum(), right.frustum());
    add(wall(-2, 0.01F, -2, 2, -0.5F));
    EXPECT_EQ(fate_of(Sphere{{0, 0, -5}, 0.01F}), "kept");
    EXPECT_EQ(fate_of(Sphere{{-1, 0, -5}, 0.01F}), "hidden");
    // It serves each eye alone too.
    EXPECT_EQ(fate(left.frustum(), Sphere{{0, 0, -5}, 0.01F}, {.occlusion = &occlusion}), "dropped");
    EXPECT_EQ(fate(right.frustum(), Sphere{{0, 0, -5}, 0.01F}, {.occlusion = &occlusion}), "kept");
}

TEST_F(Hiding, AnOrthographicMatrixThatMayLookEitherWayHidesOnlyWhatBothWaysDo) {
    view = flat_camera.frustum();
    occluders.add(Box{{-11, -11, -11}, {11, 11, -10}});
    EXPECT_EQ(fate_of(behind_wall), "kept");
    EXPECT_EQ(fate_of(cube({0, 0, -5})), "kept");
    view = view.seen_from({0, 0, 0}, {0, 0, -1});
    EXPECT_EQ(fate_of(behind_wall), "hidden");
    view = flat_camera.frustum();
    occluders.add(Box{{-11, -11, -31}, {11, 11, -30}});
    EXPECT_EQ(fate_of(behind_wall), "hidden");
}

TEST_F(Hiding, AMirrorShowsNothingBeforeIt) {
    add(whole_wall);
    const Frustum camera = view;
    const std::array<Vec3, 3> mirror = {{{-5, -5, -12}, {5, -5, -12}, {0, 5, -12}}};
    // A sloping wall is in each of these volumes, but not where it would hide the cube.
    TriangleMesh slope;
    slope.add_quad({-3, -3, -4}, {3, -3, -16}, {3, 3, -16}, {-3, 3, -4});
    add(slope);
    for (const Frustum& volume : {camera.clipped({{0, 0, -1}, -12}), camera.through(mirror), camera.slice(12, 100)}) {
        view = volume;
        EXPECT_EQ(fate_of(behind_wall), "kept");
        EXPECT_EQ(fate_of(cube({3.3F, 0, -20}, 0.1F)), "hidden");
    }
}

TEST_F(Hiding, AWallThatAViewCutsAwayHidesNothingFromIt) {
    add(whole_wall);
    add(wall(-50, 50, -50, 50, -30));
    const Frustum section = view.clipped({{0, 0, -1}, -12});
    ASSERT_EQ(occlusion.draw(view, occluders), Status::ok);
    EXPECT_EQ(explain(section, behind_wall, {.occlusion = &occlusion}).status, Status::occlusion_not_drawn);
    EXPECT_EQ(fate(section, behind_wall, {.occlusion = &occlusion}), "kept");
    EXPECT_EQ(fate(view.clipped({{0, 0, 1}, 25}), behind_wall, {.occlusion = &occlusion}), "dropped");

    ASSERT_EQ(occlusion.draw(section, occluders), Status::ok);
    EXPECT_EQ(fate(section.slice(20, 90), cube({0, 0, -40}), {.occlusion = &occlusion}), "dropped");
    EXPECT_EQ(fate(section.relative_to({7, 0, -100}), cube({-7, 0, 60}), {.occlusion = &occlusion}), "dropped");
    EXPECT_EQ(fate(view.clipped({{0, 0, -1}, -35}), cube({0, 0, -40}), {.occlusion = &occlusion}), "kept");
}

TEST_F(Hiding, APlaneCutsAwayOccludersAfterTheViewIsTurnedRound) {
    TriangleMesh slope;
    slope.add_quad({-3, -3, -30}, {-3, 3, -30}, {3, 3, -90}, {3, -3, -90});
    add(two_sided(slope));
    Matrix projection;
    projection.elements[0] = projection.elements[5] = 0.1;
    projection.elements[10] = -0.01;
    view = Frustum::from_matrices(Matrix(), projection, Depth::zero_to_one)
               .clipped({{0, 0, 1}, 50})
               .seen_from({0, 0, -100}, {0, 0, 1});
    EXPECT_EQ(fate_of(cube({1, 0, -10}, 0.4F)), "kept");
    EXPECT_EQ(fate_of(cube({-2.4F, 0, -10}, 0.1F)), "hidden");
}

TEST_F(Hiding, AHugeBoundWithACornerNextToTheEyeIsKept) {
    worlds::Random random(1);
    for (int trial = 0; trial < 20; ++trial) {
        const DVec3 direction = {random.uniform(0.01, 0.1), random.uniform(0.01, 0.1), -1};
        view = Frustum::from_camera({{0, 0, 0}, direction, {0, 1, 0}, 1, 1, 1e-4});
        occluders.clear();
        add(wall(-4e-5F, 4e-4F, -4e-5F, 4e-4F, -2e-4F));
        ASSERT_EQ(occlusion.draw(view, occluders), Status::ok);
        for (int i = 0; i < 10000; ++i) {
            const auto depth = static_cast<float>(random.uniform(0.1, 3));
            const auto side = [&] { return static_cast<float>(random.uniform(1e3, 1e5)); };
            // Its nearest corner shows beside the wall.
            const Box box = {{-0.3F * depth, -0.3F * depth, -side()}, {side(), side(), -depth}};
            ASSERT_FALSE(occlusion.hides(box)) << trial << " " << i;
        }
    }
}

TEST_F(Hiding, AParallelViewOfAnySizeLosesNothing) {
    for (const float size : {1e-20F, 1.0F, 1e10F, 1e20F, 1e26F, 1e30F}) {
        Matrix projection;
        projection.elements[0] = projection.elements[5] = 1.0 / size;
        projection.elements[10] = -1.0 / size;
        view = Frustum::from_matrices(Matrix(), projection, Depth::zero_to_one).seen_from({0, 0, 0}, {0, 0, -1});
        occluders.clear();
        occluders.add(cube({0, 0, -0.2F * size}, 0.2F * size));
        occlusion.draw(view, occluders);
        EXPECT_FALSE(occlusion.hides(Sphere{{0, 0, -0.7F * size}, 0.2F * size})) << size;
    }
}

TEST_F(Hiding, ARoomWithTwoSidedWallsHidesWhatIsInIt) {
    TriangleMesh room = two_sided(surface_of(cube({0, 0, -20}, 10)));
    for (const bool inside_out : {false, true}) {
        if (inside_out) std::ranges::reverse(room.indices);
        occluders.clear();
        add(room);
        EXPECT_EQ(fate_of(behind_wall), "hidden") << inside_out;
    }
}

TEST_F(Hiding, BoxesInOneMeshAreWeldedToo) {
    TriangleMesh mesh = surface_of({{-50, -50, -11}, {0, 50, -10}});
    mesh.add_quad({0, 0, -90}, {1, 0, -90}, {1, 1, -90}, {0, 1, -90});
    add(mesh);
    occluders.add(Box{{0, -50, -11}, {50, 50, -10}});
    EXPECT_EQ(fate_of(behind_wall), "hidden");
}

TEST_F(Hiding, AFanInAnyOrderLeavesNoCracks) {
    constexpr std::uint32_t count = 1000;
    TriangleMesh fan = {{{0, 0, -10}}, {}};
    for (std::uint32_t i = 0; i < count; ++i) {
        const float angle = 6.283185F * static_cast<float>(i) / count;
        fan.positions.push_back({5 * std::cos(angle), 5 * std::sin(angle), -10});
        const std::uint32_t slice = i * 387 % count;
        fan.indices.insert(fan.indices.end(), {0, 1 + slice, 1 + (slice + 1) % count});
    }
    add(fan);
    EXPECT_EQ(fate_of(behind_wall), "hidden");
}

TEST_F(Hiding, ManyTinyPiecesLeaveTheBudgetToAWall) {
    TriangleMesh leaves;
    for (const Box& leaf : random_boxes(20000, 2, 0.01F, 1))
        leaves.add_quad(leaf.min, {leaf.max.x, leaf.min.y, leaf.min.z}, leaf.max, {leaf.min.x, leaf.max.y, leaf.max.z});
    add(leaves, moved_by(0, 0, -10));
    for (int i = 0; i < 100; ++i) occluders.add(meshes[0], moved_by(0.1L * i - 5, 0, -10).as<float>());
    occluders.add(cube({0, 0, -60}, 6));
    EXPECT_EQ(fate_of(cube({0, 0, -80})), "hidden");
}

TEST_F(Hiding, ABoxWithItsCornersSwappedFaresAsInAScene) {
    add(whole_wall);
    EXPECT_EQ(fate_of(Box{behind_wall.max, behind_wall.min}), "hidden");
    EXPECT_EQ(fate_of(Box{{1, 1, -5}, {0, 0, -20}}), "kept");
}

TEST_F(Hiding, ItServesOtherViewsFromTheSameEye) {
    add(wall(-5, 5, -5, 5, -10));
    ASSERT_EQ(occlusion.draw(view, occluders), Status::ok);
    Rig jittered = camera_a;
    jittered.left += 0.001L;
    jittered.right += 0.001L;
    const std::array<Vec3, 3> door = {{{-5, -5, -12}, {5, -5, -12}, {0, 5, -12}}};
    for (const Frustum& other : {jittered.frustum(), view.widened_by_pixels(0.5F, 1920, 1080), view.slice(15, 30),
                                 view.through(door), view.widened(1), view.seen_from({5, 5, 5}, {1, 0, 0})})
        EXPECT_EQ(fate(other, behind_wall, {.occlusion = &occlusion}), "dropped");
    // A point that is drawn many pixels wide.
    EXPECT_EQ(fate(view, Sphere{{9.5F, 0, -20}, 0}, {.occlusion = &occlusion}), "dropped");
    ASSERT_EQ(occlusion.draw(view.widened_by_pixels(20, 1000, 1000), occluders), Status::ok);
    EXPECT_FALSE(occlusion.hides(Sphere{{9.5F, 0, -20}, 0}));
    // A bound that may sway out from behind the wall.
    EXPECT_EQ(fate(view.widened(7), behind_wall, {.occlusion = &occlusion}), "kept");
}

TEST_F(Hiding, DrawnForAnotherEyeOrNeverItHidesNothingAndSaysSo) {
    add(whole_wall);
    const auto expect_refusal = [this](const Frustum& other) {
        IndexList list;
        EXPECT_EQ(cull(View{other, {.occlusion = &occlusion}}, std::array{behind_wall}, list).status,
                  Status::occlusion_not_drawn);
        EXPECT_EQ(explain(other, behind_wall, {.occlusion = &occlusion}).status, Status::occlusion_not_drawn);
        EXPECT_EQ(fate(other, behind_wall, {.occlusion = &occlusion}), "kept");
    };
    expect_refusal(view);
    EXPECT_FALSE(occlusion.hides(behind_wall));

    ASSERT_EQ(occlusion.draw(view, occluders), Status::ok);
    const Frustum casters = view.shadow_casters(DirectionalLight{{0, -1, 0}});
    const Frustum planes = Frustum::from_planes(std::array{Plane{{0, 0, -1}, 0}});
    Rig rig = camera_a;
    rig.eye.x = 0.001L;
    expect_refusal(rig.frustum());
    expect_refusal(Frustum::enclosing(view, rig.frustum()));
    rig = camera_a;
    rig.direction.x = 0.1L;
    expect_refusal(rig.frustum());
    rig = camera_a;
    rig.near_distance = 15;
    expect_refusal(rig.frustum());
    for (const Frustum& other : {flat_camera.frustum_from_two_matrices(), casters, planes, Frustum()})
        expect_refusal(other);

    for (const auto& [other, status] :
         {std::pair{casters, Status::no_eye}, {planes, Status::no_eye}, {Frustum(), Status::no_view}}) {
        ASSERT_EQ(occlusion.draw(view, occluders), Status::ok);
        EXPECT_EQ(occlusion.draw(other, occluders), status);
        expect_refusal(view);
        EXPECT_FALSE(occlusion.hides(behind_wall));
    }
}

TEST_F(Hiding, WorksFarFromTheOrigin) {
    const DVec3 far_away = {6378137, -1e9, 3e7};
    const Frustum camera = Frustum::from_camera(
        {.position = far_away, .direction = {0, 0, -1}, .vertical_fov = 1.5, .aspect = 1, .near_distance = 0.1});
    view = camera.relative_to(far_away);
    add(wall(-11, -0.002F, -11, 11, -10));
    add(wall(0.002F, 11, -11, 11, -10));
    EXPECT_EQ(fate_of(behind_wall), "kept");
    EXPECT_EQ(fate_of(cube({1, 0, -20})), "hidden");
    const Frustum next_tile = camera.relative_to({far_away.x + 100, far_away.y, far_away.z});
    EXPECT_EQ(fate(next_tile, cube({-100, 0, -20}), {.occlusion = &occlusion}), "kept");
    EXPECT_EQ(fate(next_tile, cube({-99, 0, -20}), {.occlusion = &occlusion}), "dropped");
}

TEST_F(Hiding, ShowsItsDepths) {
    add(wall(-11, 11, -11, 0, -10));
    occlusion.set_options({64, 32});
    occlusion.draw(view, occluders);
    std::vector<float> depths(std::size_t{64} * 32);
    EXPECT_EQ(occlusion.read_depths(std::span(depths).first(100)), Status::output_too_small);
    ASSERT_EQ(occlusion.read_depths(depths), Status::ok);
    EXPECT_NEAR(depths.front(), 10, 0.01);
    EXPECT_EQ(depths.back(), infinity);
    EXPECT_EQ(occlusion.stats().occluders, 1U);
}

// A town in which every box is an occluder, seen from a street and from above the roofs.
class Town : public testing::TestWithParam<double> {
protected:
    Town() {
        for (const Box& box : boxes) occluders.add(box);
        occlusion.draw(view, occluders);
    }

    Indices kept(const Rules& rules) const {
        IndexList list;
        EXPECT_EQ(cull(View{view, rules}, boxes, list).status, Status::ok);
        return to_vector(list);
    }

    std::vector<Box> boxes = worlds::city(12000).boxes;
    Frustum view = Frustum::from_camera({.position = {41, GetParam(), 150},
                                         .direction = {-0.3, -GetParam() / 200, -1},
                                         .vertical_fov = 1,
                                         .aspect = 1.7,
                                         .near_distance = 0.1});
    Occluders occluders;
    Occlusion occlusion;
};

INSTANTIATE_TEST_SUITE_P(, Town, testing::Values(1.7, 40));

TEST_P(Town, EveryPathAgrees) {
    const Indices expected = kept({.occlusion = &occlusion});
    EXPECT_LT(expected.size(), kept({}).size() * 3 / 4);
    for (const auto& [path, own] : cull_every_way(view, boxes, {.occlusion = &occlusion}))
        EXPECT_EQ(own, expected) << path;
    const std::vector<Sphere> spheres = random_spheres(5000, 200, 3, 1);
    const auto results = cull_every_way(view, spheres, {.occlusion = &occlusion});
    for (const auto& [path, own] : results) EXPECT_EQ(own, results[0].kept) << path;
}

TEST_P(Town, CombinesWithOtherRulesViewsAndThreads) {
    Rules rules = {.exact = true, .max_distance = 200, .viewport_height = 1080, .min_pixels = 8};
    Indices expected;
    std::ranges::set_intersection(kept(rules), kept({.occlusion = &occlusion}), std::back_inserter(expected));
    rules.occlusion = &occlusion;
    EXPECT_FALSE(expected.empty());
    for (const auto& [path, own] : cull_every_way(view, boxes, rules)) EXPECT_EQ(own, expected) << path;

    const std::array views = {View{view}, View{view, rules}};
    std::array<IndexList, 2> lists;
    const Threads threads;
    resting_scene(boxes, 12 * boxes.size()).cull(views, lists, threads);
    EXPECT_EQ(lists[0].size(), 12 * kept({}).size());
    EXPECT_EQ(lists[1].size(), 12 * expected.size());
}

TEST_P(Town, SpendingLessOnlyHidesLess) {
    Indices last = kept({});
    for (const std::size_t budget : {0, 100, 300, 1000, 3000, 10000, 30000}) {
        occlusion.set_options({.budget = budget});
        occlusion.draw(view, occluders);
        const Indices own = kept({.occlusion = &occlusion});
        EXPECT_TRUE(std::ranges::includes(last, own)) << budget;
        EXPECT_LE(occlusion.stats().work, budget + 1000);
        last = own;
    }
}

TEST_P(Town, DoesNotDependOnEarlierFrames) {
    const Indices expected = kept({.occlusion = &occlusion});
    // The occluders leave their tree, and come to rest again.
    Occluders moved;
    std::vector<Handle> handles;
    handles.reserve(boxes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) handles.push_back(moved.add(boxes[boxes.size() - 1 - i]));
    occlusion.draw(flat_camera.frustum(), moved);
    for (std::size_t i = 0; i < boxes.size(); ++i) moved.move(handles[i], boxes[i]);
    for (int frame = 0; frame < 120; ++frame) {
        occlusion.draw(view, moved);
        if (frame % 20 == 0) {
            EXPECT_EQ(kept({.occlusion = &occlusion}), expected) << frame;
        }
    }
}

TEST(OpenGround, HidesWhatIsUnderItInAScene) {
    std::vector<Box> boxes = random_boxes(30000, 300, 1, 1);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        boxes[i].min.y = i < 100 ? -30 : -2;
        boxes[i].max.y = boxes[i].min.y + 1;
    }
    Occluders ground;
    ground.add(Box{{-1000, -3, -1000}, {1000, -2, 1000}});
    const Frustum view = camera_a.frustum();
    Occlusion occlusion;
    occlusion.draw(view, ground);
    IndexList in_view;
    cull(view, boxes, in_view);
    ASSERT_LT(in_view[0], 100U);
    const Indices above(std::ranges::lower_bound(in_view, 100U), in_view.end());
    for (const auto& [path, kept] : cull_every_way(view, boxes, {.occlusion = &occlusion}))
        EXPECT_EQ(kept, above) << path;
}

TEST(Terrain, OneLargeMeshHidesWhatIsBehindItsHills) {
    TriangleMesh land = wall(-500, 500, -500, 500, 0, 150);
    for (Vec3& point : land.positions)
        point = {point.x, 20 * std::cos(point.y / 30) + 3 * std::sin(point.x / 20), -point.y};
    const OccluderMesh mesh(land.positions, land.indices);
    Occluders occluders;
    occluders.add(mesh);
    Rig rig = camera_a;
    rig.eye = {0, -10, 94};
    Occlusion occlusion;
    occlusion.draw(rig.frustum(), occluders);
    EXPECT_TRUE(occlusion.hides(cube({0, -10, -94}, 10)));
    EXPECT_FALSE(occlusion.hides(cube({0, 60, -50}, 10)));
}

} // namespace
} // namespace frusta::test
