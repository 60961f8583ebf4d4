// What Occluders holds: a Scene of boxes to choose from, and what each of them stands for.
#pragma once

#include "frusta/occlusion.hpp"
#include "geometry/affine.hpp"
#include "occlusion/patches.hpp"

#include <memory_resource>
#include <optional>
#include <shared_mutex>
#include <vector>

namespace frusta::detail {

// A mesh in the world.
struct Instance {
    const PatchTree& mesh;
    Affine world;
};

struct OccluderSet {
    // A mesh, or else a solid box, under a matrix.
    struct Placement {
        const PatchTree* mesh;
        std::size_t extra_pieces; // past the first. The mesh may be gone when its occluder is removed.
        Box solid;
        Affine world;
    };

    // Most occluders of a large world are boxes with no matrix, so this is all that those take.
    struct Entry {
        static constexpr std::uint32_t unplaced = UINT32_MAX;

        Box bounds;
        float worth; // the share of its bounds that it covers, over the work of drawing it
        std::uint32_t placement;
    };

    explicit OccluderSet(std::pmr::memory_resource* memory);

    // Null until something is added.
    static const OccluderSet* of(const Occluders& occluders) { return occluders.set_; }

    std::size_t pieces() const { return scene.size() + extra_pieces; }
    Instance instance_of(const Entry& entry) const;

    // Lets the scene do its upkeep, which callers have no call for. The scene may be culled while the lock is held.
    std::shared_lock<std::shared_mutex> lock_for_drawing() const;
    std::shared_lock<std::shared_mutex> lock_for_reading() const { return std::shared_lock(mutex_); }

    OccluderMesh unit_cube;
    mutable Scene scene;             // an object's id is the index in its handle
    std::pmr::vector<Entry> entries; // by id
    std::pmr::vector<Placement> placements;
    std::pmr::vector<std::uint32_t> free_placements;
    std::size_t extra_pieces = 0;
    std::size_t most_leaves = 0, most_pieces = 1; // of any mesh that was added

private:
    mutable std::shared_mutex mutex_;
};

} // namespace frusta::detail
