// Queries and draw lists give in C what they give in C++.
#include "c/culling.hpp"
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

namespace frusta::test {
namespace {

struct CQueries : testing::Test {
    const std::vector<Box> boxes = random_boxes(3000, 50, 3, 1);
    frusta_bounds bounds = {};
    frusta_scene scene = {{c::Memory(c::heap)}};

    CQueries() {
        bounds.shape = FRUSTA_BOX;
        bounds.count = boxes.size();
        bounds.structs = boxes.data();
        add_all(scene.value, boxes);
        EXPECT_EQ(frusta_scene_optimize_within(&scene, nullptr, 1), FRUSTA_OK);
        EXPECT_EQ(scene.value.stats().resting, 0U);
        EXPECT_EQ(frusta_scene_shrink_to_fit(&scene), FRUSTA_OK);
        EXPECT_EQ(scene.value.stats().moving, 0U);
    }
};

TEST_F(CQueries, FindWhatTouches) {
    Indices memory(boxes.size());
    frusta_list list = {memory.data(), memory.size(), 0};
    const auto expect = [&](frusta_status status, const auto& shape) {
        EXPECT_EQ(status, FRUSTA_OK);
        IndexList expected;
        EXPECT_GT(overlapping(shape, boxes, expected).visible, 10U);
        EXPECT_TRUE(std::ranges::is_permutation(expected, std::span(memory).first(list.count)));
    };
    const frusta_sphere sphere = {{1, 2, 3}, 15};
    const frusta_box box = {{1, 2, 3}, {20, 30, 40}};
    expect(frusta_overlapping_sphere(&sphere, &bounds, 0, &list), std::bit_cast<Sphere>(sphere));
    expect(frusta_overlapping_box(&box, &bounds, 0, &list), std::bit_cast<Box>(box));
    expect(frusta_scene_overlapping_sphere(&scene, &sphere, 0, &list), std::bit_cast<Sphere>(sphere));
    expect(frusta_scene_overlapping_box(&scene, &box, 0, &list), std::bit_cast<Box>(box));

    const Indices layers(boxes.size(), 1);
    bounds.layers = layers.data();
    EXPECT_EQ(frusta_overlapping_box(&box, &bounds, 2, &list), FRUSTA_OK);
    EXPECT_EQ(list.count, 0U);
    EXPECT_EQ(frusta_scene_overlapping_box(&scene, nullptr, 0, &list), FRUSTA_BAD_ARGUMENT);
    EXPECT_EQ(list.count, boxes.size());
    EXPECT_EQ(frusta_overlapping_box(&box, nullptr, 0, &list), FRUSTA_BAD_ARGUMENT);
}

TEST_F(CQueries, CastRays) {
    const Vec3 target = boxes[5].max;
    frusta_ray ray = {{target.x, target.y, 99}, {0, 0, -1}, 0};
    frusta_hit hit = {};
    ASSERT_TRUE(frusta_scene_raycast(&hit, &scene, &ray, 0, nullptr, nullptr));
    EXPECT_EQ(hit.id, scene.value.raycast({{target.x, target.y, 99}, {0, 0, -1}}).value().id);
    std::uint32_t wanted = 5;
    const frusta_ray_test only_wanted = [](void* id, frusta_hit bound) {
        return bound.id == *static_cast<std::uint32_t*>(id) ? bound.distance : infinity;
    };
    ASSERT_TRUE(frusta_scene_raycast(&hit, &scene, &ray, 0, only_wanted, &wanted));
    EXPECT_EQ(hit.id, wanted);
    EXPECT_FLOAT_EQ(hit.distance, 99 - target.z);
    ray.max_distance = 1;
    EXPECT_FALSE(frusta_scene_raycast(&hit, &scene, &ray, 0, nullptr, nullptr));
    EXPECT_FALSE(frusta_scene_raycast(&hit, nullptr, &ray, 0, nullptr, nullptr));
    EXPECT_FALSE(frusta_scene_raycast(&hit, &scene, nullptr, 0, nullptr, nullptr));
}

TEST_F(CQueries, FillAndGroupDrawLists) {
    const frusta_frustum camera = to_c(Rig().frustum());
    std::array<frusta_frustum, 2> frusta;
    ASSERT_EQ(frusta_cube_casters(&frusta[0], &camera, {0, 0, -20}, 15), FRUSTA_OK);
    ASSERT_EQ(frusta_narrowed(&frusta[1], &camera, -1, 0, 0.5F, 0.75F), FRUSTA_OK);
    EXPECT_EQ(frusta_cube_faces(&frusta[0]), 0x3fU);
    const std::array views = {frusta_view{&frusta[0], nullptr}, frusta_view{&frusta[1], nullptr}};
    std::array<DrawList, 2> expected;
    cull(std::array{Rig().frustum().cube_casters({{0, 0, -20}, 15}), Rig().frustum().narrowed({-1, 0, 0.5F, 0.75F})},
         boxes, expected);
    Indices keys(boxes.size());
    for (std::uint32_t i = 0; i < keys.size(); ++i) keys[i] = i % 7;

    std::array<frusta_draw_list*, 2> lists = {};
    for (frusta_draw_list*& list : lists) ASSERT_EQ(frusta_draw_list_create(&list, nullptr), FRUSTA_OK);
    frusta_draws draws;
    for (const bool from_scene : {false, true}) {
        ASSERT_EQ(from_scene ? frusta_scene_cull_draw_lists(&scene, views.data(), 2, lists.data(), nullptr)
                             : frusta_cull_draw_lists(views.data(), 2, &bounds, lists.data(), nullptr),
                  FRUSTA_OK);
        for (std::size_t i = 0; i < 2; ++i) {
            ASSERT_EQ(frusta_draw_list_sort(lists[i], FRUSTA_NEAR_TO_FAR), FRUSTA_OK);
            ASSERT_EQ(frusta_draw_list_group(lists[i], keys.data(), keys.size(), 0, FRUSTA_FAR_TO_NEAR, 0), FRUSTA_OK);
            expected[i].group(keys, Order::far_to_near);
            ASSERT_EQ(frusta_draw_list_get(&draws, lists[i]), FRUSTA_OK);
            EXPECT_TRUE(std::ranges::equal(expected[i].ids(), std::span(draws.ids, draws.count)));
            EXPECT_TRUE(std::ranges::equal(expected[i].distances(), std::span(draws.distances, draws.count)));
            EXPECT_TRUE(std::ranges::equal(expected[i].faces(), std::span(draws.faces, draws.count)));
            ASSERT_EQ(draws.range_count, 7U);
            EXPECT_EQ(draws.ranges[6].first + draws.ranges[6].count, draws.count);
        }
    }

    const std::array twice = {lists[0], lists[0]};
    EXPECT_EQ(frusta_scene_cull_draw_lists(&scene, views.data(), 2, twice.data(), nullptr), FRUSTA_BAD_ARGUMENT);
    frusta_draw_list_get(&draws, lists[0]);
    EXPECT_EQ(draws.count, boxes.size());
    EXPECT_EQ(frusta_draw_list_group(lists[0], nullptr, 1, 0, FRUSTA_NEAR_TO_FAR, 0), FRUSTA_BAD_ARGUMENT);

    frusta_draw_list_destroy(lists[1]);
    frusta_allocator only_once = c::heap;
    bool used = false;
    only_once.context = &used;
    only_once.allocate = [](void* flag, std::size_t size, std::size_t alignment) {
        return std::exchange(*static_cast<bool*>(flag), true) ? nullptr : c::heap.allocate(nullptr, size, alignment);
    };
    ASSERT_EQ(frusta_draw_list_create(&lists[1], &only_once), FRUSTA_OK);
    EXPECT_EQ(frusta_draw_list_reserve(lists[1], 1), FRUSTA_OUT_OF_MEMORY);
    EXPECT_EQ(frusta_cull_draw_lists(views.data(), 2, &bounds, lists.data(), nullptr), FRUSTA_OUT_OF_MEMORY);
    frusta_draw_list_get(&draws, lists[0]);
    EXPECT_EQ(draws.count, 0U);
    for (frusta_draw_list* list : lists) frusta_draw_list_destroy(list);
}

} // namespace
} // namespace frusta::test
