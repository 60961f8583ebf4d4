// Slices, portals, distances and sizes, for one eye, two, a parallel view, and a volume that does not know.
#include "support/chains.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace frusta::test {
namespace {

constexpr DirectionalLight sun = {{0, -1, 0}};

Frustum two_eyes(Real degrees_outwards) {
    const Real turn = std::tan(degrees_outwards * std::numbers::pi / 180);
    Rig left = camera_a;
    Rig right = camera_a;
    left.eye.x = -0.032;
    left.direction.x = -turn;
    right.eye.x = 0.032;
    right.direction.x = turn;
    return Frustum::enclosing(left.frustum(), right.frustum());
}

std::array<Vec3, 4> door(float half_width, float z) {
    return {{{-half_width, -1, z}, {half_width, -1, z}, {half_width, 1, z}, {-half_width, 1, z}}};
}

TEST(TwoEyes, SeeThroughAPortalWhatEitherDoes) {
    const Frustum beyond = two_eyes(0).through(door(0.4F, -0.5F));
    for (const float side : {-1.0F, 1.0F}) {
        EXPECT_EQ(fate(beyond, Sphere{{side * 16.5F, 0, -20}, 0.5F}), "kept");
        EXPECT_EQ(fate(beyond, Sphere{{side * 17.3F, 0, -20}, 0}), "dropped");
    }
    EXPECT_EQ(fate(beyond, Sphere{{0, 0, -0.4F}, 0}), "dropped");
}

TEST(TwoEyes, SliceEachAlongItsOwnDirection) {
    const Frustum slice = two_eyes(10).slice(20, 100);
    for (const float side : {-1.0F, 1.0F}) EXPECT_EQ(fate(slice, Sphere{{side * 20, 0, -19}, 0.25F}), "kept");
    EXPECT_EQ(fate(slice, Sphere{{0, 0, -15}, 0}), "dropped");
    EXPECT_EQ(fate(slice, Sphere{{0, 0, -140}, 0}), "dropped");
    EXPECT_LE(slice.culling_planes().count, 12U);
}

TEST(TwoEyes, MeasureFromWhicheverKeepsMore) {
    const Frustum far_eye = Rig{.eye = {0, 0, 50}}.frustum();
    for (const Frustum& both :
         {Frustum::enclosing(Rig().frustum(), far_eye), Frustum::enclosing(far_eye, Rig().frustum())}) {
        const Sphere sphere = {{0, 0, -11}, 1};
        EXPECT_EQ(fate(both, sphere, {.max_distance = 11}), "kept");
        EXPECT_EQ(fate(both, sphere, {.max_distance = 9}), "dropped");
        EXPECT_EQ(fate(both, sphere, {.min_distance = 61}), "kept");
        EXPECT_EQ(fate(both, sphere, {.min_distance = 63}), "dropped");
        EXPECT_EQ(fate(both, sphere, {.viewport_height = 1000, .min_pixels = 99}), "kept");
        EXPECT_EQ(fate(both, sphere, {.viewport_height = 1000, .min_pixels = 101}), "dropped");
    }
}

TEST(ParallelViews, KeepWhatEitherReadingOfTheMatricesWould) {
    for (int variant = 0; variant < 8; ++variant) {
        SCOPED_TRACE(variant);
        Rig rig = flat_camera;
        rig.reversed_z = (variant & 1) != 0;
        rig.left_handed = (variant & 2) != 0;
        rig.depth = (variant & 4) != 0 ? Depth::minus_one_to_one : Depth::zero_to_one;
        Rig straddling = rig;
        straddling.near_distance = -1000;
        const Sphere near_eye = {{0, 0, -10}, 1};
        const Sphere middle = {{0, 0, -500}, 1};
        for (const Frustum& view :
             {rig.frustum(), rig.frustum_from_two_matrices(), straddling.frustum_from_two_matrices()}) {
            EXPECT_EQ(fate(view.slice(0, 20), near_eye), "kept");
            EXPECT_EQ(fate(view.slice(0, 20).shadow_casters(sun), near_eye), "kept");
            EXPECT_EQ(fate(view, near_eye, {.max_distance = 100}), "kept");
            EXPECT_EQ(fate(view, middle, {.max_distance = 100}), "dropped");
            EXPECT_EQ(fate(view.through(door(1, -20)), middle), "kept");
            EXPECT_EQ(fate(view.through(door(1, -20)), Sphere{{3, 0, -500}, 1}), "dropped");
        }
        EXPECT_EQ(fate(straddling.frustum_from_two_matrices().slice(0, 20), middle), "dropped");
        EXPECT_NEAR(
            std::abs(
                straddling.frustum_from_two_matrices().slice(0, 20).corner(Side::left, Side::top, Side::far_plane)->z),
            20, 0.01);

        // The view matrix or the caller settles it.
        for (const Frustum& view : {rig.frustum_from_two_matrices(), rig.frustum().seen_from({0, 0, 0}, {0, 0, -1}),
                                    straddling.frustum().seen_from({0, 0, 0}, {0, 0, -1})}) {
            EXPECT_EQ(fate(view.slice(5, 20), near_eye), "kept");
            EXPECT_EQ(fate(view.slice(5, 20), Sphere{{0, 0, -22}, 1}), "dropped");
            EXPECT_EQ(fate(view.slice(5, 20), Sphere{{0, 0, -3}, 1}), "dropped");
            EXPECT_EQ(fate(view.through(door(1, -20)), near_eye), "dropped");
            EXPECT_EQ(fate(view.through(door(1, -20)), middle), "kept");
            EXPECT_NEAR(view.slice(5, 20).corner(Side::left, Side::top, Side::near_plane)->z, -5, 0.01);
            EXPECT_NEAR(view.slice(5, 20).corner(Side::left, Side::top, Side::far_plane)->z, -20, 0.01);
        }
    }
}

TEST(ParallelViews, DoNotTakeAShadowMapBehindItsLightForACameraThatLooksBack) {
    Rig fitted = flat_camera;
    fitted.left = -4;
    fitted.near_distance = -300;
    fitted.far_distance = -100;
    const Frustum view = fitted.frustum_from_two_matrices();
    EXPECT_EQ(fate(view.through(door(1, 200)), Sphere{{0, 0, 150}, 1}), "kept");
    EXPECT_EQ(fate(view.slice(-160, -140), Sphere{{0, 0, 150}, 1}), "kept");
}

TEST(ParallelViews, MayBeSheared) {
    const Rig cabinet = {.left = -100,
                         .right = 100,
                         .bottom = -100,
                         .top = 100,
                         .near_distance = 0,
                         .far_distance = 200,
                         .orthographic = true,
                         .shear = 0.5};
    for (const Frustum& view : {cabinet.frustum(), cabinet.frustum_from_two_matrices()}) {
        for (const float x : {-80.0F, 80.0F}) EXPECT_EQ(fate(view.slice(0, 20), Sphere{{x, 0, -10}, 1}), "kept");
        EXPECT_EQ(fate(view.through(door(1, -20)), Sphere{{-40, 0, -100}, 0}), "kept");
        EXPECT_EQ(fate(view.through(door(1, -20)), Sphere{{0, 0, -100}, 0}), "dropped");
        // A sphere shows as an ellipse, 1.118 times as wide as it is high.
        EXPECT_EQ(fate(view, Sphere{{0, 0, -10}, 1}, {.viewport_height = 1000, .min_pixels = 11.1F}), "kept");
        EXPECT_EQ(fate(view, Sphere{{0, 0, -10}, 1}, {.viewport_height = 1000, .min_pixels = 11.3F}), "dropped");
    }
    EXPECT_EQ(fate(cabinet.frustum_from_two_matrices().slice(0, 20), Sphere{{-80, 0, -22}, 1}), "dropped");
}

TEST(Sizes, AreThoseInTheMiddleOfAScreenThatIsOffCentre) {
    // At 45 degrees, a sphere shows twice as wide as straight ahead.
    const Frustum view = Rig{.left = 0, .right = 2}.frustum();
    const Sphere sphere = {{std::sqrt(1300.5F), 0, -std::sqrt(1300.5F)}, 1};
    EXPECT_EQ(fate(view, sphere, {.viewport_height = 1000, .min_pixels = 39.9F}), "kept");
    EXPECT_EQ(fate(view, sphere, {.viewport_height = 1000, .min_pixels = 40.1F}), "dropped");
}

TEST(SeenFrom, LetsAShadowMapUseTheCamerasLevelsOfDetail) {
    const std::vector<Sphere> spheres = random_spheres(2000, 9, 1, 1);
    const Frustum camera = Rig{.eye = {100, 0, 40}}.frustum().relative_to({100, 0, 0});
    Rig light = flat_camera;
    light.eye = {100, 50, 0};
    light.direction = {0, -1, 0};
    light.up = {0, 0, 1};
    const Frustum shadow_map = light.frustum().seen_from(camera).relative_to({100, 0, 0});
    const std::array thresholds = {10.0F, 6.0F, 3.0F};
    std::array<std::vector<std::uint8_t>, 2> levels;
    for (std::size_t i = 0; i < 2; ++i) {
        levels[i].resize(spheres.size());
        IndexList list;
        const View view = {i == 0 ? camera : shadow_map, {.viewport_height = 1000, .lod = {thresholds, levels[i]}}};
        EXPECT_EQ(cull(view, spheres, list).visible, spheres.size());
    }
    EXPECT_TRUE(levels[0] == levels[1]);
    for (const int level : {0, 1, 2, 3}) EXPECT_GT(std::ranges::count(levels[1], level), 100);
}

TEST(SeenFrom, GivesAVolumeOfPlanesAnEye) {
    const Frustum planes =
        Frustum::from_planes(std::array{Plane{{1, 0, -1}, 0}, Plane{{-1, 0, -1}, 0}, Plane{{0, 1, -1}, 0},
                                        Plane{{0, -1, -1}, 0}, Plane{{0, 0, 1}, 100}});
    const Frustum view = planes.seen_from({0, 0, 0}, {0, 0, -2});
    EXPECT_EQ(fate(planes, Sphere{{0, 0, -50}, 1}, {.max_distance = 40}), "kept");
    EXPECT_EQ(fate(view, Sphere{{0, 0, -50}, 1}, {.max_distance = 40}), "dropped");
    EXPECT_EQ(fate(view.slice(0, 40), Sphere{{0, 0, -50}, 1}), "dropped");
    EXPECT_EQ(fate(view.through(door(1, -10)), Sphere{{5, 0, -50}, 0}), "kept");
    EXPECT_EQ(fate(view.through(door(1, -10)), Sphere{{6, 0, -50}, 0}), "dropped");
    EXPECT_EQ(view.seen_from({0, 0, 0}, {0, 0, 0}).status(), Status::no_view);
    EXPECT_EQ(view.seen_from({NAN, 0, 0}, {0, 0, 1}).status(), Status::not_finite);
}

TEST(Chains, OfOperationsLoseNothingThatAnyEyeSees) {
    int seed = 0;
    int tested = 0;
    int culling = 0;
    for_each_instruction_set([&](const std::string& set) {
        for (int i = 0; i < 1000; ++i) {
            Random random(++seed);
            const Chain chain(seed % 2 == 0 ? ordinary_rig(random) : hard_rig(random), random, 1 + random.below(5));
            ASSERT_EQ(chain.loss(random), "") << set << ", seed " << seed << ": " << chain.steps;
            if (chain.samples.empty()) continue;
            ++tested;
            const Touch& touch = chain.samples[0].touch;
            culling +=
                chain.volume.intersects(rounded(touch.point + 1e4 * touch.scale * random_direction(random))) ? 0 : 1;
        }
    });
    // Or volumes that keep everything would pass.
    EXPECT_GT(tested, seed * 3 / 4);
    EXPECT_GT(culling, tested * 2 / 3);
}

} // namespace
} // namespace frusta::test
