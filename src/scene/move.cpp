// Moving. A first move takes an object out of the tree; later ones only overwrite its bound.
#include "frusta/scene.hpp"
#include "kernels/kernels.hpp"
#include "kernels/scatter.hpp"
#include "scene/state.hpp"

#include <algorithm>
#include <bit>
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

// For a move that does not follow the last one in the array.
template <class Bound>
HWY_NOINLINE bool move_elsewhere(SceneState& scene, Handle handle, const Bound& bound) {
    if (!is_mover<Bound>(scene, handle)) return start_moving(scene, handle, bound);
    Movers& movers = scene.movers_at(moving_home<Bound>);
    Place place = scene.slots[handle.index].place;
    const bool following = movers.order.is_following();
    if (following) place = movers.follow_order(place);
    if (movers.guess.position != block_size) movers.order.note_jump(handle.index);
    Block& block = scene.pool.block_at(place);
    if (!following) movers.guess = {&block, place % block_size + 1};
    write(block, place % block_size, bound, scene.frame);
    movers.note_changed(block, place % block_size);
    return true;
}

template <class Bound>
bool move(SceneState* scene, Handle handle, const Bound& bound) {
    if (scene == nullptr) return false;
    // Objects mostly move in the same order each frame, which spares a cache miss on the slot and a chain of loads.
    Movers& movers = scene->movers_at(moving_home<Bound>);
    const Movers::Guess at = movers.guess;
    if (at.position == block_size || !Movers::have_handles(*at.block, at.position, {&handle, 1})) [[unlikely]]
        return move_elsewhere(*scene, handle, bound);
    movers.guess.position = at.position + 1;
    write(*at.block, at.position, bound, scene->frame);
    movers.note_changed(*at.block, at.position);
    return true;
}

// A batch is checked and written a block at a time. A very short one is quicker as single moves.
constexpr std::size_t least_batch = 12;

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
    Movers& movers = scene.movers_at(moving_home<Bound>);
    for (std::size_t i = 1; i < count; ++i)
        if (places[i] != places[i - 1] + 1) movers.order.note_jump(handles[i].index);
    for (std::size_t i = 0; i < count && movers.trees.any_fitted(); ++i)
        movers.note_changed(*blocks[i], places[i] % block_size);
    return count;
}

// Writes bounds to a block for as long as their handles are those of its movers from `first` on. Returns how many.
template <class Bound>
std::size_t write_in_order(Movers& movers, std::size_t index, std::size_t first, std::span<const Handle> handles,
                           const Bound* bounds, std::uint8_t frame, bool past_cache) {
    Block& block = movers.block(index);
    std::size_t count = std::min(handles.size(), block_size - first);
    if (first % node_width == 0 && count >= node_width) {
        const Block& next = movers.block(std::min(index + 1, movers.block_count() - 1));
        prefetch(&next.notes.moved, 0, block_size);
        count = kernels().copy_matching(
            {handles.data(), bounds, count, is_sphere<Bound>, past_cache},
            {&block.slots[first], &block.notes.generations[first], values_at<Bound>(block, first)},
            std::bit_cast<std::intptr_t>(&next) - std::bit_cast<std::intptr_t>(&block));
    } else {
        count = std::min(count, node_width - first % node_width);
        if (!Movers::have_handles(block, first, handles.first(count))) return 0;
        std::memcpy(values_at<Bound>(block, first), bounds, count * sizeof(Bound));
    }
    std::fill_n(&block.notes.moved[first], count, frame);
    movers.note_changed(block, first, count);
    return count;
}

// Writes some bounds from the first on, which is a mover's, and returns how many.
template <class Bound>
std::size_t move_some(SceneState& scene, std::span<const Handle> rest, const Bound* bounds, bool past_cache) {
    Movers& movers = scene.movers_at(moving_home<Bound>);
    const Place place = scene.slots[rest[0].index].place;
    const std::size_t start = Movers::position_of(scene.pool.block_at(place), place % block_size);
    std::size_t done = 0;
    for (std::size_t count = 1; count != 0 && done < rest.size() && start + done < movers.size(); done += count)
        count = write_in_order(movers, (start + done) / block_size, (start + done) % block_size, rest.subspan(done),
                               bounds + done, scene.frame, past_cache);
    return done >= std::min(rest.size(), std::size_t{node_width})
               ? done
               : done + write_scattered(scene, rest.subspan(done), bounds + done);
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
        if (is_mover<Bound>(*scene, handles[i]) && !scene->movers_at(moving_home<Bound>).order.is_following()) {
            i += move_some(*scene, handles.subspan(i), &bounds[i], past_cache);
        } else {
            scene->fetch_for_erasing(handles.subspan(i));
            stale += move_elsewhere(*scene, handles[i], bounds[i]) ? 0 : 1;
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
