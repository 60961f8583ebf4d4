// A world of objects that is culled at a cost that follows what is seen and what moved.
#pragma once

#include "frusta/cull.hpp"
#include "frusta/export.h"
#include "frusta/parallel.hpp"
#include "frusta/query.hpp"
#include "frusta/shapes.hpp"
#include "frusta/status.hpp"
#include "frusta/view.hpp"

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>

namespace frusta {

namespace detail {
struct SceneState;
}

/// Names one object of the scene that made it. It is stale from that object's removal on, for ever.
struct Handle {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;

    friend bool operator==(Handle, Handle) = default;
};

/// What a batch of edits did. It is true if all of them were made.
struct EditResult {
    /// `stale_handle`: those were skipped, and the rest done. After any other error, nothing was changed.
    Status status = Status::ok;
    std::size_t stale = 0;

    explicit operator bool() const { return status == Status::ok; }
};

struct SceneStats {
    std::size_t resting = 0; ///< Objects in the tree.
    std::size_t moving = 0;  ///< Objects that moved or were added lately, or are not finite.
    std::size_t bytes = 0;   ///< All the memory that the scene holds.
};

/// Results are right after every edit. Any number of threads may call const members at once.
///
/// Only add(), reserve(), shrink_to_fit(), the first use of layers and a parallel optimize() allocate. If the memory
/// resource throws, the exception passes through and the scene is unchanged.
class FRUSTA_API Scene {
public:
    Scene() noexcept = default;
    explicit Scene(std::pmr::memory_resource* memory) noexcept : memory_(memory) {}
    /// Handles follow their objects, and `other` is left empty.
    Scene(Scene&& other) noexcept;
    Scene& operator=(Scene&& other) noexcept;
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene();

    /// `id` is what cull() reports: any value, unique or not. With max_objects in the scene, the handle is stale.
    Handle add(const Box& box, std::uint32_t id, std::uint32_t layers = all_layers);
    Handle add(const Sphere& sphere, std::uint32_t id, std::uint32_t layers = all_layers);
    EditResult add(std::span<const Box> boxes, std::span<const std::uint32_t> ids, std::span<Handle> handles);
    EditResult add(std::span<const Sphere> spheres, std::span<const std::uint32_t> ids, std::span<Handle> handles);

    /// False, with nothing changed, for a stale handle. A box may become a sphere, and a sphere a box.
    bool move(Handle handle, const Box& box);
    bool move(Handle handle, const Sphere& sphere);
    EditResult move(std::span<const Handle> handles, std::span<const Box> boxes);
    EditResult move(std::span<const Handle> handles, std::span<const Sphere> spheres);

    bool remove(Handle handle);
    EditResult remove(std::span<const Handle> handles);

    bool set_layers(Handle handle, std::uint32_t layers);

    bool contains(Handle handle) const;
    /// Absent for a stale handle, and for an object of the other kind. Swapped corners are put in order.
    std::optional<Box> box(Handle handle) const;
    std::optional<Sphere> sphere(Handle handle) const;

    std::size_t size() const;
    bool empty() const { return size() == 0; }

    SceneStats stats() const;

    /// Reads the whole scene, for tests. Null if its parts agree, and else a phrase in static storage that says how
    /// not.
    const char* validate() const;

    /// Removes every object and keeps the memory.
    void clear();

    /// After this, the scene holds up to `objects` without allocating.
    void reserve(std::size_t objects);

    /// Gives back the memory that the objects do not need, and builds everything again. Handles stay as they are.
    void shrink_to_fit();

    /// Call it once a frame. After a bulk load it builds everything; otherwise it does a bounded share of upkeep.
    /// A `budget` spreads any of that over frames: it rewrites about so many objects at most, at 50 to 100 ns each.
    void optimize(const ParallelFor& parallel = {}, std::size_t budget = max_objects);

    /// Reports the id of each object that a view keeps, in a repeatable order. Masks and levels of detail are
    /// indexed by id, and an id past their end gives `output_too_small`.
    CullResult cull(Views views, const Output& output, const ParallelFor& parallel = {}) const;

    /// Reports the id of each object whose bound touches the shape, as frusta::overlapping() does for an array.
    CullResult overlapping(const Sphere& sphere, const Output& output, std::uint32_t layers = all_layers) const;
    CullResult overlapping(const Box& box, const Output& output, std::uint32_t layers = all_layers) const;

    /// The nearest bound, and the least id of several. The distance is 0 from inside it. Touching counts. A ray that is
    /// not finite hits nothing, and a bound with a NaN is never hit.
    std::optional<Hit> raycast(const Ray& ray, std::uint32_t layers = all_layers) const;
    /// The nearest hit that `test` finds. It is offered the bounds from near to far, those with a NaN first, until the
    /// next is farther than that hit. It must not edit the scene.
    std::optional<Hit> raycast(const Ray& ray, RayTest test, std::uint32_t layers = all_layers) const;

private:
    friend struct detail::SceneState;

    detail::SceneState& state();

    std::pmr::memory_resource* memory_ = std::pmr::get_default_resource();
    detail::SceneState* state_ = nullptr; // made by the first add() or reserve()
};

} // namespace frusta
