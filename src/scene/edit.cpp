// Adding, removing and reading. Memory is found before anything changes, and only as the scene grows.
#include "frusta/scene.hpp"
#include "frusta/transform.hpp"
#include "geometry/extent.hpp"
#include "scene/state.hpp"

#include <bit>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

template <class Bound>
Handle add_reserved(SceneState& scene, const Bound& bound, std::uint32_t id, std::uint32_t layers) {
    const Handle handle = scene.slots.take();
    scene.movers_with_room(moving_home<Bound>)
        .push({Object::floats_of(bound), id, handle.index, layers}, scene.resting_in(frames_for_new_to_rest));
    ++scene.size;
    ++scene.added;
    return handle;
}

template <class Bound>
Handle add(SceneState& scene, const Bound& bound, std::uint32_t id, std::uint32_t layers) {
    if (scene.size == max_objects) return {};
    if (scene.size >= std::min(scene.capacity, scene.slots.capacity())) scene.reserve(scene.size + 1);
    if (layers != all_layers) scene.pool.add_layers();
    return add_reserved(scene, bound, id, layers);
}

template <class Bound>
EditResult add(SceneState& scene, std::span<const Bound> bounds, std::span<const std::uint32_t> ids,
               std::span<Handle> handles) {
    if (ids.size() != bounds.size() || handles.size() != bounds.size()) return {Status::length_mismatch};
    if (bounds.size() > max_objects - scene.size) return {Status::too_many_objects};
    scene.reserve(scene.size + bounds.size());
    for (std::size_t i = 0; i < bounds.size(); ++i) handles[i] = add_reserved(scene, bounds[i], ids[i], all_layers);
    return {};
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
        resting ? read_resting(block, position) : scene->movers_at(slot->home()).read(block, position);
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

bool Scene::remove(Handle handle) {
    if (!contains(handle)) return false;
    state_->erase(state_->slots[handle.index]);
    state_->slots.release(handle.index);
    --state_->size;
    return true;
}

EditResult Scene::remove(std::span<const Handle> handles) {
    std::size_t stale = 0;
    for (; !handles.empty(); handles = handles.subspan(1)) {
        if (state_ != nullptr) state_->fetch_for_erasing(handles);
        stale += remove(handles[0]) ? 0 : 1;
    }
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

} // namespace frusta
