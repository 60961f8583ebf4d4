// Volumes made from a view: shadow casters, cascades, stereo, portals, widening and large worlds.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

#include <numbers>
#include <numeric>

namespace frusta::test {
namespace {

// Calls check(rig, touch, random) for points on the surfaces of ordinary and hard views.
template <class Check>
void for_touches(int cameras, Check check) {
    for (int seed = 0; seed < cameras && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Rig rig = seed % 2 == 0 ? ordinary_rig(random) : hard_rig(random);
        for_each_instruction_set([&](const std::string& set) {
            SCOPED_TRACE(set);
            if (const auto touch = TrueView(rig).touch(random)) check(rig, *touch, random);
        });
    }
}

void expect_holds(const Frustum& volume, const Touch& touch, Random& random) {
    ASSERT_TRUE(volume.valid());
    std::vector<Sphere> spheres(3);
    std::vector<Box> boxes(3);
    for (Sphere& sphere : spheres) sphere = grazing_sphere(touch, random);
    for (Box& box : boxes) box = grazing_box(touch, random);
    // Enough copies to fill the kernels' vectors.
    for (std::size_t i = 0; i < 64; ++i) {
        spheres.push_back(spheres[i]);
        boxes.push_back(boxes[i]);
    }
    EXPECT_EQ(random.below(2) == 0 ? path_that_drops(volume, spheres) : path_that_drops(volume, boxes), "");
}

Touch moved(const Touch& touch, Point to) { return {to, touch.outwards, touch.scale}; }

// Anywhere, at the eye, or on a face, an edge or a corner.
Vec3 awkward_place(const Rig& rig, const Touch& touch, Random& random) {
    const std::array places = {rig.eye, TrueView(rig).touch(random).value_or(touch).point,
                               touch.point + log_uniform(random, 0.01, 100) * touch.scale * random_direction(random)};
    return rounded(places[random.below(places.size())]);
}

TEST(ShadowCasters, OfTheSunAndALamp) {
    for (const Real far_distance : {Real{100}, Real{infinity}}) {
        const Frustum view = Rig{.far_distance = far_distance}.frustum();
        const Frustum sun = view.shadow_casters(DirectionalLight{{0, -1, 0}});
        EXPECT_EQ(fate(sun, Sphere{{0, 500, -10}, 1}), "kept");
        EXPECT_EQ(fate(sun, Sphere{{0, -500, -10}, 1}), "dropped");
        EXPECT_EQ(fate(sun, Sphere{{20, 500, -10}, 1}), "dropped");
        const Frustum lamp = view.shadow_casters(PointLight{{0, 0, 20}});
        EXPECT_EQ(fate(lamp, Sphere{{0, 0, 10}, 1}), "kept");
        EXPECT_EQ(fate(lamp, Sphere{{0, 0, 40}, 1}), "dropped");
        EXPECT_EQ(fate(lamp, Sphere{{15, 0, 10}, 1}), "dropped");
        EXPECT_EQ(fate(view.shadow_casters(PointLight{{0, 0, 20}, 30}), Sphere{{0, 0, -15}, 1}), "dropped");
        const Frustum spot = view.shadow_casters(SpotLight{{0, 0, 20}, {0, 0, -1}, 0.1F});
        EXPECT_EQ(fate(spot, Sphere{{0, 0, -50}, 1}), "kept");
        EXPECT_EQ(fate(spot, Sphere{{20, 0, -50}, 1}), "dropped");
    }
    EXPECT_EQ(Rig().frustum().shadow_casters(DirectionalLight{}).status(), Status::no_view);
    EXPECT_EQ(Rig().frustum().shadow_casters(PointLight{{0, NAN, 0}}).status(), Status::not_finite);
}

TEST(ShadowCasters, HoldEverythingBetweenTheLightAndTheView) {
    for_touches(1500, [](const Rig& rig, const Touch& touch, Random& random) {
        const Frustum view = rig.frustum();
        const Vec3 lamp = awkward_place(rig, touch, random);
        const Point ray = touch.point - precise(lamp);
        const Touch between = moved(touch, precise(lamp) + std::clamp(random.uniform(-0.2, 1.2), 0.0, 1.0) * ray);
        expect_holds(view.shadow_casters(PointLight{lamp, random.below(2) == 0 ? infinity : float_above(length(ray))}),
                     between, random);
        const Vec3 axis = rounded(unit(ray) + 0.5 * random_direction(random));
        const Real angle = std::atan2(length(cross(precise(axis), ray)), dot(precise(axis), ray));
        expect_holds(view.shadow_casters(SpotLight{lamp, axis, float_above(angle), float_above(length(ray))}), between,
                     random);

        const Point towards = precise(awkward_place(rig, touch, random)) - precise(lamp);
        const Vec3 sun = rounded(length(towards) > 0 ? unit(towards) : Point{0, -1, 0});
        expect_holds(view.shadow_casters(DirectionalLight{sun}),
                     moved(touch, touch.point - log_uniform(random, 1e-3, 1e6) * touch.scale * precise(sun)), random);
    });
}

TEST(ShadowCasters, HoldALampAtOrBehindTheEyeHoweverFarTheViewReaches) {
    Random random(1);
    for (int i = 0; i < 300; ++i) {
        const Point direction = random_direction(random);
        const Frustum view =
            Frustum::from_camera({.direction = {static_cast<double>(direction.x), static_cast<double>(direction.y),
                                                static_cast<double>(direction.z)},
                                  .vertical_fov = 1,
                                  .aspect = 1,
                                  .near_distance = 1,
                                  .far_distance = static_cast<double>(log_uniform(random, 10, 1e30))});
        const Vec3 lamp = rounded(-log_uniform(random, 1e-12, 1) * direction);
        const Frustum casters = view.shadow_casters(PointLight{lamp});
        ASSERT_TRUE(casters.intersects(lamp)) << i;
        ASSERT_FALSE(casters.intersects(rounded(-2 * direction))) << i;
    }
}

TEST(ShadowCasters, HoldNothingElse) {
    Random random(1);
    int dropped = 0;
    for (int i = 0; i < 20000; ++i) {
        const Rig rig = {.direction = random_direction(random), .far_distance = i % 4 < 2 ? 100 : infinity};
        const Vec3 light = rounded(random.uniform(1, 200) * random_direction(random));
        const Vec3 point = rounded(random.uniform(1, 200) * random_direction(random));
        // Follows the shadow ray through a view that is a little larger.
        const Point ray = i % 2 == 0 ? precise(light) : precise(point) - precise(light);
        Real from = 0;
        Real to = infinity;
        for (const HalfSpace& plane : TrueView(rig).planes()) {
            if (length(plane.normal) == 0) continue;
            const Point normal = unit(plane.normal) + 1e-4 * rig.direction;
            const Real crossing =
                -(dot(normal, precise(point)) + plane.offset / length(plane.normal) + 0.05) / dot(normal, ray);
            (dot(normal, ray) > 0 ? from : to) =
                dot(normal, ray) > 0 ? std::max(from, crossing) : std::min(to, crossing);
        }
        if (from <= to) continue;
        const Frustum casters = i % 2 == 0 ? rig.frustum().shadow_casters(DirectionalLight{light})
                                           : rig.frustum().shadow_casters(PointLight{light});
        ASSERT_FALSE(casters.intersects(point)) << i;
        ++dropped;
    }
    EXPECT_GT(dropped, 5000);
}

TEST(ShadowCasters, LieWithinTheSphereOfTheLampsRange) {
    const Frustum view = camera_a.frustum();
    const Vec3 lamp = {0, 0, -50};
    const Frustum point = view.shadow_casters(PointLight{lamp, 10});
    const Frustum spot = view.shadow_casters(SpotLight{lamp, {1, 1, 1}, 1.2F, 10});
    for (const Frustum& casters : {point, spot, point.clipped({{0, 1, 0}, 5}), point.slice(10, 100)}) {
        for (const float step : {5.7F, 5.8F, 9.2F}) {
            const Vec3 place = {step, step, step - 50};
            const char* expected = step == 5.7F ? "kept" : "dropped";
            EXPECT_EQ(fate(casters, Sphere{place, 0}), expected);
            EXPECT_EQ(fate(casters, Box{place, {9.5F, 9.5F, -40.5F}}), expected);
            EXPECT_EQ(casters.classify(place), step == 5.7F ? Containment::inside : Containment::outside);
            EXPECT_EQ(casters.intersects(OrientedBox{place, {}}), step == 5.7F);
        }
        EXPECT_EQ(casters.classify(Sphere{{5, 5, -45}, 2}), Containment::partial);
    }
    EXPECT_EQ(fate(point.widened(1), Sphere{{6.3F, 6.3F, -43.7F}, 0}), "kept");
    EXPECT_EQ(fate(point.widened(1), Sphere{{6.4F, 6.4F, -43.6F}, 0}), "dropped");
    EXPECT_EQ(fate(point.relative_to({0, 0, -50}), Sphere{{5.7F, 5.7F, 5.7F}, 0}), "kept");
    EXPECT_EQ(fate(point.relative_to({0, 0, -50}), Sphere{{5.8F, 5.8F, 5.8F}, 0}), "dropped");
    const Verdict verdict = explain(point, Sphere{{8, 8, -46}, 1});
    EXPECT_EQ(verdict.reason, Verdict::Reason::out_of_range);
    EXPECT_NEAR(verdict.amount, 1, 1e-4);
}

TEST(ShadowCasters, OfASpotLightOfARightAngleEndAtItsPlane) {
    for (const float range : {infinity, 100.0F}) {
        for (const float angle : {1.57F, std::numbers::pi_v<float> / 2}) {
            const Frustum casters = camera_a.frustum().shadow_casters(SpotLight{{0, 0, -50}, {0, -1, 0}, angle, range});
            EXPECT_EQ(fate(casters, Sphere{{0, 1.1F, -60}, 1}), "dropped");
            EXPECT_EQ(fate(casters, Sphere{{0, 0.9F, -60}, 1}), "kept");
        }
    }
    const Frustum wide = camera_a.frustum().shadow_casters(SpotLight{{0, 0, -50}, {0, -1, 0}, 2, 20});
    EXPECT_EQ(fate(wide, Sphere{{0, 8, -68}, 0}), "kept");
    EXPECT_EQ(fate(wide, Sphere{{0, 9, -50}, 0}), "dropped");
}

TEST(EmptyVolumes, AreRecognisedAndKeepNothing) {
    const Frustum view = camera_a.frustum();
    const Frustum both_eyes = Frustum::enclosing(view, Rig{.eye = {0.06, 0, 0}}.frustum());
    const std::array<Vec3, 3> behind = {{{0, 0, 5}, {1, 0, 5}, {0, 1, 5}}};
    const std::array<Vec3, 3> aside = {{{20, 0, -5}, {21, 0, -5}, {20, 1, -5}}};
    const Frustum past_far = view.slice(1100, 1200);
    const std::array empty = {
        view.shadow_casters(PointLight{{0, 0, 50}, 30}),
        view.shadow_casters(SpotLight{{0, 0, 5}, {0, 0, 1}, 0.5F}),
        past_far,
        view.slice(0, 0.05F),
        both_eyes.slice(1100, 1200),
        flat_camera.frustum().slice(1100, 1200),
        view.through(behind),
        both_eyes.through(aside),
        Rig{.far_distance = infinity}.frustum().clipped({{0, 0, 1}, -1}),
        Frustum::from_planes(std::array{Plane{{1, 0, 0}, -1}, Plane{{-2, 0, 0}, 0}}),
        past_far.shadow_casters(DirectionalLight{{0, 0, -1}}).widened(500).relative_to({9, 9, 9}),
        Frustum::enclosing(past_far, past_far).widened_by_pixels(1, 9, 9).clipped({{0, 1, 0}, 0})};
    for (const Frustum& volume : empty) {
        SCOPED_TRACE(&volume - empty.data());
        EXPECT_TRUE(volume.valid() && volume.empty());
        EXPECT_EQ(fate(volume, Sphere{{0, 0, 0}, 1e30F}), "dropped");
        EXPECT_EQ(fate(volume, Box{{-1e30F, -1e30F, -1e30F}, {1e30F, 1e30F, 1e30F}}), "dropped");
        EXPECT_EQ(fate(volume, Box{{NAN, 0, 0}, {0, 0, 0}}), "kept");
        EXPECT_FALSE(volume.corner(Side::left, Side::top, Side::near_plane));
    }
    EXPECT_EQ(explain(past_far, Sphere{}).reason, Verdict::Reason::empty_view);
    for (const Frustum& volume :
         {Frustum(), view, view.slice(1000, 1200), view.shadow_casters(PointLight{{0, 0, 50}, 50.2F}),
          Frustum::enclosing(past_far, view), Frustum::enclosing(view, past_far)}) {
        EXPECT_FALSE(volume.empty());
        EXPECT_EQ(fate(volume, Box{{-1, -1, -1000}, {1, 1, 0}}), "kept");
    }
}

TEST(Slices, CoverTheViewAndHaveCorners) {
    const Frustum slice = Rig{.far_distance = infinity}.frustum().slice(10, 20);
    EXPECT_FALSE(slice.intersects(Vec3{0, 0, -9.9F}));
    EXPECT_FALSE(slice.intersects(Vec3{0, 0, -20.1F}));
    EXPECT_NEAR(slice.corner(Side::right, Side::top, Side::far_plane)->x, 20, 1e-4);
    EXPECT_NEAR(slice.corner(Side::right, Side::top, Side::near_plane)->x, 10, 1e-4);
    for_touches(500, [](const Rig& rig, const Touch& touch, Random& random) {
        const Real depth = rig.depth_of(touch.point);
        const Frustum view = rig.orthographic ? rig.frustum_from_two_matrices() : rig.frustum();
        expect_holds(view.slice(float_below(depth), float_above(depth)), touch, random);
    });
}

TEST(Slices, HoldViewsFarOffCentreAndFitWideOrthographicOnes) {
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        const Rig rig = {.direction = random_direction(random), .left = 1000, .right = 1000.5};
        const Touch touch = TrueView(rig).touch(random).value_or(Touch{});
        const Real depth = dot(touch.point, unit(rig.direction));
        if (depth == 0) continue;
        for (const Real side : {-1, 1})
            expect_holds(rig.frustum().slice(float_below(depth), float_above(depth)),
                         {touch.point, side * rig.direction, 1}, random);
    }
    EXPECT_FALSE(
        (Rig{.left = -1e5, .right = 1e5, .orthographic = true}.frustum_from_two_matrices().slice(10, 50).intersects(
            Vec3{0, 0, -52})));
}

TEST(Stereo, HoldsBothEyes) {
    for_touches(500, [](const Rig& rig, const Touch& touch, Random& random) {
        Rig other = rig;
        other.eye = rig.eye + rig.near_distance * random.uniform(0, 2) * rig.view().blend(0, 1, 0).normal;
        if (random.below(2) == 0)
            other.direction = unit(rig.direction) + random.uniform(0, 0.5) * random_direction(random);
        expect_holds(Frustum::enclosing(rig.frustum(), other.frustum()), touch, random);
        expect_holds(Frustum::enclosing(other.frustum(), rig.frustum()), touch, random);
    });
}

TEST(Stereo, HoldsSliversWhoseCornersRoundingHides) {
    for_touches(300, [](const Rig& rig, const Touch& touch, Random& random) {
        const Vec3 lamp = rounded(log_uniform(random, 1e10, 1e25) * random_direction(random));
        const Frustum sliver = rig.frustum().shadow_casters(PointLight{lamp});
        const Frustum other = ordinary_rig(random).frustum();
        const Touch between = moved(touch, touch.point + random.uniform(0, 1) * (precise(lamp) - touch.point));
        for (const Touch& held : {touch, between}) expect_holds(Frustum::enclosing(other, sliver), held, random);
    });
}

TEST(Stereo, HoldsLittleElse) {
    for (const Real cant : {0.0L, 0.2L}) {
        for (const Real far_distance : {Real{100}, Real{infinity}}) {
            const Rig left = {
                .eye = {-0.03, 0, 0}, .direction = {-cant, 0, -1}, .near_distance = 0.1, .far_distance = far_distance};
            const Rig right = {
                .eye = {0.03, 0, 0}, .direction = {cant, 0, -1}, .near_distance = 0.1, .far_distance = far_distance};
            const Frustum both = Frustum::enclosing(left.frustum(), right.frustum());
            const std::vector<Sphere> points = random_spheres(20000, 100, 0, 1);
            Indices masks(points.size());
            cull(std::array{left.frustum(), right.frustum()}, points, ViewMasks{masks});
            IndexList list;
            EXPECT_LT(cull(both, points, list).visible,
                      (cant == 0 ? 1.01 : 1.3) * static_cast<double>(masks.size() - std::ranges::count(masks, 0)));
            EXPECT_LE(both.culling_planes().count, cant == 0 ? 8U : 12U);
        }
    }
}

TEST(Portals, NarrowTheView) {
    std::array<Vec3, 4> door = {{{-1, -1, -10}, {1, -1, -10}, {1, 1, -10}, {-1, 1, -10}}};
    for (int winding = 0; winding < 2; ++winding) {
        Frustum beyond = Rig().frustum();
        for (int depth = 0; depth < 20; ++depth) beyond = beyond.through(door);
        EXPECT_EQ(beyond.classify(Sphere{{0, 0, -50}, 1}), Containment::inside);
        EXPECT_TRUE(beyond.intersects(Vec3{5, 5, -50}));
        EXPECT_FALSE(beyond.intersects(Vec3{5.1F, 0, -50}));
        EXPECT_FALSE(beyond.intersects(Vec3{0, 0, -9}));
        EXPECT_FALSE(beyond.intersects(Vec3{0, 0, -101}));
        EXPECT_FALSE(
            beyond.through(std::array<Vec3, 3>{{{0, 0, -20}, {1, 0, -20}, {0, 1, -20}}}).intersects(Vec3{-1, 0, -50}));
        std::ranges::reverse(door);
    }
    const Rig in_the_doorway = {.eye = {0, 0, -10}};
    EXPECT_TRUE(in_the_doorway.frustum().through(door).intersects(Vec3{30, 0, -50}));
    const Frustum above_water = Rig().frustum().clipped({{0, 2, 0}, 2});
    EXPECT_TRUE(above_water.intersects(Vec3{0, -1, -10}));
    EXPECT_FALSE(above_water.intersects(Vec3{0, -1.01F, -10}));
}

TEST(Portals, TakeTheirCornersInAnyOrder) {
    std::array<Vec3, 5> corners = {{{-1, -1, -10}, {1, -1, -10}, {2, 0, -10}, {1, 1, -10}, {-1, 1, -10}}};
    const std::vector<Sphere> points = random_spheres(3000, 30, 10, 1);
    for (const std::size_t count : {4, 5}) {
        IndexList expected;
        ASSERT_GT(cull(Rig().frustum().through(std::span(corners).first(count)), points, expected).visible, 20U);
        ASSERT_LT(expected.size(), 200U);
        Indices order(count);
        std::iota(order.begin(), order.end(), 0);
        while (std::ranges::next_permutation(order).found) {
            std::vector<Vec3> shuffled;
            for (const std::uint32_t i : order) shuffled.push_back(corners[i]);
            shuffled.push_back(shuffled[1]); // as in a list of triangles
            IndexList list;
            cull(Rig().frustum().through(shuffled), points, list);
            ASSERT_EQ(to_vector(list), to_vector(expected));
        }
    }
}

TEST(Portals, HoldAllThatIsSeenThroughThem) {
    for_touches(1000, [](const Rig& rig, const Touch& touch, Random& random) {
        // A round portal between the eye and the view, then a sight line through one of its edges.
        const Point sight = (rig.orthographic ? touch.scale : 1) * rig.sight_to(touch.point);
        const Point a = log_uniform(random, 1e-4, 0.1) * length(sight) * random_direction(random);
        const Point b = cross(a, random_direction(random));
        const Point middle = touch.point - random.uniform(0, 1) * sight;
        std::vector<Vec3> portal(3 + random.below(random.below(4) == 0 ? 60 : 4));
        for (std::size_t i = 0; i < portal.size(); ++i) {
            const Real angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(portal.size());
            portal[i] = rounded(middle + std::cos(angle) * a + std::sin(angle) * b);
        }
        const std::size_t edge = random.below(portal.size());
        const Point on_edge =
            precise(portal[edge]) +
            random.uniform(0, 1) * (precise(portal[(edge + 1) % portal.size()]) - precise(portal[edge]));
        const Point seen = on_edge + log_uniform(random, 1e-3, 100) * (rig.orthographic ? sight : on_edge - rig.eye);
        if (std::ranges::all_of(TrueView(rig).planes(), [&](const HalfSpace& plane) { return plane.at(seen) >= 0; }))
            expect_holds(rig.frustum().through(portal), {seen, unit(on_edge - middle), 1e-6 * touch.scale}, random);
    });
}

TEST(Widening, ByADistanceOrByPixels) {
    const Frustum view = Rig().frustum();
    EXPECT_TRUE(view.widened(2).intersects(Vec3{0, 0, -102}));
    EXPECT_FALSE(view.widened(2).intersects(Vec3{0, 0, -102.1F}));
    EXPECT_TRUE(view.widened_by_pixels(5, 100, 50).intersects(Vec3{55, 60, -50}));
    EXPECT_FALSE(view.widened_by_pixels(5, 100, 50).intersects(Vec3{55.1F, 0, -50}));
    for_touches(500, [](const Rig& rig, const Touch& touch, Random& random) {
        const auto distance = static_cast<float>(touch.scale * log_uniform(random, 1e-3, 10));
        expect_holds(rig.frustum().widened(distance), moved(touch, touch.point + distance * touch.outwards), random);
        Mat4 jitter;
        jitter.rows[0][3] = random.below(2) == 0 ? 1 / Real{1920} : -1 / Real{1920};
        jitter.rows[1][3] = random.below(2) == 0 ? 1 / Real{1080} : -1 / Real{1080};
        TrueView jittered(rig);
        jittered.matrix = jitter * jittered.matrix;
        if (const auto seen = jittered.touch(random))
            expect_holds(rig.frustum().widened_by_pixels(0.5F, 1920, 1080), *seen, random);
    });
}

TEST(Widening, ByPixelsKeepsTheCornersOfSlices) {
    const Frustum slice = camera_a.frustum().widened_by_pixels(5, 100, 50).slice(10, 20);
    const Vec3 corner = slice.corner(Side::right, Side::top, Side::far_plane).value();
    EXPECT_LT(length(precise(corner) - Point{22, 24, -20}), 1e-3);
}

TEST(Widening, ByPixelsLosesNothingBehindTheEye) {
    const Frustum view = Rig().frustum();
    const auto widened = [](const Frustum& volume) { return volume.widened_by_pixels(10, 100, 100); };
    EXPECT_TRUE(widened(view.shadow_casters(PointLight{{0, 0, 50}})).intersects(Vec3{0, 0, 50}));
    EXPECT_FALSE(widened(view.shadow_casters(PointLight{{0, 0, 50}})).intersects(Vec3{0, 0, 60}));
    EXPECT_TRUE(widened(view.widened(20)).intersects(Vec3{14, 0, 12}));
    EXPECT_TRUE(widened(Frustum::enclosing(view, Rig{.eye = {0, 0, 50}}.frustum())).intersects(Vec3{0, 0, 49}));
    EXPECT_EQ(widened(view.shadow_casters(DirectionalLight{{0, 0, -1}})).status(), Status::no_view);
}

TEST(LargeWorlds, CullAsTightlyOnAGlobeAsAtZero) {
    for (int seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Point place = 6.378e6 * random_direction(random);
        const DVec3 origin = {static_cast<double>(place.x), static_cast<double>(place.y), static_cast<double>(place.z)};
        const Rig local = {.eye = random.uniform(0, 8000) * random_direction(random),
                           .direction = random_direction(random),
                           .near_distance = 0.1,
                           .far_distance = 2000,
                           .reversed_z = true};
        Rig global = local;
        global.eye = local.eye + Point{origin.x, origin.y, origin.z};
        const auto about = [&](DVec3 point) {
            return Frustum::from_matrices(global.view().as<double>(), global.projection().as<double>(), global.depth,
                                          point);
        };
        for (const Frustum& frustum : {about(origin), about({0, 0, 0}).relative_to(origin)}) {
            EXPECT_EQ(frustum.origin().x, origin.x);
            for (int i = 0; i < 10; ++i) {
                const auto touch = TrueView(local).touch(random);
                if (!touch) continue;
                expect_holds(frustum, *touch, random);
                ASSERT_FALSE(frustum.intersects(rounded(touch->point + 0.03 * touch->outwards)));
            }
        }
    }
}

} // namespace
} // namespace frusta::test
