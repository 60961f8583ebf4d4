// optimize(): builds the tree after a bulk load, and otherwise spends a fixed share of a frame on it.
#include "frusta/scene.hpp"
#include "scene/state.hpp"

#include <algorithm>

namespace frusta {

using namespace detail;

namespace {

// Rewriting an object that is not in the cache costs about as much as scanning 50, so this is under one flat scan.
constexpr std::size_t share_of_objects = 60;
// Placing an object in the tree, and taking it out again, cost as much as scanning it for some 200 frames. While more
// than this share leave the tree in each frame, upkeep would not pay, and it all but stops.
constexpr std::size_t restless_share = 200;

void build(SceneState& scene, const ParallelFor& parallel, std::pmr::memory_resource* memory) {
    const std::size_t tasks = parallel ? std::min<std::size_t>(scene.size / 65536, 16) : 0;
    std::pmr::vector<RebuildScratch> scratches(memory);
    scratches.reserve(tasks);
    while (scratches.size() < tasks) scratches.emplace_back(memory).reserve(cell_size);
    scene.tree.build(scene.movers, tasks > 0 ? std::span(scratches) : std::span(&scene.tree.scratch(), 1), parallel);
}

bool any_resting(const Block& block, std::uint32_t count, std::uint8_t frame) {
    std::uint8_t oldest = 0;
    for (std::uint32_t i = 0; i < count; ++i)
        oldest = std::max(oldest, static_cast<std::uint8_t>(frame - block.notes.moved[i]));
    return oldest >= frames_to_rest;
}

// Puts at most `limit` of a block's movers in the tree, if they have come to rest, and returns the work done.
std::size_t settle_block(SceneState& scene, Movers& movers, std::size_t index, std::size_t limit) {
    Block& block = movers.block(index);
    const std::uint32_t size = static_cast<std::uint32_t>(movers.array().size_of_block(index));
    if (!any_resting(block, size, scene.frame)) return 0;
    std::array<std::uint8_t, block_size> positions;
    std::size_t first = block_size;
    for (std::uint32_t i = size; i-- > 0 && block_size - first < limit;) {
        if (static_cast<std::uint8_t>(scene.frame - block.notes.moved[i]) < frames_to_rest) continue;
        block.notes.moved[i] = scene.frame; // if the tree refuses it, it waits its turn again
        positions[--first] = static_cast<std::uint8_t>(i);
    }
    return block_size - first + scene.tree.take(movers, block, std::span(positions).subspan(first));
}

// Goes round the movers from the newest, a part of them each frame.
std::size_t settle(SceneState& scene, Movers& movers, std::size_t& cursor, std::size_t budget) {
    std::size_t work = 0;
    for (std::size_t idle_looks = 1 + movers.block_count() / 16; idle_looks > 0 && movers.size() > 0; --cursor) {
        cursor = std::min(cursor, movers.block_count() - 1);
        const std::size_t done = settle_block(scene, movers, cursor, budget - work);
        work += done;
        if (work >= budget) break;
        idle_looks -= done == 0 ? 1 : 0;
    }
    return work;
}

} // namespace

void Scene::optimize(const ParallelFor& parallel) {
    if (state_ == nullptr) return;
    SceneState& scene = *state_;
    const bool wants_tree = scene.size > flat_limit;
    if (wants_tree && scene.added >= scene.size / 4) build(scene, parallel, memory_);
    const std::size_t resting = scene.size - scene.moving();
    const bool restless = scene.left_tree > resting / restless_share;
    scene.added = scene.left_tree = 0;
    ++scene.frame;

    const auto allowance = static_cast<std::ptrdiff_t>(scene.size / share_of_objects / (restless ? 16 : 1) + 16);
    scene.credit = std::min(scene.credit + allowance, allowance);
    const auto spend = [&scene](auto step) {
        if (scene.credit > 0) scene.credit -= static_cast<std::ptrdiff_t>(step(static_cast<std::size_t>(scene.credit)));
    };
    const auto tidy = [&scene](std::size_t budget) {
        return scene.tree.tidy(budget, scene.movers, scene.resting_in(0));
    };
    // Cells that are filling fast are rebuilt as they split, so tidying mostly comes last, but never starves.
    if (scene.frame % 8 == 0) spend(tidy);
    for (std::size_t kind = 0; kind < 2 && wants_tree; ++kind)
        spend([&](std::size_t budget) { return settle(scene, scene.movers[kind], scene.cursors[kind], budget); });
    spend(tidy);
}

} // namespace frusta
