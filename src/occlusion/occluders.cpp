#include "frusta/transform.hpp"
#include "geometry/extent.hpp"
#include "occlusion/effort.hpp"
#include "occlusion/occluder_set.hpp"
#include "scene/state.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

using Occluder = OccluderSet::Entry;
using Placement = OccluderSet::Placement;

constexpr std::array<Vec3, 8> cube_corners = {
    {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}};
constexpr std::array<std::uint32_t, 36> cube_triangles = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                                          2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};

// No view keeps the empty box, so that is the bound of an occluder that hides nothing.
Box usable(const Box& box) {
    const DVec3 size = widen(box.max) - widen(box.min);
    return is_finite(size) && size.x >= 0 && size.y >= 0 && size.z >= 0 ? box : Box::empty();
}

double area_of(const Box& box) {
    const DVec3 size = widen(box.max) - widen(box.min);
    return 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
}

double worth_of(const PatchTree* mesh) {
    if (mesh == nullptr) return 1 / work_of_drawing(6);
    // Pieces are weighed again one by one, and any of them may be near the eye.
    if (mesh->roots.size() > 1) return 1 / work_of_drawing(mesh->roots.size() / 8);
    // An open mesh shows all its area from one side, and a box only half.
    return std::min(1.0, 2 * mesh->area / area_of(mesh->bounds)) / work_of_drawing(mesh->leaf_count);
}

Occluder entry_for(const PatchTree* mesh, const Box& solid, const Matrix& world, std::uint32_t placement) {
    const Box local = usable(mesh != nullptr ? mesh->bounds : solid);
    return {is_affine(world) ? usable(transformed(local, world)) : Box::empty(), static_cast<float>(worth_of(mesh)),
            placement};
}

Occluder entry_for(const Box& box) { return {usable(box), static_cast<float>(worth_of(nullptr)), Occluder::unplaced}; }

bool holds(const OccluderSet* set, Handle handle) { return set != nullptr && set->scene.contains(handle); }

void make_room_for_placement(OccluderSet& set) {
    if (!set.free_placements.empty()) return;
    reserve_gently(set.placements, set.placements.size() + 1);
    reserve_gently(set.free_placements, set.placements.capacity());
    set.free_placements.push_back(static_cast<std::uint32_t>(set.placements.size()));
    set.placements.push_back({nullptr, 0, Box::empty(), Affine(Matrix())});
}

std::uint32_t take_placement(OccluderSet& set) {
    const std::uint32_t placement = set.free_placements.back();
    set.free_placements.pop_back();
    return placement;
}

void release_placement(OccluderSet& set, Occluder& entry) {
    if (entry.placement == Occluder::unplaced) return;
    set.extra_pieces -= set.placements[entry.placement].extra_pieces;
    set.free_placements.push_back(std::exchange(entry.placement, Occluder::unplaced));
}

Handle add_entry(OccluderSet& set, const Occluder& entry) {
    const SceneState* scene = SceneState::of(set.scene);
    const std::uint32_t id = scene != nullptr ? scene->slots.next_index() : 0;
    if (id >= set.entries.size()) set.entries.resize(std::size_t{id} + 1);
    const Handle handle = set.scene.add(entry.bounds, id);
    set.entries[id] = entry;
    return handle;
}

} // namespace

OccluderSet::OccluderSet(std::pmr::memory_resource* memory)
    : unit_cube(cube_corners, cube_triangles, Faces::front, memory), scene(memory), entries(memory), placements(memory),
      free_placements(memory), most_leaves(PatchTree::of(unit_cube)->leaf_count) {}

Instance OccluderSet::instance_of(const Occluder& entry) const {
    const Placement* placement = entry.placement != Occluder::unplaced ? &placements[entry.placement] : nullptr;
    if (placement != nullptr && placement->mesh != nullptr) return {*placement->mesh, placement->world};
    Affine world = placement != nullptr ? placement->world : Affine(Matrix());
    const Extent box(placement != nullptr ? placement->solid : entry.bounds);
    const DVec3 size = box.high - box.low;
    world.columns = {size.x * world.columns[0], size.y * world.columns[1], size.z * world.columns[2],
                     world.point(box.low)};
    return {*PatchTree::of(unit_cube), world};
}

// What is drawn does not depend on the shape of the scene's tree, so upkeep can wait while another thread draws.
std::shared_lock<std::shared_mutex> OccluderSet::lock_for_drawing() const {
    if (const std::unique_lock alone(mutex_, std::try_to_lock); alone) scene.optimize();
    return lock_for_reading();
}

Occluders::Occluders(Occluders&& other) noexcept : memory_(other.memory_), set_(std::exchange(other.set_, nullptr)) {}

Occluders& Occluders::operator=(Occluders&& other) noexcept {
    Occluders taken(std::move(other));
    std::swap(memory_, taken.memory_);
    std::swap(set_, taken.set_);
    return *this;
}

Occluders::~Occluders() {
    if (set_ != nullptr) std::pmr::polymorphic_allocator<>(memory_).delete_object(set_);
}

OccluderSet& Occluders::set() {
    if (set_ == nullptr) set_ = std::pmr::polymorphic_allocator<>(memory_).new_object<OccluderSet>(memory_);
    return *set_;
}

Handle Occluders::add(const OccluderMesh& mesh, const Matrix& world) {
    const PatchTree* patches = PatchTree::of(mesh);
    make_room_for_placement(set());
    const Handle handle = add_entry(*set_, entry_for(patches, Box::empty(), world, set_->free_placements.back()));
    if (!holds(set_, handle)) return handle;
    const std::size_t pieces = patches != nullptr ? patches->roots.size() : 1;
    set_->placements[take_placement(*set_)] = {patches, pieces - 1, Box::empty(), Affine(world)};
    set_->extra_pieces += pieces - 1;
    set_->most_pieces = std::max(set_->most_pieces, pieces);
    set_->most_leaves = std::max<std::size_t>(set_->most_leaves, patches != nullptr ? patches->leaf_count : 0);
    return handle;
}

Handle Occluders::add(const Box& box) { return add_entry(set(), entry_for(box)); }

bool Occluders::move(Handle handle, const Matrix& world) {
    if (!holds(set_, handle)) return false;
    Occluder& entry = set_->entries[handle.index];
    if (entry.placement == Occluder::unplaced) {
        make_room_for_placement(*set_);
        entry.placement = take_placement(*set_);
        set_->placements[entry.placement] = {nullptr, 0, entry.bounds, Affine(world)};
    }
    Placement& placement = set_->placements[entry.placement];
    placement.world = Affine(world);
    entry = entry_for(placement.mesh, placement.solid, world, entry.placement);
    return set_->scene.move(handle, entry.bounds);
}

bool Occluders::move(Handle handle, const Box& box) {
    if (!holds(set_, handle)) return false;
    Occluder& entry = set_->entries[handle.index];
    release_placement(*set_, entry);
    entry = entry_for(box);
    return set_->scene.move(handle, entry.bounds);
}

bool Occluders::remove(Handle handle) {
    if (!holds(set_, handle)) return false;
    release_placement(*set_, set_->entries[handle.index]);
    return set_->scene.remove(handle);
}

bool Occluders::contains(Handle handle) const {
    if (set_ == nullptr) return false;
    const auto lock = set_->lock_for_reading();
    return holds(set_, handle);
}

std::size_t Occluders::size() const { return set_ != nullptr ? set_->scene.size() : 0; }

void Occluders::clear() {
    if (set_ == nullptr) return;
    set_->scene.clear();
    set_->placements.clear();
    set_->free_placements.clear();
    set_->extra_pieces = 0;
}

} // namespace frusta
