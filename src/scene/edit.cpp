// Adding, moving and removing. Memory is found before anything changes, and only as the scene grows.
#include "frusta/scene.hpp"
#include "frusta/transform.hpp"
#include "geometry/extent.hpp"
#include "kernels/prefetch.hpp"
#include "scene/state.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

template <class Bound>
constexpr Home moving_home = is_sphere<Bound> ? Home::moving_sphere : Home::moving_box;

Movers& movers_at(SceneState& scene, Home home) { return scene.movers[static_cast<std::size_t>(home)]; }

void reserve(SceneState& scene, std::size_t objects) {
    scene.slots.reserve(objects);
    if (objects <= scene.capacity) return;
    const std::size_t full_blocks = (objects + block_size - 1) / block_size;
    const std::size_t capacity = full_blocks * block_size;
    // Each kind of mover and each cell may leave part of a block unused, and objects on their way need some more.
    scene.pool.reserve(capacity <= flat_limit ? full_blocks + 1 : full_blocks + Tree::cells_for(capacity) + 4);
    for (Movers& movers : scene.movers) movers.reserve(capacity);
    if (capacity > flat_limit) scene.tree.reserve(capacity);
    scene.capacity = capacity;
}

template <class Bound>
Movers& movers_with_room(SceneState& scene) {
    Movers& movers = movers_at(scene, moving_home<Bound>);
    if (movers.needs_block()) scene.tree.free_a_block();
    return movers;
}

template <class Bound>
Handle add_reserved(SceneState& scene, const Bound& bound, std::uint32_t id, std::uint32_t layers) {
    const Handle handle = scene.slots.take();
    // Most new objects never move, and the rest do so at once.
    movers_with_room<Bound>(scene).push({Object::floats_of(bound), id, handle.index, layers}, scene.resting_in(3));
    ++scene.size;
    ++scene.added;
    return handle;
}

template <class Bound>
Handle add(SceneState& scene, const Bound& bound, std::uint32_t id, std::uint32_t layers) {
    if (scene.size == max_objects) return {};
    if (scene.size >= std::min(scene.capacity, scene.slots.capacity())) reserve(scene, scene.size + 1);
    if (layers != all_layers) scene.pool.add_layers();
    return add_reserved(scene, bound, id, layers);
}

template <class Bound>
EditResult add(SceneState& scene, std::span<const Bound> bounds, std::span<const std::uint32_t> ids,
               std::span<Handle> handles) {
    if (ids.size() != bounds.size() || handles.size() != bounds.size()) return {Status::length_mismatch};
    if (bounds.size() > max_objects - scene.size) return {Status::too_many_objects};
    reserve(scene, scene.size + bounds.size());
    for (std::size_t i = 0; i < bounds.size(); ++i) handles[i] = add_reserved(scene, bounds[i], ids[i], all_layers);
    return {};
}

void erase(SceneState& scene, Slot slot) {
    Block& block = scene.pool.block_at(slot.place);
    if (slot.home() == Home::tree) {
        scene.tree.erase(block, slot.place % block_size);
    } else {
        movers_at(scene, slot.home()).erase(block, slot.place % block_size);
    }
}

// For an object that is in the tree, or is of the other kind.
template <class Bound>
bool start_moving(SceneState& scene, Handle handle, const Bound& bound) {
    const Slot* slot = scene.slots.find(handle);
    if (slot == nullptr) return false;
    Movers& movers = movers_with_room<Bound>(scene);
    Object object = {Object::floats_of(bound), 0, handle.index, all_layers};
    const Block& block = scene.pool.block_at(slot->place);
    object.id = block.ids[slot->place % block_size];
    if (block.layers != nullptr) object.layers = block.layers[slot->place % block_size];
    erase(scene, *slot);
    movers.push(object, scene.frame);
    return true;
}

template <class Bound>
float* mover_at(Block& block, Place place) {
    return &block.values[place % block_size * floats_in(is_sphere<Bound>)];
}

template <class Bound>
bool is_mover(const SceneState& scene, Handle handle) {
    return handle.index < scene.slots.used() &&
           scene.slots[handle.index].tag == Slot::tag_for(handle.generation, moving_home<Bound>);
}

// Writes movers that are next to each other in one block.
template <class Bound>
void write_movers(SceneState& scene, Place first, const Bound* bounds, std::size_t count) {
    Block& block = scene.pool.block_at(first);
    const std::uint8_t frame = scene.frame;
    std::memcpy(mover_at<Bound>(block, first), bounds, count * sizeof(Bound));
    std::fill_n(&block.moved[first % block_size], count, frame);
}

template <class Bound>
bool move(SceneState* scene, Handle handle, const Bound& bound) {
    if (scene == nullptr) return false;
    if (!is_mover<Bound>(*scene, handle)) return start_moving(*scene, handle, bound);
    write_movers(*scene, scene->slots[handle.index].place, &bound, 1);
    return true;
}

// A batch looks up a group of handles before it writes any bound, so that the cache misses overlap.
constexpr std::size_t group_size = 64;

// Whether the handles have slots in a row, and places in a row: so it is where everything moves. The first is a
// mover's.
bool are_in_a_row(const SceneState& scene, std::span<const Handle> handles) {
    const std::uint32_t first = handles[0].index;
    const auto last = static_cast<std::uint32_t>(first + handles.size() - 1);
    if (handles.back().index != last || last >= scene.slots.used() ||
        first / SlotTable::page_size != last / SlotTable::page_size)
        return false;
    const Slot* slots = &scene.slots[first];
    std::uint32_t different = 0;
    for (std::uint32_t i = 0; i < handles.size(); ++i)
        different |= (handles[i].index - i - first) | (slots[i].place - i - slots[0].place) |
                     (slots[i].tag ^ Slot::tag_for(handles[i].generation, slots[0].home()));
    prefetch(slots, 2 * group_size * sizeof(Slot), group_size * sizeof(Slot));
    return different == 0;
}

// Writes the bounds up to the first handle that is not a mover's, and returns how many that is.
template <class Bound>
std::size_t move_group(SceneState& scene, std::span<const Handle> handles, const Bound* bounds) {
    if (!is_mover<Bound>(scene, handles[0])) return 0;
    const Place first = scene.slots[handles[0].index].place;
    handles = handles.first(std::min<std::size_t>({handles.size(), group_size, block_size - first % block_size}));
    prefetch(handles.data(), 2 * group_size * sizeof(Handle), group_size * sizeof(Handle));
    prefetch(bounds, 2 * group_size * sizeof(Bound), group_size * sizeof(Bound));
    if (are_in_a_row(scene, handles)) {
        write_movers(scene, first, bounds, handles.size());
        return handles.size();
    }

    std::array<Place, group_size> places;
    std::uint32_t count = 0;
    Place out_of_row = 0;
    for (; count < handles.size() && is_mover<Bound>(scene, handles[count]); ++count) {
        places[count] = scene.slots[handles[count].index].place;
        out_of_row |= places[count] - count - first;
    }
    if (out_of_row == 0) {
        write_movers(scene, first, bounds, count);
        return count;
    }
    std::array<Block*, group_size> blocks;
    for (std::size_t i = 0; i < count; ++i) {
        blocks[i] = &scene.pool.block_at(places[i]);
        prefetch(mover_at<Bound>(*blocks[i], places[i]), 0, 1);
    }
    const std::uint8_t frame = scene.frame;
    for (std::size_t i = 0; i < count; ++i) {
        Block& block = *blocks[i];
        const Place place = places[i];
        std::memcpy(mover_at<Bound>(block, place), &bounds[i], sizeof(Bound));
        block.moved[place % block_size] = frame;
    }
    return count;
}

EditResult result_with(std::size_t stale) { return {stale == 0 ? Status::ok : Status::stale_handle, stale}; }

template <class Bound>
EditResult move(SceneState* scene, std::span<const Handle> handles, std::span<const Bound> bounds) {
    if (handles.size() != bounds.size()) return {Status::length_mismatch};
    if (scene == nullptr) return result_with(handles.size());
    std::size_t stale = 0;
    for (std::size_t i = 0; i < handles.size();) {
        const std::size_t written = move_group(*scene, handles.subspan(i), &bounds[i]);
        if (written == 0) stale += start_moving(*scene, handles[i], bounds[i]) ? 0 : 1;
        i += std::max<std::size_t>(written, 1);
    }
    return result_with(stale);
}

template <class Bound>
std::optional<Bound> read(SceneState* scene, Handle handle) {
    const Slot* slot = scene != nullptr ? scene->slots.find(handle) : nullptr;
    if (slot == nullptr) return std::nullopt;
    const Block& block = scene->pool.block_at(slot->place);
    const bool resting = slot->home() == Home::tree;
    if (resting ? scene->tree.holds_spheres(block) != is_sphere<Bound> : slot->home() != moving_home<Bound>)
        return std::nullopt;
    const std::uint32_t position = slot->place % block_size;
    const Object object =
        resting ? read_resting(block, position) : movers_at(*scene, slot->home()).read(block, position);
    return Strided<Bound>(object.values.data(), 1)[0];
}

} // namespace

Scene::Scene(Scene&& other) noexcept : memory_(other.memory_), state_(std::exchange(other.state_, nullptr)) {}

Scene& Scene::operator=(Scene&& other) noexcept {
    Scene taken(std::move(other));
    std::swap(memory_, taken.memory_);
    std::swap(state_, taken.state_);
    return *this;
}

Scene::~Scene() {
    if (state_ != nullptr) std::pmr::polymorphic_allocator<>(memory_).delete_object(state_);
}

SceneState& Scene::state() {
    if (state_ == nullptr) state_ = std::pmr::polymorphic_allocator<>(memory_).new_object<SceneState>(memory_);
    return *state_;
}

Handle Scene::add(const Box& box, std::uint32_t id, std::uint32_t layers) {
    return frusta::add(state(), box, id, layers);
}

Handle Scene::add(const Sphere& sphere, std::uint32_t id, std::uint32_t layers) {
    return frusta::add(state(), sphere, id, layers);
}

EditResult Scene::add(std::span<const Box> boxes, std::span<const std::uint32_t> ids, std::span<Handle> handles) {
    return frusta::add(state(), boxes, ids, handles);
}

EditResult Scene::add(std::span<const Sphere> spheres, std::span<const std::uint32_t> ids, std::span<Handle> handles) {
    return frusta::add(state(), spheres, ids, handles);
}

bool Scene::move(Handle handle, const Box& box) { return frusta::move(state_, handle, box); }

bool Scene::move(Handle handle, const Sphere& sphere) { return frusta::move(state_, handle, sphere); }

EditResult Scene::move(std::span<const Handle> handles, std::span<const Box> boxes) {
    return frusta::move(state_, handles, boxes);
}

EditResult Scene::move(std::span<const Handle> handles, std::span<const Sphere> spheres) {
    return frusta::move(state_, handles, spheres);
}

bool Scene::remove(Handle handle) {
    if (!contains(handle)) return false;
    erase(*state_, state_->slots[handle.index]);
    state_->slots.release(handle.index);
    --state_->size;
    return true;
}

EditResult Scene::remove(std::span<const Handle> handles) {
    std::size_t stale = 0;
    for (const Handle handle : handles) stale += remove(handle) ? 0 : 1;
    return result_with(stale);
}

bool Scene::set_layers(Handle handle, std::uint32_t layers) {
    if (!contains(handle)) return false;
    state_->pool.add_layers();
    const Place place = state_->slots[handle.index].place;
    state_->pool.block_at(place).layers[place % block_size] = layers;
    return true;
}

bool Scene::contains(Handle handle) const { return state_ != nullptr && state_->slots.find(handle) != nullptr; }

std::optional<Box> Scene::box(Handle handle) const {
    const auto box = read<Box>(state_, handle);
    if (!box || is_empty(*box) || has_nan(*box)) return box;
    return std::bit_cast<Box>(with_corners_in_order(Object::floats_of(*box)));
}

std::optional<Sphere> Scene::sphere(Handle handle) const { return read<Sphere>(state_, handle); }

std::size_t Scene::size() const { return state_ != nullptr ? state_->size : 0; }

void Scene::clear() {
    if (state_ == nullptr) return;
    state_->tree.clear();
    for (Movers& movers : state_->movers) movers.clear();
    state_->slots.release_all();
    state_->size = state_->added = 0;
}

void Scene::reserve(std::size_t objects) { frusta::reserve(state(), std::min(objects, max_objects)); }

} // namespace frusta
