// optimize(): builds the tree after a bulk load, and otherwise spends a fixed share of a frame on it.
#include "frusta/scene.hpp"
#include "scene/state.hpp"

#include <algorithm>

namespace frusta {

using namespace detail;

namespace {

// Rewriting an object costs about as much as scanning 40, so this is a little over half of a flat scan.
constexpr std::size_t share_of_objects = 64;
// Placing one in the tree counts as rewriting this many.
constexpr std::size_t insertion_work = 2;

void build(SceneState& scene, const ParallelFor& parallel, std::pmr::memory_resource* memory) {
    const std::size_t tasks = parallel ? std::min<std::size_t>(scene.size / 65536, 16) : 0;
    std::pmr::vector<Workbench> workbenches(memory);
    workbenches.reserve(tasks);
    while (workbenches.size() < tasks) workbenches.emplace_back(memory).reserve(cell_size);
    scene.tree.build(scene.movers, tasks > 0 ? std::span(workbenches) : std::span(&scene.tree.workbench(), 1),
                     parallel);
}

bool is_resting(std::uint8_t moved, std::uint8_t frame) {
    return static_cast<std::uint8_t>(frame - moved) >= frames_to_rest;
}

bool any_resting(const Block& block, std::uint32_t count, std::uint8_t frame) {
    std::uint8_t oldest = 0;
    for (std::uint32_t i = 0; i < count; ++i)
        oldest = std::max(oldest, static_cast<std::uint8_t>(frame - block.notes.moved[i]));
    return oldest >= frames_to_rest;
}

// Goes round the movers, a part of them each frame, and puts those that have come to rest in the tree.
std::size_t settle(SceneState& scene, Movers& movers, std::size_t& cursor, std::size_t budget) {
    std::size_t work = 0;
    for (std::size_t looks = std::min(movers.block_count(), 1 + movers.block_count() / 16);
         looks > 0 && movers.size() > 0; --cursor) {
        if (cursor >= movers.block_count()) cursor = movers.block_count() - 1;
        Block& block = movers.block(cursor);
        const std::uint32_t count = movers.size_of_block(cursor);
        const std::size_t work_before = work;
        for (std::uint32_t i = any_resting(block, count, scene.frame) ? count : 0; i-- > 0;) {
            if (!is_resting(block.notes.moved[i], scene.frame)) continue;
            if (work >= budget) return work;
            const Object object = movers.read(block, i);
            if (fits_in_tree(object.values) && scene.tree.insert(object, movers.spheres(), work)) {
                movers.erase(block, i);
                work += insertion_work;
            } else {
                block.notes.moved[i] = scene.frame;
            }
        }
        if (work == work_before) --looks;
    }
    return work;
}

} // namespace

void Scene::optimize(const ParallelFor& parallel) {
    if (state_ == nullptr) return;
    SceneState& scene = *state_;
    const bool wants_tree = scene.size > flat_limit;
    if (wants_tree && scene.added >= scene.size / 4) build(scene, parallel, memory_);
    scene.added = 0;
    ++scene.frame;

    const auto allowance = static_cast<std::ptrdiff_t>(scene.size / share_of_objects + 16);
    scene.credit = std::min(scene.credit + allowance, allowance);
    for (std::size_t kind = 0; kind < 2 && wants_tree && scene.credit > 0; ++kind) {
        // Part of the credit is always left for the cells that this makes untidy.
        const auto budget = static_cast<std::size_t>(scene.credit - scene.credit / 4);
        scene.credit -= static_cast<std::ptrdiff_t>(settle(scene, scene.movers[kind], scene.cursors[kind], budget));
    }
    if (scene.credit > 0)
        scene.credit -= static_cast<std::ptrdiff_t>(
            scene.tree.tidy(static_cast<std::size_t>(scene.credit), scene.movers, scene.resting_in(0)));
}

} // namespace frusta
