// What a scene makes of the ways in which engines use it over many frames.
#include "scene/state.hpp"
#include "support/cameras.hpp"
#include "support/paths.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace frusta::test {
namespace {

const detail::SceneState& state_of(const Scene& scene) { return *detail::SceneState::of(scene); }

Indices touching(const Scene& scene, const Sphere& sphere) {
    IndexList list;
    scene.overlapping(sphere, list);
    return to_vector(list);
}

void expect_same(const Scene& scene, const std::vector<Box>& boxes) {
    ASSERT_STREQ(scene.validate(), nullptr);
    std::array<IndexList, 2> lists;
    scene.cull(Rig().frustum(), lists[0]);
    cull(Rig().frustum(), boxes, lists[1]);
    ASSERT_TRUE(sorted(lists[0]) == to_vector(lists[1]));
}

TEST(Movers, GetTreesFromSmallQueriesWhichChangeNoResultOrOrder) {
    std::vector<Box> boxes = random_boxes(40000, 100, 1, 1);
    Scene scene;
    const std::vector<Handle> handles = add_all(scene, boxes);
    const detail::MoverTrees& trees = state_of(scene).movers[0].trees;
    Random random(1);
    for (int frame = 0; frame < 6; ++frame) {
        // All drift, all jump, or a few do after the trees were fitted.
        for (Box& box : boxes) box.max.x += frame % 3 == 0 ? 0.1F : 0;
        if (frame % 3 == 1) boxes = random_boxes(boxes.size(), 100, 1, random.next());
        if (frame % 3 != 2) scene.move(handles, boxes);
        for (std::size_t i = 0; i < 100; ++i) scene.move(handles[i * 397], boxes[i * 397] = boxes[i]);
        EXPECT_EQ(trees.any_fitted(), frame % 3 == 2);

        std::array<Sphere, 60> spheres;
        for (Sphere& sphere : spheres) sphere = {boxes[random.below(200)].min, 8};
        std::array<Indices, spheres.size()> found;
        ParallelFor(Threads()).for_each(spheres.size(),
                                        [&](std::uint32_t i) { found[i] = touching(scene, spheres[i]); });
        for (std::size_t i = 0; i < spheres.size(); ++i) {
            IndexList expected;
            overlapping(spheres[i], boxes, expected);
            ASSERT_EQ(found[i], to_vector(expected));
            ASSERT_EQ(touching(scene, spheres[i]), found[i]);
        }
        EXPECT_TRUE(trees.find(0) != nullptr && trees.find(1) != nullptr);
        expect_same(scene, boxes);
    }
}

TEST(Movers, GetNoTreesFromLargeViews) {
    Scene scene;
    add_all(scene, random_boxes(40000, 100, 1, 1));
    IndexList list;
    for (int view = 0; view < 50; ++view) scene.cull(Rig().frustum(), list);
    EXPECT_FALSE(state_of(scene).movers[0].trees.any_fitted());
}

TEST(Movers, ComeToLieInAnySteadyOrderOfMoving) {
    const std::vector<Box> boxes = random_boxes(20000, 100, 1, 1);
    for (const bool one_at_a_time : {false, true}) {
        Scene scene;
        std::vector<Handle> handles = add_all(scene, boxes);
        std::vector<Box> places = boxes;
        scene.optimize();
        Random random(1);
        for (std::size_t i = 0; i < handles.size(); i += 10) scene.move(handles[i], places[i]);
        for (int order = 0; order < 2; ++order) {
            for (int frame = 0; frame < 80; ++frame) {
                for (std::size_t i = 0; i < handles.size() && one_at_a_time; ++i) scene.move(handles[i], places[i]);
                if (!one_at_a_time) scene.move(handles, places);
                scene.optimize();
            }
            expect_same(scene, boxes);
            IndexList stored;
            scene.cull(Frustum(), stored);
            EXPECT_TRUE(std::ranges::equal(stored, handles, {}, {}, &Handle::index));
            for (std::size_t i = handles.size(); i > 1; --i) {
                const std::size_t other = random.below(i);
                std::swap(handles[i - 1], handles[other]);
                std::swap(places[i - 1], places[other]);
            }
        }
    }
}

TEST(Scene, PutsTilesInItsTreeAsFastAsTheyStream) {
    constexpr std::size_t tile_size = 3000;
    constexpr std::size_t tiles = 50;
    CountingResource memory;
    Scene scene(&memory);
    scene.reserve(tiles * tile_size);
    const std::size_t allocations = memory.allocations;
    std::vector<Box> boxes(tiles * tile_size);
    std::vector<Handle> handles(boxes.size());
    for (std::size_t tile = 0; tile < 4 * tiles; ++tile) {
        std::size_t id = tile % tiles * tile_size;
        scene.remove(std::span(handles).subspan(id, tile_size));
        const std::size_t row = tile / 7;
        const Vec3 at = {20 * static_cast<float>(tile % 7) - 60, 0, 500 - 20 * static_cast<float>(row)};
        for (const auto& [low, high] : random_boxes(tile_size, 10, 1, tile)) {
            boxes[id] = {{low.x + at.x, low.y, low.z + at.z}, {high.x + at.x, high.y, high.z + at.z}};
            handles[id] = scene.add(boxes[id], static_cast<std::uint32_t>(id));
            ++id;
        }
        scene.optimize();
        ASSERT_LT(scene.stats().moving, 3 * tile_size) << tile;
    }
    expect_same(scene, boxes);
    EXPECT_EQ(memory.allocations, allocations);
}

TEST(Scene, SpreadsALargeArrivalOverFrames) {
    const std::vector<Box> boxes = random_boxes(200000, 100, 1, 1);
    for (const std::size_t before : {0, 140000}) {
        Scene scene;
        add_all(scene, {boxes.data(), boxes.data() + before});
        scene.optimize();
        while (scene.size() < boxes.size()) scene.add(boxes[scene.size()], static_cast<std::uint32_t>(scene.size()));
        for (int frame = 0; frame < 200; ++frame) {
            const std::size_t resting = scene.stats().resting;
            scene.optimize({}, 10000);
            ASSERT_LE(scene.stats().resting, resting + 10000);
        }
        EXPECT_EQ(scene.stats().moving, 0U);
        expect_same(scene, boxes);
    }
}

TEST(Scene, ShrinksWithItsObjectsAndGivesMemoryBack) {
    std::vector<Box> boxes = random_boxes(300000, 100, 1, 1);
    CountingResource memory;
    Scene scene(&memory);
    const std::vector<Handle> handles = add_all(scene, boxes);
    scene.optimize();
    for (std::size_t i = 1000; i < boxes.size(); ++i) {
        scene.remove(handles[i]);
        boxes[i] = Box::empty();
    }
    scene.optimize();
    EXPECT_EQ(state_of(scene).tree.cells().size(), 1U);

    const std::size_t held = memory.bytes;
    for (bool done = false; !done;) {
        memory.fail_at = memory.allocations + (memory.fail_at == SIZE_MAX ? 0 : memory.allocations % 97);
        try {
            scene.shrink_to_fit();
            done = true;
        } catch (const std::bad_alloc&) {
            ASSERT_EQ(memory.bytes, held);
        }
    }
    memory.fail_at = SIZE_MAX;
    EXPECT_LT(memory.bytes, held / 50);
    expect_same(scene, boxes);

    add_all(scene, boxes);
    for (std::size_t i = 0; i < handles.size(); ++i) ASSERT_EQ(scene.contains(handles[i]), i < 1000);
}

TEST(Scene, MakesListsInProportionToTheirResults) {
    const Scene scene = resting_scene(random_boxes(200000, 100, 1, 1));
    CountingResource memory;
    Random random(1);
    std::vector<Frustum> views;
    std::vector<IndexList> lists;
    for (std::size_t i = 0; i < max_views; ++i) {
        views.push_back(Rig{.eye = 70 * random_direction(random), .far_distance = random.uniform(10, 40)}.frustum());
        lists.emplace_back(&memory);
    }
    const std::size_t results = scene.cull(views, lists).visible;
    EXPECT_LT(memory.bytes, 5 * results * sizeof(std::uint32_t));
    for (std::size_t i = 0; i < max_views; ++i) {
        IndexList alone;
        EXPECT_EQ(scene.cull(views[i], alone).visible, scene.cull(views[i], BitMask{}).visible);
        EXPECT_EQ(to_vector(alone), to_vector(lists[i]));
        EXPECT_LE(alone.capacity(), 4 * alone.size() + 256);
    }
}

} // namespace
} // namespace frusta::test
