// Moving. A first move takes an object out of the tree; later ones only overwrite its bound.
#include "frusta/scene.hpp"
#include "kernels/prefetch.hpp"
#include "scene/state.hpp"

#include <algorithm>
#include <cstring>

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
    return handle.index < scene.slots.used() && scene.slots[handle.index].tag == Slot::tag_for(handle.generation, moving_home<Bound>);
}

template <class Bound>
MoverAddress address_of(const SceneState& scene, Place place) {
    Block& block = scene.pool.block_at(place);
    return {place, &block.values[place % block_size * floats_in(is_sphere<Bound>)], &block.moved[place % block_size]};
}

template <class Bound>
bool move(SceneState* scene, Handle handle, const Bound& bound) {
    if (scene == nullptr) return false;
    if (!is_mover<Bound>(*scene, handle)) return start_moving(*scene, handle, bound);
    // Objects mostly move in the same order each frame. Guessing the address spares waiting for a chain of loads.
    MoverAddress& next = scene->next_moves[is_sphere<Bound> ? 1 : 0];
    const Place place = scene->slots[handle.index].place;
    MoverAddress to = next;
    if (place != to.place || place % block_size == 0) [[unlikely]] {
        to = address_of<Bound>(*scene, place);
    }
    const std::uint8_t frame = scene->frame;
    next = {place + 1, to.values + floats_in(is_sphere<Bound>), to.moved + 1};
    std::memcpy(to.values, &bound, sizeof bound);
    *to.moved = frame;
    return true;
}

// A batch looks up a group of handles before it writes any bound, so that the cache misses overlap.
constexpr std::size_t group_size = 64;

// For movers that are next to each other in one block.
template <class Bound>
std::size_t write_row(SceneState& scene, Place first, const Bound* bounds, std::size_t count) {
    const MoverAddress to = address_of<Bound>(scene, first);
    std::memmove(to.values, bounds, count * sizeof(Bound)); // GCC would turn memcpy into a slow string instruction
    std::fill_n(to.moved, count, scene.frame);
    return count;
}

// Whether the handles have slots in a row and places in a row, as where everything moves. The first is a mover's.
bool are_in_a_row(const SceneState& scene, std::span<const Handle> handles) {
    const std::uint32_t first = handles[0].index;
    const auto last = static_cast<std::uint32_t>(first + handles.size() - 1);
    if (handles.back().index != last || last >= scene.slots.used() || first / SlotTable::page_size != last / SlotTable::page_size) return false;
    const Slot* slots = &scene.slots[first];
    const Slot lead = slots[0];
    std::uint32_t different = 0;
    for (std::size_t at = 0; at < handles.size(); ++at) {
        const auto i = static_cast<std::uint32_t>(at);
        different |= (handles[at].index - i - first) | (slots[at].place - i - lead.place) | (slots[at].tag ^ Slot::tag_for(handles[at].generation, lead.home()));
    }
    return different == 0;
}

void fetch_slot(const SceneState& scene, Handle handle, std::size_t slots) {
    if (handle.index < scene.slots.used()) prefetch(&scene.slots[handle.index], 0, slots * sizeof(Slot));
}

// Writes a group's bounds up to the first handle that is not a mover's, and returns how many that is.
template <class Bound>
std::size_t move_group(SceneState& scene, std::span<const Handle> rest, const Bound* bounds) {
    const Place first = scene.slots[rest[0].index].place;
    const auto handles = rest.first(std::min<std::size_t>({rest.size(), group_size, block_size - first % block_size}));
    const Handle* upcoming = rest.size() >= 3 * group_size ? &rest[2 * group_size] : rest.data();
    prefetch(upcoming, 2 * group_size * sizeof(Handle), group_size * sizeof(Handle));
    if (are_in_a_row(scene, handles)) {
        fetch_slot(scene, upcoming[0], group_size);
        return write_row(scene, first, bounds, handles.size());
    }

    std::array<Place, group_size> places;
    std::uint32_t count = 0;
    Place out_of_row = 0;
    for (; count < handles.size() && is_mover<Bound>(scene, handles[count]); ++count) {
        const Place place = scene.slots[handles[count].index].place;
        fetch_slot(scene, upcoming[count], 1);
        places[count] = place;
        out_of_row |= place - count - first;
    }
    if (out_of_row == 0) return write_row(scene, first, bounds, count);

    std::array<MoverAddress, group_size> addresses;
    for (std::size_t i = 0; i < count; ++i) {
        addresses[i] = address_of<Bound>(scene, places[i]);
        prefetch(addresses[i].values, 0, 1);
        prefetch(addresses[i].moved, 0, 1);
    }
    const std::uint8_t frame = scene.frame;
    for (std::size_t i = 0; i < count; ++i) {
        const MoverAddress to = addresses[i];
        std::memcpy(to.values, &bounds[i], sizeof(Bound));
        *to.moved = frame;
    }
    return count;
}

// Asks memory for what start_moving() will read of later handles.
void fetch_resting(const SceneState& scene, std::span<const Handle> rest) {
    if (rest.size() <= 32) return;
    fetch_slot(scene, rest[32], 1);
    if (const Slot* slot = scene.slots.find(rest[16])) {
        const Block& block = scene.pool.block_at(slot->place);
        prefetch(&block.ids[slot->place % block_size], 0, 1);
        prefetch(&block.live, 0, 1);
    }
}

template <class Bound>
EditResult move(SceneState* scene, std::span<const Handle> handles, std::span<const Bound> bounds) {
    if (handles.size() != bounds.size()) return {Status::length_mismatch};
    if (scene == nullptr) return result_with(handles.size());
    std::size_t stale = 0;
    for (std::size_t i = 0; i < handles.size();) {
        if (is_mover<Bound>(*scene, handles[i])) {
            i += move_group(*scene, handles.subspan(i), &bounds[i]);
        } else {
            fetch_resting(*scene, handles.subspan(i));
            stale += start_moving(*scene, handles[i], bounds[i]) ? 0 : 1;
            ++i;
        }
    }
    return result_with(stale);
}

} // namespace

bool Scene::move(Handle handle, const Box& box) { return frusta::move(state_, handle, box); }

bool Scene::move(Handle handle, const Sphere& sphere) { return frusta::move(state_, handle, sphere); }

EditResult Scene::move(std::span<const Handle> handles, std::span<const Box> boxes) { return frusta::move(state_, handles, boxes); }

EditResult Scene::move(std::span<const Handle> handles, std::span<const Sphere> spheres) { return frusta::move(state_, handles, spheres); }

} // namespace frusta
