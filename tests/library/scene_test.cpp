#include "scene/slots.hpp"
#include "support/cameras.hpp"
#include "support/paths.hpp"
#include "support/scene_model.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace frusta::test {
namespace {

constexpr Box in_view = {{-1, -1, -11}, {1, 1, -9}};
constexpr Box behind = {{-1, -1, 9}, {1, 1, 11}};

Indices seen(const Scene& scene, const Frustum& frustum = Rig().frustum()) {
    IndexList list;
    scene.cull(frustum, list);
    return sorted(list);
}

Indices seen(const std::vector<Box>& boxes, const Frustum& frustum = Rig().frustum()) {
    IndexList list;
    cull(frustum, boxes, list);
    return to_vector(list);
}

TEST(Scene, IsRightWithoutOptimize) {
    Scene scene;
    EXPECT_EQ(seen(scene), Indices{});
    const Handle handle = scene.add(behind, 0xffffffff);
    scene.add(Sphere{{0, 0, -5}, 1}, 0xffffffff);
    EXPECT_EQ(seen(scene).size(), 1U);
    EXPECT_TRUE(scene.move(handle, in_view));
    EXPECT_EQ(seen(scene), (Indices{0xffffffff, 0xffffffff}));
}

TEST(Scene, RefusesStaleHandles) {
    Scene scene;
    EXPECT_FALSE(scene.move(Handle(), in_view));
    const Handle first = scene.add(behind, 1);
    EXPECT_TRUE(scene.remove(first));
    const Handle second = scene.add(in_view, 2);
    for (const Handle stale : {first, Handle(), Handle{99999, second.generation}}) {
        EXPECT_FALSE(scene.move(stale, behind));
        EXPECT_FALSE(scene.remove(stale));
        EXPECT_FALSE(scene.set_layers(stale, 0));
        EXPECT_FALSE(scene.box(stale));
    }
    EXPECT_EQ(seen(scene), Indices{2});

    EXPECT_EQ(scene.move(std::array{second}, std::array{behind, behind}).status, Status::length_mismatch);
    EXPECT_EQ(seen(scene), Indices{2});
    const EditResult result = scene.move(std::array{first, second}, std::array{in_view, behind});
    EXPECT_EQ(result.status, Status::stale_handle);
    EXPECT_EQ(result.stale, 1U);
    EXPECT_EQ(seen(scene), Indices{});

    Scene other = std::move(scene);
    EXPECT_TRUE(other.contains(second));
    other.clear();
    other.add(in_view, 3);
    EXPECT_FALSE(other.contains(second));
}

TEST(Scene, RefusesHandlesThatItNeverIssuedInEveryCall) {
    for (const std::size_t count : {std::size_t{20}, enough_for_a_tree}) {
        Scene scene;
        const std::vector<Handle> handles = add_all(scene, std::vector(count, in_view));
        scene.optimize();
        EXPECT_EQ(scene.stats().resting, count == 20 ? 0 : count);
        std::vector<Handle> forged;
        for (const std::uint32_t index : {0U, 1U, 19U, 20U, 5000U})
            for (const std::uint32_t generation : {0U, 1U, 5U, 6U, 7U, 8U, 0xffffU, 0x10004U, 0xffffffffU})
                forged.push_back({index, generation});
        for (const Handle handle : forged) {
            // Moves remember where the next object lies, also past the last one.
            for (const std::size_t before : {0, 18, 19}) {
                scene.move(handles[before], in_view);
                EXPECT_FALSE(scene.move(handle, behind) || scene.move(handle, Sphere{}));
            }
            EXPECT_FALSE(scene.contains(handle) || scene.remove(handle) || scene.set_layers(handle, 0) ||
                         scene.box(handle));
            std::vector<Handle> batch(handles.begin(), handles.begin() + 20);
            batch.push_back(handle);
            EXPECT_EQ(scene.move(batch, std::vector(batch.size(), in_view)).stale, 1U);
        }
        EXPECT_EQ(scene.move(forged, std::vector(forged.size(), behind)).stale, forged.size());
        EXPECT_EQ(seen(scene).size(), count);
        EXPECT_STREQ(scene.validate(), nullptr);
    }
}

TEST(Scene, RetiresASlotBeforeItsGenerationWraps) {
    detail::SlotTable slots(std::pmr::get_default_resource());
    slots.reserve(2);
    const Handle first = slots.take();
    slots[first.index].tag = 0xfffffff0;
    Indices used;
    for (int i = 0; i < 6; ++i) {
        slots.release(used.empty() ? first.index : used.back());
        if (i == 4) slots.release_all();
        used.push_back(slots.take().index);
        slots[used.back()].set(detail::Home::tree, 0);
        EXPECT_EQ(slots.find(first), nullptr);
        EXPECT_EQ(slots.find(Handle()), nullptr);
    }
    EXPECT_EQ(used, (Indices{0, 0, 0, 1, 1, 1}));
}

TEST(Scene, MatchesAFlatModelThroughRandomEdits) {
    std::uint64_t seed = 0;
    for_each_instruction_set([&](const std::string& set) {
        for (const std::size_t size : {30, 600, 9000}) {
            Random random(++seed);
            SceneModel model(size);
            if (seed % 2 == 0) model.reserve();
            for (int step = 0; step < 250; ++step)
                ASSERT_EQ(model.step(random), "") << set << ", seed " << seed << ", step " << step;
        }
    });
}

TEST(Scene, TakesDegenerateWorldsAtOnceOrBitByBit) {
    const auto world = [](std::size_t count, auto box_at) {
        std::vector<Box> boxes;
        for (std::size_t i = 0; i < count; ++i) boxes.push_back(box_at(static_cast<float>(i)));
        return boxes;
    };
    const std::array worlds = {world(200000, [](float) { return in_view; }),
                               world(200000,
                                     [](float i) {
                                         return Box{{i / 1000 - 99, 0, -50}, {i / 1000 - 98, 1, -49}};
                                     }),
                               world(200000, [](float i) {
                                   const float size = std::exp2(std::fmod(i, 260.0F) - 130);
                                   return Box{{size, 0, -2 * size}, {2 * size, size, -size}};
                               })};
    for (const auto& boxes : worlds) {
        for (const std::size_t frame_length : {boxes.size(), std::size_t{200}}) {
            Scene scene;
            for (const Box& box : boxes) {
                scene.add(box, static_cast<std::uint32_t>(scene.size()));
                if (scene.size() % frame_length == 0) scene.optimize();
            }
            EXPECT_TRUE(seen(scene) == seen(boxes));
            EXPECT_STREQ(scene.validate(), nullptr);
            EXPECT_GT(scene.stats().resting, boxes.size() * 9 / 10);
        }
    }
}

TEST(Scene, FindsOutWhatMovesAndWhatRestsWithoutAllocating) {
    const std::vector<Box> boxes = random_boxes(300000, 100, 1, 1);
    CountingResource memory;
    Scene scene(&memory);
    scene.reserve(boxes.size());
    const std::size_t allocations = memory.allocations;
    const std::vector<Handle> handles = add_all(scene, boxes);
    scene.optimize();
    EXPECT_EQ(scene.stats().resting, boxes.size());

    EXPECT_TRUE(scene.move(handles, boxes));
    for (int frame = 0; frame < 10; ++frame) scene.optimize();
    EXPECT_EQ(scene.stats().moving, boxes.size());
    EXPECT_TRUE(seen(scene) == seen(boxes));

    // Once all have settled, upkeep has nothing left to reorder.
    IndexList settled;
    IndexList later;
    for (int frame = 0; frame < 1000; ++frame) scene.optimize();
    scene.cull(Frustum(), settled);
    for (int frame = 0; frame < 100; ++frame) scene.optimize();
    scene.cull(Frustum(), later);
    EXPECT_EQ(scene.stats().resting, boxes.size());
    EXPECT_TRUE(to_vector(settled) == to_vector(later));
    EXPECT_TRUE(seen(scene) == seen(boxes));
    EXPECT_EQ(memory.allocations, allocations);
    EXPECT_LE(memory.peak_bytes, 55 * boxes.size() + (1 << 20));
}

TEST(Scene, FillsABufferOfAnySizeAndNoMore) {
    Scene scene;
    for (const Box& box : random_boxes(3000, 20, 1, 1)) scene.add(box, static_cast<std::uint32_t>(scene.size()));
    scene.optimize();
    for (const Box& box : random_boxes(300, 20, 1, 2)) scene.add(box, static_cast<std::uint32_t>(scene.size()));
    ASSERT_EQ(scene.stats().resting, 3000U);
    const Frustum frustum = Rig{.eye = {0, 0, 30}}.frustum();
    IndexList all;
    scene.cull(frustum, all);
    for (std::size_t room = all.size() % 7; room < all.size() + 30; room += 7) {
        Indices memory(room + 16, 77777);
        IndexBuffer buffer = {std::span(memory).first(room)};
        const CullResult result = scene.cull(frustum, buffer);
        ASSERT_EQ(result.status, room < all.size() ? Status::output_too_small : Status::ok);
        ASSERT_EQ(result.visible, all.size());
        ASSERT_EQ(buffer.count, std::min(room, all.size()));
        ASSERT_TRUE(std::equal(all.begin(), all.begin() + buffer.count, memory.begin()));
        ASSERT_EQ(std::count(memory.end() - 16, memory.end(), 77777), 16);
    }
}

TEST(Scene, IsUnchangedWhenAnyAllocationFails) {
    const std::vector<Box> boxes = random_boxes(1500, 100, 5, 1);
    for (std::size_t failing = 0;; ++failing) {
        CountingResource memory;
        memory.fail_at = failing;
        {
            Scene scene(&memory);
            std::vector<Box> added;
            while (added.size() < boxes.size()) {
                const auto id = static_cast<std::uint32_t>(added.size());
                const std::size_t batch = id == 600 ? 700 : 1;
                Indices ids(batch);
                std::iota(ids.begin(), ids.end(), id);
                std::vector<Handle> handles(batch);
                try {
                    if (batch == 1) scene.add(boxes[id], id, id == 500 ? 1 : all_layers);
                    if (batch > 1) scene.add(std::span(boxes).subspan(id, batch), ids, handles);
                    added.insert(added.end(), &boxes[id], &boxes[id] + batch);
                } catch (const std::bad_alloc&) {
                    ASSERT_EQ(scene.size(), added.size());
                    ASSERT_EQ(seen(scene), seen(added));
                }
                if (id % 100 == 0) scene.optimize();
            }
            ASSERT_EQ(seen(scene), seen(boxes));
            ASSERT_STREQ(scene.validate(), nullptr);
            ASSERT_GT(scene.stats().resting, 0U);
        }
        ASSERT_EQ(memory.bytes, 0U);
        if (memory.allocations <= failing) break;
    }
}

TEST(Scene, GivesTheSameOrderOnAnyNumberOfThreads) {
    const std::vector<Box> boxes = random_boxes(280000, 100, 1, 1);
    int parallel_calls = 0;
    auto threads = [&](std::uint32_t count, Task task) {
        ++parallel_calls;
        Threads()(count, task);
    };
    std::array<Scene, 2> scenes;
    std::array<IndexList, 2> lists;
    for (std::size_t i = 0; i < 2; ++i) {
        const ParallelFor parallel = i == 0 ? ParallelFor() : ParallelFor(threads);
        const std::vector<Handle> handles = add_all(scenes[i], boxes);
        scenes[i].optimize(parallel);
        scenes[i].move(std::span(handles).first(100000), std::span(boxes).last(100000));
        scenes[i].cull(Rig().frustum(), lists[i], parallel);
    }
    // A new list is too short, so the cull runs twice.
    EXPECT_EQ(parallel_calls, 3);
    EXPECT_TRUE(to_vector(lists[0]) == to_vector(lists[1]));
    EXPECT_STREQ(scenes[1].validate(), nullptr);

    std::array<IndexList, 6> at_once;
    ParallelFor(Threads()).for_each(6, [&](std::uint32_t i) { scenes[0].cull(Rig().frustum(), at_once[i]); });
    for (const IndexList& list : at_once) EXPECT_TRUE(to_vector(list) == to_vector(lists[0]));
}

} // namespace
} // namespace frusta::test
