// Moving. A first move takes an object out of the tree; later ones only overwrite its bound.
#include "frusta/scene.hpp"
#include "kernels/kernels.hpp"
#include "kernels/scatter.hpp"
#include "scene/state.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

// For an object that is in the tree, or is of the other kind.
template <class Bound>
HWY_NOINLINE bool start_moving(SceneState& scene, Handle handle, const Bound& bound) {
    const Slot* slot = scene.slots.find(handle);
    if (slot == nullptr) return false;
    Movers& movers = scene.movers_with_room(moving_home<Bound>);
    Object object = {Object::floats_of(bound), 0, handle.index, all_layers};
    const Block& block = scene.pool.block_at(slot->place);
    object.id = block.ids[slot->place % block_size];
    if (scene.pool.has_layers()) object.layers = block.layers[slot->place % block_size];
    scene.erase(*slot);
    movers.push(object, scene.frame);
    return true;
}

template <class Bound>
bool is_mover(const SceneState& scene, Handle handle) {
    const Slot* slot = scene.slots.find(handle);
    return slot != nullptr && slot->home() == moving_home<Bound>;
}

template <class Bound>
float* values_at(Block& block, std::size_t position) {
    return block.values.data() + position * floats_in(is_sphere<Bound>);
}

template <class Bound>
void write(Block& block, std::uint32_t position, const Bound& bound, std::uint8_t frame) {
    std::memcpy(values_at<Bound>(block, position), &bound, sizeof bound);
    block.notes.moved[position] = frame;
}

template <class Bound>
bool move(SceneState* scene, Handle handle, const Bound& bound) {
    if (scene == nullptr) return false;
    // Objects mostly move in the same order each frame, which spares a cache miss on the slot and a chain of loads.
    Movers& movers = scene->movers_at(moving_home<Bound>);
    Movers::Guess at = movers.guess;
    if (at.position == block_size || !Movers::have_handles(*at.block, at.position, {&handle, 1})) [[unlikely]] {
        if (!is_mover<Bound>(*scene, handle)) return start_moving(*scene, handle, bound);
        const Place place = scene->slots[handle.index].place;
        at = {&scene->pool.block_at(place), place % block_size};
    }
    movers.guess = {at.block, at.position + 1};
    write(*at.block, at.position, bound, scene->frame);
    return true;
}

// A batch is checked and written a run at a time. A very short one is quicker as single moves.
constexpr std::size_t least_batch = 12;

template <class Bound>
void write_consecutive(Block& block, std::uint32_t first, std::span<const Bound> bounds, std::uint8_t frame,
                       bool past_cache) {
    if (past_cache && bounds.size() == run_size) {
        kernels().stream(bounds.data(), run_size * floats_in(is_sphere<Bound>), values_at<Bound>(block, first));
    } else {
        // GCC would turn memcpy into a slow string instruction.
        std::memmove(values_at<Bound>(block, first), bounds.data(), bounds.size_bytes());
    }
    std::fill_n(&block.notes.moved[first], bounds.size(), frame);
}

// Looks up all the handles before it writes any bound, so that the cache misses overlap.
template <class Bound>
std::size_t write_scattered(SceneState& scene, std::span<const Handle> rest, const Bound* bounds) {
    const auto handles = rest.first(std::min(rest.size(), run_size));
    std::array<Place, run_size> places;
    std::size_t count = 0;
    for (; count < handles.size() && is_mover<Bound>(scene, handles[count]); ++count)
        places[count] = scene.slots[handles[count].index].place;
    std::array<Block*, run_size> blocks;
    for (std::size_t i = 0; i < count; ++i) {
        if (count + i < rest.size()) scene.fetch_slot(rest[count + i]);
        blocks[i] = &scene.pool.block_at(places[i]);
        prefetch(values_at<Bound>(*blocks[i], places[i] % block_size), 0, 1);
        prefetch(&blocks[i]->notes.moved[places[i] % block_size], 0, 1);
    }
    const std::uint8_t frame = scene.frame;
    scatter(
        count, [&](std::size_t i) { return std::pair(blocks[i], places[i] % block_size); },
        [&](std::pair<Block*, std::uint32_t> to, std::size_t i) { write(*to.first, to.second, bounds[i], frame); });
    return count;
}

// Prefetches what checking a later run will read, if the movers there are consecutive too.
void prefetch_consecutive(const SceneState& scene, std::span<const Handle> rest) {
    if (rest.size() <= 4 * run_size) return;
    prefetch(rest.data(), 6 * run_size * sizeof(Handle), run_size * sizeof(Handle));
    scene.fetch_slot(rest[4 * run_size]);
    if (const Slot* slot = scene.slots.find(rest[2 * run_size])) {
        const Block& block = scene.pool.block_at(slot->place);
        const std::uint32_t first = slot->place % block_size;
        prefetch(&block.slots[first], 0, run_size * sizeof(std::uint32_t));
        prefetch(&block.notes.generations[first], 0, run_size * sizeof(std::uint16_t));
        prefetch(&block.notes.moved[first], 0, run_size);
    }
}

// Writes some bounds from the first on, which is a mover's, and returns how many.
template <class Bound>
std::size_t move_run(SceneState& scene, std::span<const Handle> rest, const Bound* bounds, bool past_cache) {
    const Place place = scene.slots[rest[0].index].place;
    Block& block = scene.pool.block_at(place);
    const std::uint32_t first = place % block_size;
    const auto run = rest.first(std::min(rest.size(), run_size - first % run_size));
    prefetch_consecutive(scene, rest);
    if (!Movers::have_handles(block, first, run)) return write_scattered(scene, rest, bounds);
    write_consecutive(block, first, std::span(bounds, run.size()), scene.frame, past_cache);
    return run.size();
}

template <class Bound>
EditResult move(SceneState* scene, std::span<const Handle> handles, std::span<const Bound> bounds) {
    if (handles.size() != bounds.size()) return {Status::length_mismatch};
    if (scene == nullptr) return result_with(handles.size());
    std::size_t stale = 0;
    if (handles.size() < least_batch) {
        for (std::size_t i = 0; i < handles.size(); ++i) stale += move(scene, handles[i], bounds[i]) ? 0 : 1;
        return result_with(stale);
    }
    // Such a batch does not fit in the cache, so write past it and spare reading the old bounds.
    const bool past_cache = bounds.size_bytes() >= larger_than_cache;
    for (std::size_t i = 0; i < handles.size();) {
        if (is_mover<Bound>(*scene, handles[i])) {
            i += move_run(*scene, handles.subspan(i), &bounds[i], past_cache);
        } else {
            scene->fetch_for_erasing(handles.subspan(i));
            stale += start_moving(*scene, handles[i], bounds[i]) ? 0 : 1;
            ++i;
        }
    }
    if (past_cache) hwy::FlushStream();
    return result_with(stale);
}

} // namespace

bool Scene::move(Handle handle, const Box& box) { return frusta::move(state_, handle, box); }

bool Scene::move(Handle handle, const Sphere& sphere) { return frusta::move(state_, handle, sphere); }

EditResult Scene::move(std::span<const Handle> handles, std::span<const Box> boxes) {
    return frusta::move(state_, handles, boxes);
}

EditResult Scene::move(std::span<const Handle> handles, std::span<const Sphere> spheres) {
    return frusta::move(state_, handles, spheres);
}

} // namespace frusta
