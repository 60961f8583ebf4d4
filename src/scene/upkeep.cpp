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
// than this share leave holes in the tree in each frame, upkeep would not pay, and it all but stops.
constexpr std::size_t restless_share = 200;
// An object that joins a cell is rewritten about so often before all is tidy again.
constexpr std::size_t work_of_new_object = 5;

void build(SceneState& scene, const ParallelFor& parallel, std::pmr::memory_resource* memory) {
    const std::size_t tasks = parallel ? std::min<std::size_t>(scene.size / 65536, 16) : 0;
    std::pmr::vector<RebuildScratch> scratches(memory);
    scratches.reserve(tasks);
    while (scratches.size() < tasks) scratches.emplace_back(memory).reserve(cell_size);
    scene.tree.build(scene.movers, tasks > 0 ? std::span(scratches) : std::span(&scene.tree.scratch(), 1), parallel);
}

// Puts at most `limit` of a block's movers in the tree, if they have come to rest, and returns the work done.
std::size_t settle_block(SceneState& scene, Movers& movers, std::size_t index, std::size_t limit) {
    const StillFor resting = {scene.frame, frames_to_rest};
    if (movers.count_still(index, resting) == 0) return 0;
    Block& block = movers.block(index);
    std::array<std::uint8_t, block_size> room;
    std::span<std::uint8_t> positions = movers.find_still(index, resting, room);
    positions = positions.last(std::min(positions.size(), limit));
    // If the tree refuses one, it waits its turn again.
    for (const std::uint8_t position : positions) block.notes.moved[position] = scene.frame;
    return positions.size() + scene.tree.take(movers, block, positions);
}

// New objects lie at the end of the movers. A tile of the world gets cells of its own at once, which costs a third of
// what growing and splitting other cells would. Returns how many were taken.
std::size_t take_arrivals(SceneState& scene, Movers& movers, std::size_t limit) {
    const StillFor is_new = {scene.frame, frames_to_rest - frames_for_new_to_rest};
    const std::size_t before = movers.size();
    std::size_t first = movers.block_count();
    while (first > 0 && before - (first - 1) * block_size <= limit &&
           movers.count_still(first - 1, is_new) >= movers.array().size_of_block(first - 1) / 4)
        --first;
    if (first < movers.block_count()) scene.tree.take_as_new_cells(movers, first, is_new);
    return before - movers.size();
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

void Scene::optimize(const ParallelFor& parallel, std::size_t budget) {
    if (state_ == nullptr) return;
    SceneState& scene = *state_;
    const bool wants_tree = scene.size > flat_limit;
    const bool has_shrunk = scene.tree.cells().size() > scene.size / Tree::least_cell_size + 4;
    if (scene.size <= budget && wants_tree && (scene.added >= scene.size / 4 || has_shrunk)) {
        build(scene, parallel, memory_);
        scene.added = scene.owed = 0;
    } else if (!wants_tree && has_shrunk) {
        scene.tree.unload_all(scene.movers, scene.resting_in(0));
    }
    const bool restless = scene.new_holes > static_cast<std::ptrdiff_t>((scene.size - scene.moving()) / restless_share);
    const std::size_t share = scene.size / share_of_objects / (restless ? 16 : 1) + 16;
    std::size_t arrived = 0;
    for (Movers& movers : scene.movers) {
        const std::size_t limit =
            std::min(std::max({share, 2 * scene.added, scene.owed / work_of_new_object, std::size_t{cell_size}}),
                     budget - arrived);
        if (wants_tree) arrived += take_arrivals(scene, movers, limit);
        movers.trees.end_frame();
        movers.order.end_frame(movers.size());
        if (movers.order.is_following()) movers.guess = {};
    }
    scene.owed = restless ? 0 : scene.owed + work_of_new_object * scene.added;
    scene.owed -= std::min(scene.owed, work_of_new_object * arrived);
    const std::size_t effort = std::min(std::max(share, scene.owed / 8), budget - arrived);
    scene.owed -= std::min(scene.owed, effort);
    scene.added = scene.new_holes = 0;
    ++scene.frame;

    const auto allowance = static_cast<std::ptrdiff_t>(effort);
    scene.credit = std::min(scene.credit + allowance, allowance);
    const auto spend = [&scene](auto step) {
        if (scene.credit > 0) scene.credit -= static_cast<std::ptrdiff_t>(step(static_cast<std::size_t>(scene.credit)));
    };
    const auto tidy = [&scene](std::size_t credit) {
        return scene.tree.tidy(credit, scene.movers, scene.resting_in(0));
    };
    // Cells that are filling fast are rebuilt as they split, so tidying mostly comes last, but never starves.
    if (scene.frame % 8 == 0) spend(tidy);
    for (std::size_t kind = 0; kind < 2 && wants_tree; ++kind)
        spend([&](std::size_t credit) { return settle(scene, scene.movers[kind], scene.cursors[kind], credit); });
    spend(tidy);
}

} // namespace frusta
