// Making room, and giving it back.
#include "frusta/scene.hpp"
#include "scene/state.hpp"

#include <utility>

namespace frusta {

using namespace detail;

void SceneState::reserve(std::size_t objects) {
    slots.reserve(objects);
    if (objects <= capacity) return;
    const std::size_t full_blocks = blocks_for(objects);
    const std::size_t wanted = full_blocks * block_size;
    // Each kind of mover and each cell may leave part of a block unused, and objects on their way need some more.
    pool.reserve(wanted <= flat_limit ? full_blocks + 1 : full_blocks + Tree::cells_for(wanted) + 4);
    for (Movers& kind : movers) kind.reserve(wanted);
    if (wanted > flat_limit) {
        tree.reserve(wanted);
        sort_scratch.reserve(wanted);
        for (Movers& kind : movers) kind.trees.reserve(wanted);
    }
    capacity = wanted;
}

void Scene::reserve(std::size_t objects) { state().reserve(std::min(objects, max_objects)); }

// It makes a second scene, so that a failed allocation changes nothing.
void Scene::shrink_to_fit() {
    if (state_ == nullptr) return;
    Scene smaller(memory_);
    SceneState& to = smaller.state();
    to.slots.copy_what_is_needed(state_->slots);
    to.reserve(size());
    if (state_->pool.has_layers()) to.pool.add_layers();
    const std::uint8_t at_rest = to.resting_in(0);
    for (const Movers& movers : state_->movers)
        for (std::uint32_t i = 0; i < movers.size(); ++i)
            to.movers_at(movers.home()).push(movers.read(movers.block(i / block_size), i % block_size), at_rest);
    RebuildScratch& scratch = state_->tree.scratch();
    for (const Cell& cell : state_->tree.cells())
        for (const Key& key : scratch.load(cell)) to.movers[cell.spheres ? 1 : 0].push(scratch.object(key), at_rest);
    to.size = to.added = size();
    smaller.optimize();
    std::swap(state_, smaller.state_);
}

} // namespace frusta
