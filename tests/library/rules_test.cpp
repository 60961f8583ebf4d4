// Many views, layers, distances, sizes, levels of detail, and the reports on them: on arrays and on scenes.
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

#include <set>

namespace frusta::test {
namespace {

using Reason = Verdict::Reason;

struct Size {
    Real nearest, farthest, diameter;
};

Size size_of(const Sphere& sphere) {
    const Real distance = length(precise(sphere.center));
    return {distance - sphere.radius, distance + sphere.radius, 2 * sphere.radius};
}

Size size_of(const Box& box) {
    Size size = {length({std::clamp(0.0F, box.min.x, box.max.x), std::clamp(0.0F, box.min.y, box.max.y),
                         std::clamp(0.0F, box.min.z, box.max.z)}),
                 0, length(precise(box.max) - precise(box.min))};
    for (const Point& corner : corners(box)) size.farthest = std::max(size.farthest, length(corner));
    return size;
}

template <class Bound>
void expect_rules_hold(const std::vector<Bound>& bounds) {
    constexpr std::array thresholds = {400.0F, 200.0F, 100.0F};
    Random random(1);
    Indices layers;
    Scene scene;
    for (const Bound& bound : bounds) {
        layers.push_back(1U << random.below(5) >> 1);
        scene.add(bound, static_cast<std::uint32_t>(scene.size()), layers.back());
        if (scene.size() == bounds.size() * 9 / 10) scene.optimize();
    }

    ASSERT_EQ(scene.stats().resting, bounds.size() * 9 / 10);

    // Every combination of five rules, one for each view.
    std::vector<View> views;
    std::vector<std::vector<std::uint8_t>> levels(max_views, std::vector<std::uint8_t>(bounds.size()));
    auto expected_levels = levels;
    std::vector<Indices> expected(max_views);
    for (std::size_t v = 0; v < max_views; ++v) {
        const Rules rules = {(v & 1) != 0 ? 5 : all_layers,
                             (v & 2) != 0,
                             (v & 4) != 0 ? 30.0F : 0,
                             (v & 4) != 0 ? 70 : infinity,
                             1000,
                             (v & 8) != 0 ? 60.0F : 0,
                             {std::span(thresholds).first((v & 16) != 0 ? 3 : 0), levels[v], 0}};
        views.push_back({Rig{.direction = random_direction(random)}.frustum(), rules});
        for (std::uint32_t i = 0; i < bounds.size(); ++i) {
            const Size size = size_of(bounds[i]);
            const Real pixels = size.nearest > 0 ? size.diameter * 500 / size.nearest : infinity;
            const bool kept =
                (rules.layers == all_layers || (layers[i] & rules.layers) != 0) && size.nearest <= rules.max_distance &&
                size.farthest >= rules.min_distance && pixels >= rules.min_pixels &&
                (rules.exact ? views[v].frustum.intersects_exact(bounds[i]) : views[v].frustum.intersects(bounds[i]));
            ASSERT_EQ(explain(views[v].frustum, bounds[i], rules, layers[i]).reason == Reason::kept, kept);
            if (!kept) continue;
            expected[v].push_back(i);
            expected_levels[v][i] = static_cast<std::uint8_t>(
                std::ranges::count_if(rules.lod.thresholds, [&](float threshold) { return pixels < threshold; }));
        }
        ASSERT_GT(expected[v].size(), 20U);
    }

    std::vector<IndexList> lists(max_views);
    const auto check = [&](const std::string& path) {
        for (std::size_t v = 0; v < max_views; ++v) {
            EXPECT_EQ(sorted(lists[v]), expected[v]) << path << ", view " << v;
            EXPECT_TRUE(levels[v] == expected_levels[v]) << path << ", view " << v;
            std::ranges::fill(levels[v], 0);
        }
    };
    for_each_instruction_set([&](const std::string& set) {
        cull(views, bounds, lists, {.layers = layers});
        check(set + ", one pass");
        for (std::size_t v = 0; v < max_views; ++v) cull(views[v], bounds, lists[v], {.layers = layers});
        check(set + ", a pass each");
        scene.cull(views, lists);
        check(set + ", scene");
    });

    Indices array_masks(bounds.size());
    Indices scene_masks(bounds.size(), 7);
    Indices expected_masks(bounds.size());
    for (std::size_t v = 0; v < max_views; ++v)
        for (const std::uint32_t i : expected[v]) expected_masks[i] |= 1U << v;
    cull(views, bounds, ViewMasks{array_masks}, {.layers = layers});
    scene.cull(views, ViewMasks{scene_masks});
    EXPECT_EQ(array_masks, expected_masks);
    EXPECT_EQ(scene_masks, expected_masks);
}

TEST(Rules, HoldInEveryCombinationOnSpheres) { expect_rules_hold(random_spheres(6000, 100, 20, 1)); }
TEST(Rules, HoldInEveryCombinationOnBoxes) { expect_rules_hold(random_boxes(6000, 100, 12, 2)); }

TEST(Rules, KeepWhatJustMeetsThem) {
    for (int seed = 0; seed < 3000; ++seed) {
        Random random(seed);
        Rig rig = hard_rig(random);
        rig.view_scale = {1, 1, 1};
        const auto touch = TrueView(rig).touch(random);
        if (!touch) continue;
        const Sphere sphere = grazing_sphere(*touch, random);
        const Real distance = length(precise(sphere.center) - rig.eye);
        const Real pixels = 2 * sphere.radius * 1000 / std::abs(rig.top - rig.bottom) /
                            (rig.orthographic ? 1 : distance - sphere.radius);
        const View view = {rig.orthographic ? rig.frustum_from_two_matrices() : rig.frustum(),
                           {.min_distance = float_below(distance + sphere.radius),
                            .max_distance = float_above(std::max(distance - sphere.radius, Real{0})),
                            .viewport_height = 1000,
                            .min_pixels = float_below(pixels)}};
        const Scene scene = resting_scene(std::vector{sphere}, seed % 5 == 0 ? enough_for_a_tree : 1);
        ASSERT_EQ(scene.stats().resting, seed % 5 == 0 ? scene.size() : 0);
        IndexList list;
        const CullResult result = scene.cull(view, list);
        ASSERT_EQ(result.visible, scene.size()) << seed;
        ASSERT_EQ(result.status, Status::ok) << seed;
    }
}

TEST(Rules, KeepWhatIsTooSmallToSquare) {
    // It is 2e-24 pixels across, and so is a node of a scene that holds nothing else.
    const Frustum view = Rig{.eye = {0, 0, 50}}.frustum();
    EXPECT_EQ(fate(view, Sphere{{0, 0, 0}, 1e-25F}, {.viewport_height = 1000, .min_pixels = 1e-24F}), "kept");
    EXPECT_EQ(fate(view, Box{{0, 0, 0}, {2e-25F, 0, 0}}, {.viewport_height = 1000, .min_pixels = 1e-24F}), "kept");
    const Frustum frustum = Rig{.near_distance = 1e-26L, .far_distance = 1e-23L}.frustum();
    IndexList list;
    EXPECT_EQ(cull(View{frustum, {.min_distance = 1e-25F}}, std::array{Sphere{{0, 0, -1e-24F}, 0}}, list).visible, 1U);
}

TEST(Rules, MeasureSizeWithoutDistanceInAnOrthographicView) {
    const Frustum frustum = Rig{.left = -10, .right = 10, .bottom = -10, .top = 10, .orthographic = true}.frustum();
    const std::array<Sphere, 2> spheres = {{{{0, 0, -5}, 0.09F}, {{0, 0, -90}, 0.11F}}};
    IndexList list;
    cull(View{frustum, {.viewport_height = 1000, .min_pixels = 10}}, spheres, list);
    EXPECT_EQ(to_vector(list), Indices{1});
}

TEST(LevelOfDetail, DoesNotFlickerAtAThreshold) {
    const std::array thresholds = {100.0F, 20.0F};
    for (const std::uint8_t start : std::array<std::uint8_t, 3>{0, 2, 255}) {
        std::array level = {start};
        const View view = {Rig().frustum(), {.viewport_height = 1000, .lod = {thresholds, level}}};
        const auto level_at = [&](float distance) {
            IndexList list;
            cull(view, std::array{Sphere{{0, 0, -1 - distance}, 1}}, list);
            return level[0];
        };
        const int first = level_at(50);
        for (int frame = 0; frame < 100; ++frame) ASSERT_EQ(level_at(frame % 2 == 0 ? 49.5F : 50.5F), first);
        EXPECT_EQ(level_at(60), 2);
        EXPECT_EQ(level_at(40), 1);
        EXPECT_EQ(level_at(5), 0);
    }
}

// Calls check(a function that culls the spheres), for an array and for a tree.
template <class Check>
void for_arrays_and_scenes(const std::vector<Sphere>& spheres, Check check) {
    const Scene scene = resting_scene(spheres);
    ASSERT_EQ(scene.stats().moving, 0U);
    for_each_instruction_set([&](const std::string& set) {
        SCOPED_TRACE(set);
        check([&](Views views, const Output& output) { return cull(views, spheres, output); });
        check([&](Views views, const Output& output) { return scene.cull(views, output); });
    });
}

TEST(LevelOfDetail, IsTheFinestOfTheViewsThatShareItAndKeepTheObject) {
    const std::vector<Sphere> spheres = random_spheres(5000, 60, 8, 1);
    const std::array thresholds = {150.0F, 80.0F, 40.0F, 20.0F};
    std::vector<std::uint8_t> before(spheres.size());
    Random random(1);
    for (std::uint8_t& level : before) level = static_cast<std::uint8_t>(random.below(5));
    std::vector<std::uint8_t> levels = before;
    const Rules rules = {.viewport_height = 1000, .lod = {thresholds, levels, 0.2F}};
    std::array views = {View{Rig{.eye = {0, 0, 50}}.frustum(), rules},
                        View{Rig{.direction = {1, 0, -1}}.frustum(), rules},
                        View{Rig{.eye = {-50, 0, 0}, .direction = {1, 0, 0}}.frustum(), rules}};
    views[1].rules.max_distance = 40;
    views[2].rules.viewport_height = 2000;

    std::vector<std::uint8_t> expected = before;
    std::vector<int> keepers(spheres.size());
    for (const View& view : views) {
        std::ranges::copy(before, levels.begin());
        IndexList list;
        cull(view, spheres, list);
        for (const std::uint32_t i : list)
            expected[i] = keepers[i]++ == 0 ? levels[i] : std::min(expected[i], levels[i]);
    }
    for (const int count : {0, 1, 2, 3}) ASSERT_GT(std::ranges::count(keepers, count), 50);
    for_arrays_and_scenes(spheres, [&](auto cull_all) {
        std::array<IndexList, 3> lists;
        std::ranges::copy(before, levels.begin());
        cull_all(views, lists);
        EXPECT_TRUE(levels == expected);
        std::ranges::reverse(views);
    });
}

TEST(LevelOfDetail, HoldsStillForASpinningInstance) {
    std::vector<std::array<float, 16>> turns;
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        Mat4 turn = i == 0 ? Mat4() : Rig{.direction = random_direction(random)}.view();
        turn.rows[2][3] = -20;
        turns.push_back(turn.as<float>());
    }
    std::vector<float> thresholds;
    for (float pixels = 100; pixels > 20; --pixels) thresholds.push_back(pixels);
    std::vector<std::uint8_t> levels(turns.size());
    const View view = {camera_a.frustum(), {.viewport_height = 1080, .lod = {thresholds, levels, 0}}};
    for_each_instruction_set([&](const std::string& set) {
        for (const Bounds& cubes :
             {instances(Box{{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}}, turns),
              instances(CenteredBox{{}, {0.5F, 0.5F, 0.5F}}, turns), instances(Sphere{{}, 0.866F}, turns)}) {
            for (const std::size_t count : {1, 2}) {
                std::ranges::fill(levels, 0);
                std::vector<IndexList> lists(count);
                cull(std::vector(count, view), cubes, lists);
                // It is 48.9 pixels across, so smaller than those from 100 to 49.
                EXPECT_EQ(std::ranges::count(levels, 52), 200) << set;
            }
            IndexList list;
            EXPECT_EQ(cull(View{view.frustum, {.viewport_height = 1080, .min_pixels = 48}}, cubes, list).visible, 200U);
            EXPECT_EQ(cull(View{view.frustum, {.viewport_height = 1080, .min_pixels = 49}}, cubes, list).visible, 0U);
        }
    });
}

TEST(LevelOfDetail, TakesIdsWithAVersionInTheirHighBits) {
    Scene scene;
    scene.add(Sphere{{0, 0, -10}, 1}, (1 << 20) + 7);
    std::array<std::uint8_t, 8> levels = {};
    const std::array thresholds = {99.0F};
    IndexList list;
    const View view = {
        Rig().frustum(),
        {.viewport_height = 10, .lod = {.thresholds = thresholds, .levels = levels, .id_mask = 0xfffff}}};
    EXPECT_EQ(scene.cull(view, list).status, Status::ok);
    EXPECT_EQ(to_vector(list), Indices{(1 << 20) + 7});
    EXPECT_EQ(levels[7], 1);
}

TEST(LevelOfDetail, ReportsAnIdPastTheLevels) {
    Scene scene;
    scene.add(Sphere{{0, 0, -10}, 1}, 5);
    std::array<std::uint8_t, 5> levels = {};
    IndexList list;
    EXPECT_EQ(
        scene.cull(View{Rig().frustum(), {.viewport_height = 10, .lod = {std::array{99.0F}, levels}}}, list).status,
        Status::output_too_small);
    EXPECT_EQ(to_vector(list), Indices{5});
}

TEST(Explain, NamesTheCauseAndTheAmount) {
    const Frustum frustum = Rig().frustum();
    const auto expect = [](const Verdict& verdict, Reason reason, double amount) {
        EXPECT_STREQ(describe(verdict.reason), describe(reason));
        EXPECT_NEAR(verdict.amount, amount, 0.02);
    };
    const Sphere ahead = {{0, 0, -51}, 1};
    expect(explain(frustum, ahead), Reason::kept, 0);
    expect(explain(frustum, Box::empty()), Reason::empty, 0);
    expect(explain(frustum, ahead, {.layers = 1}, 2), Reason::layer, 0);
    expect(explain(frustum, ahead, {.max_distance = 40}), Reason::too_far, 10);
    expect(explain(frustum, ahead, {.min_distance = 60}), Reason::too_near, 8);
    expect(explain(frustum, ahead, {.viewport_height = 1000, .min_pixels = 25}), Reason::too_small, 5);
    expect(explain(frustum, Sphere{{103, 0, -104}, 4.5F}, {.exact = true}), Reason::off_corner, 0.5);
    expect(explain(frustum, Sphere{{0, 0, -110}, 1}), Reason::plane, 9);
    EXPECT_EQ(explain(frustum, Sphere{{0, 0, -110}, 1}).side, Side::far_plane);
    EXPECT_STREQ(describe(explain(frustum, Box{{-30, 0, -10}, {-20, 1, -9}}).side.value()), "left");
    EXPECT_FALSE(explain(frustum.widened(1), Sphere{{0, 0, -110}, 1}).side);
}

TEST(Tracker, ReportsWhatEnteredAndLeft) {
    Random random(1);
    CountingResource memory;
    VisibilityTracker tracker(&memory);
    std::set<std::uint32_t> before;
    for (int frame = 0; frame < 60; ++frame) {
        Indices visible(frame == 0 ? 2000 : random.below(2000));
        for (std::uint32_t& id : visible)
            id = static_cast<std::uint32_t>(random.below(3000)) * (frame % 20 < 10 ? 1 : 0x9e3779b1);
        if (frame % 3 == 0) std::ranges::sort(visible);
        tracker.update(visible);
        const std::set now(visible.begin(), visible.end());
        Indices entered;
        Indices left;
        std::ranges::set_difference(now, before, std::back_inserter(entered));
        std::ranges::set_difference(before, now, std::back_inserter(left));
        ASSERT_EQ(to_vector(tracker.entered()), entered);
        ASSERT_EQ(to_vector(tracker.left()), left);
        before = now;
    }
    EXPECT_EQ(memory.allocations, 4U);
}

TEST(Rules, ExactAgreesWithTheSingleTestOnManyLargeBoxes) {
    std::uint64_t seed = 0;
    for_each_instruction_set([&](const std::string& set) {
        for (int trial = 0; trial < 12; ++trial) {
            Random random(++seed);
            const Rig rig = trial % 2 == 0 ? ordinary_rig(random) : hard_rig(random);
            const Frustum volume =
                trial % 3 == 0 ? rig.frustum().shadow_casters(DirectionalLight{rounded(random_direction(random))})
                               : rig.frustum();
            std::vector<Box> boxes;
            Indices touching;
            for (int i = 0; i < 600; ++i) {
                const std::optional<Touch> touch = TrueView(rig).touch(random);
                if (!touch) continue;
                const Point away = (i % 2) * touch->scale * log_uniform(random, 1e-6, 1) * touch->outwards;
                if (i % 2 == 0) touching.push_back(static_cast<std::uint32_t>(boxes.size()));
                boxes.push_back(grazing_box({touch->point + away, touch->outwards, 30 * touch->scale}, random));
            }
            Indices expected;
            for (std::uint32_t i = 0; i < boxes.size(); ++i)
                if (volume.intersects_exact(boxes[i])) expected.push_back(i);
            IndexList list;
            cull(View{volume, {.exact = true}}, boxes, list);
            ASSERT_TRUE(std::ranges::includes(list, touching)) << set << ", seed " << seed;
            // A box that misses by no more than rounding may go either way.
            Indices differing;
            std::ranges::set_symmetric_difference(list, expected, std::back_inserter(differing));
            ASSERT_LE(differing.size(), 2U) << set << ", seed " << seed;
        }
    });
}

} // namespace
} // namespace frusta::test
