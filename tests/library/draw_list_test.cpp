// Draw lists, and the faces of a lamp's cube map in them.
#include "support/cameras.hpp"
#include "support/paths.hpp"
#include "support/queries.hpp"

#include <gtest/gtest.h>

#include <tuple>

namespace frusta::test {
namespace {

struct Draw {
    std::uint32_t id;
    float distance;
    std::uint8_t level, faces;

    friend bool operator==(const Draw&, const Draw&) = default;
};

std::vector<Draw> draws_of(const DrawList& list) {
    std::vector<Draw> draws(list.size());
    for (std::size_t i = 0; i < draws.size(); ++i)
        draws[i] = {list.ids()[i], list.distances()[i], list.levels()[i], list.faces()[i]};
    return draws;
}

std::vector<Draw> by_id(const DrawList& list) {
    std::vector<Draw> draws = draws_of(list);
    std::ranges::sort(draws, {}, &Draw::id);
    return draws;
}

constexpr std::array thresholds = {60.0F, 30.0F, 15.0F};

template <class Bound>
void expect_columns(const std::vector<Bound>& bounds) {
    const Rig rig = {.eye = {3, 2, 60}, .far_distance = 500};
    std::vector<std::uint8_t> levels(bounds.size());
    const View with_levels = {rig.frustum(),
                              {.viewport_height = 1000, .min_pixels = 8, .lod = {thresholds, levels, 0}}};
    IndexList plain;
    cull(with_levels, bounds, plain);

    std::array views = {with_levels, View{rig.frustum()}};
    views[0].rules.lod.levels = {};
    std::array<DrawList, 2> lists;
    ASSERT_EQ(cull(views, bounds, lists).status, Status::ok);
    const std::vector<Draw> draws = draws_of(lists[0]);
    ASSERT_TRUE(std::ranges::equal(lists[0].ids(), plain));
    for (const Draw& draw : draws) {
        const Real distance = std::max<Real>(gap(Sphere{rounded(rig.eye), 0}, bounds[draw.id]), 0);
        ASSERT_NEAR(draw.distance, static_cast<double>(distance), 0.01);
        ASSERT_EQ(std::tuple(draw.level, draw.faces), std::tuple(levels[draw.id], 0));
    }
    ASSERT_GT(lists[1].size(), draws.size());
    ASSERT_EQ(std::ranges::max(lists[1].levels()), 0);

    Scene scene = resting_scene(std::vector(bounds.begin(), bounds.end() - 5000));
    while (scene.size() < bounds.size()) scene.add(bounds[scene.size()], static_cast<std::uint32_t>(scene.size()));
    const Threads threads;
    for (const ParallelFor& parallel : {ParallelFor(), ParallelFor(threads)}) {
        std::array<DrawList, 2> fresh;
        cull(views[0], bounds, fresh[0], {.parallel = parallel});
        scene.cull(views[0], fresh[1], parallel);
        ASSERT_TRUE(draws_of(fresh[0]) == draws);
        ASSERT_TRUE(by_id(fresh[1]) == draws);
    }
}

TEST(DrawList, HasEachResultsDistanceAndLevel) {
    for_each_instruction_set([](const std::string& set) {
        SCOPED_TRACE(set);
        expect_columns(random_boxes(6000, 100, 3, 1));
        expect_columns(random_spheres(6000, 100, 3, 1));
    });
    expect_columns(random_boxes(140000, 100, 3, 1));
}

TEST(DrawList, KeepsTheHysteresisOfItsLevels) {
    const std::array spheres = {Sphere{{0, 0, -100}, 2.9F}};
    for (const std::uint8_t before : {std::uint8_t{1}, std::uint8_t{2}}) {
        std::array levels = {before};
        DrawList list;
        cull(View{camera_a.frustum(), {.viewport_height = 1000, .lod = {thresholds, levels}}}, spheres, list);
        EXPECT_EQ(list.levels()[0], before);
    }
}

TEST(DrawList, GroupsAsAStableSortDoes) {
    Random random(1);
    DrawList list;
    for (const std::size_t count : {1, 2, 40, 700, 5000, 60000}) {
        std::vector<Box> boxes = random_boxes(count, 100, 3, count);
        for (std::size_t i = 0; i < count / 4; ++i) boxes[random.below(count)] = boxes[random.below(count)];
        const Frustum camera = Rig{.eye = {0, 0, count < 700 ? 300.0 : 90.0}, .far_distance = 500}.frustum();
        for (const std::uint32_t key_bits : {0U, 0x7U, 0xfffU, 0x30001U, 0x10000ff0U, 0xffffffffU}) {
            Indices keys(count);
            for (std::uint32_t& key : keys) key = static_cast<std::uint32_t>(random.next()) & key_bits;
            const Order order = random.below(2) == 0 ? Order::near_to_far : Order::far_to_near;
            const auto depth = [order](const Draw& draw) {
                return order == Order::near_to_far ? draw.distance : -draw.distance;
            };
            cull(View{camera, {.viewport_height = 1000, .lod = {thresholds}}}, boxes, list);
            EXPECT_TRUE(list.ranges().empty());
            std::vector<Draw> expected = draws_of(list);
            if (random.below(2) == 0) {
                list.sort(order);
                std::ranges::stable_sort(expected, {}, depth);
                ASSERT_TRUE(draws_of(list) == expected) << count;
            }

            ASSERT_EQ(list.group(keys, order), Status::ok);
            std::ranges::stable_sort(
                expected, {}, [&](const Draw& draw) { return std::tuple(keys[draw.id], draw.level, depth(draw)); });
            ASSERT_TRUE(draws_of(list) == expected) << count << " with keys of " << key_bits;
            const auto group_at = [&](std::size_t i) {
                return std::pair<std::uint32_t, std::uint32_t>(keys[expected[i].id], expected[i].level);
            };
            std::size_t next = 0;
            for (const DrawRange& range : list.ranges()) {
                ASSERT_EQ(range.first, next);
                ASSERT_TRUE(next == 0 || group_at(next - 1) < group_at(next));
                next += range.count;
                ASSERT_EQ(group_at(range.first), std::pair(range.key, range.level));
                ASSERT_EQ(group_at(next - 1), group_at(range.first));
            }
            ASSERT_EQ(next, list.size());
        }
    }
}

TEST(DrawList, TellsOfMistakesAndLosesNothing) {
    Scene scene;
    scene.add(Sphere{{0, 0, -10}, 1}, (1 << 20) + 1);
    scene.add(Sphere{{NAN, 0, 0}, 1}, 0);
    DrawList list;
    EXPECT_EQ(scene.cull(Frustum::from_planes(std::array{Plane{{0, 0, -1}, 0}}), list).status, Status::no_eye);
    EXPECT_EQ(by_id(list), (std::vector{Draw{0, 0, 0, 0}, Draw{(1 << 20) + 1, 0, 0, 0}}));

    scene.cull(camera_a.frustum(), list);
    EXPECT_EQ(by_id(list)[0].distance, 0);
    const Indices keys = {5, 4};
    EXPECT_EQ(list.group(keys), Status::length_mismatch);
    EXPECT_EQ(list.ranges()[1].key, 0xffffffff);
    EXPECT_EQ(list.group(keys, Order::near_to_far, 0xfffff), Status::ok);
    EXPECT_EQ(list.ranges()[0].key, 4U);

    const std::array two_views = {camera_a.frustum(), camera_a.frustum()};
    EXPECT_EQ(cull(two_views, std::vector(3, Sphere{{0, 0, 10}, 1}), list).status, Status::length_mismatch);
    EXPECT_EQ(list.size(), 3U);
}

TEST(DrawList, AllocatesOnlyToGrow) {
    const std::vector<Box> boxes = random_boxes(20000, 100, 3, 1);
    const Scene scene = resting_scene(boxes);
    const Indices keys(boxes.size(), 3);
    CountingResource memory;
    {
        DrawList list(&memory);
        list.reserve(scene.cull(Rig().frustum(), BitMask{}).visible);
        scene.cull(Rig().frustum(), list);
        list.group(keys);
        cull(Rig().frustum(), boxes, list);
        EXPECT_EQ(memory.allocations, 1U);
        EXPECT_LT(memory.bytes, 64 * list.size());

        const std::vector<Draw> before = draws_of(list);
        DrawList other = std::move(list);
        other.reserve(boxes.size());
        EXPECT_TRUE(draws_of(other) == before);
    }
    EXPECT_EQ(memory.bytes, 0U);
}

// A bit for each face that a direction from the lamp lies in.
std::uint32_t faces_towards(Point direction) {
    const std::array along = {direction.x, -direction.x, direction.y, -direction.y, direction.z, -direction.z};
    std::uint32_t faces = 0;
    for (std::size_t face = 0; face < 6; ++face) faces |= (along[face] == std::ranges::max(along) ? 1U : 0) << face;
    return faces;
}

TEST(CubeCasters, HaveTheFaceOfEveryShadowInView) {
    std::uint64_t seed = 0;
    for_each_instruction_set([&](const std::string& set) {
        for (int trial = 0; trial < 120; ++trial) {
            Random random(++seed);
            const Rig rig = trial % 2 == 0 ? ordinary_rig(random) : hard_rig(random);
            const std::optional<Touch> touch = TrueView(rig).touch(random);
            if (!touch) continue;
            const Point away = trial % 3 == 0 ? unit({1, -1, random.uniform(-1, 1)}) : random_direction(random);
            const Vec3 lamp = rounded(touch->point + touch->scale * log_uniform(random, 0.01, 10) * away);
            const Point to_lit = touch->point - precise(lamp);
            const Frustum casters =
                rig.frustum().cube_casters({lamp, trial % 5 == 0 ? infinity : float_above(length(to_lit))});
            const Touch on_the_way = {precise(lamp) + random.uniform(0, 1) * to_lit, random_direction(random),
                                      touch->scale};
            std::array<DrawList, 2> lists;
            cull(casters, std::array{grazing_box(on_the_way, random)}, lists[0]);
            cull(casters, std::array{grazing_sphere(on_the_way, random)}, lists[1]);
            for (const DrawList& list : lists) {
                ASSERT_EQ(list.size(), 1U) << set << ", seed " << seed;
                ASSERT_EQ(faces_towards(to_lit) & ~(list.faces()[0] & casters.cube_faces()), 0U)
                    << set << ", seed " << seed;
            }
        }
    });
}

TEST(CubeCasters, AreThoseOfSixViews) {
    const std::vector<Box> boxes = random_boxes(20000, 60, 2, 1);
    const Scene scene = resting_scene(boxes);
    const PointLight lamp = {{0, 0, -45}, 20};
    const Frustum casters = camera_a.frustum().cube_casters(lamp);
    DrawList list;
    scene.cull(casters, list);
    std::vector<std::uint8_t> faces(boxes.size());
    const std::array<Point, 6> directions = {{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    for (std::size_t face = 0; face < 6; ++face) {
        const Frustum view = Rig{.eye = precise(lamp.position),
                                 .direction = directions[face],
                                 .up = directions[(face + 2) % 6],
                                 .near_distance = 1e-3}
                                 .frustum_from_two_matrices();
        for (std::size_t i = 0; i < boxes.size(); ++i)
            if (casters.intersects(boxes[i]) && view.intersects_exact(boxes[i]))
                faces[i] |= static_cast<std::uint8_t>(1 << face);
    }
    EXPECT_EQ(list.size() + static_cast<std::size_t>(std::ranges::count(faces, 0)), boxes.size());
    for (const Draw& draw : draws_of(list)) ASSERT_EQ(draw.faces, faces[draw.id]) << draw.id;
}

TEST(CubeCasters, LeaveOutTheFacesThatShadowNothingInView) {
    const Frustum camera = Rig{.left = -0.5, .right = 0.5, .bottom = -0.5, .top = 0.5}.frustum();
    EXPECT_EQ(camera.cube_casters({{0, 0, -50}, 10}).cube_faces(), 0x3fU);
    EXPECT_EQ(camera.cube_casters({{0, 0, 5}, 50}).cube_faces(), 0x20U);
    EXPECT_EQ(camera.cube_casters({{0, 0, 50}, 10}).cube_faces(), 0U);
    EXPECT_EQ(camera.cube_casters({{35, 0, -50}, 10}).cube_faces(), 0x22U);
    EXPECT_EQ(camera.cube_casters({{NAN, 0, 0}, 10}).cube_faces(), 0x3fU);
    EXPECT_EQ(Frustum().cube_casters({{}, 10}).cube_faces(), 0x3fU);
    EXPECT_EQ(camera.cube_faces(), 0U);
}

TEST(CubeCasters, FollowTheirOrigin) {
    const Frustum casters = camera_a.frustum().cube_casters({{0, 0, -50}, 10}).relative_to({20, 0, -50});
    DrawList list;
    cull(casters, std::array{Sphere{{-15, 0, 0}, 1}}, list);
    EXPECT_EQ(draws_of(list).at(0).faces, 1);
}

} // namespace
} // namespace frusta::test
