#pragma once

#include "frusta/scene.hpp"
#include "kernels/prefetch.hpp"
#include "scene/counted_memory.hpp"
#include "scene/movers.hpp"
#include "scene/pool.hpp"
#include "scene/slots.hpp"
#include "scene/tree.hpp"

#include <array>

namespace frusta::detail {

// Up to this many objects, a scan is quicker than any tree.
inline constexpr std::size_t flat_limit = std::size_t{2} * block_size;

// A mover that keeps still for this many frames joins the tree. Less would have objects that move now and then go in
// and out all the time, which costs more than scanning them.
inline constexpr std::uint8_t frames_to_rest = 48;

// Most new objects never move, and the rest do so at once.
inline constexpr std::uint8_t frames_for_new_to_rest = 3;

template <class Bound>
inline constexpr Home moving_home = is_sphere<Bound> ? Home::moving_sphere : Home::moving_box;

inline EditResult result_with(std::size_t stale) { return {stale == 0 ? Status::ok : Status::stale_handle, stale}; }

struct SceneState {
    explicit SceneState(std::pmr::memory_resource* source)
        : memory(source), pool(&memory),
          slots(&memory), movers{Movers(false, pool, slots, &memory), Movers(true, pool, slots, &memory)},
          sort_scratch(&memory), tree(pool, slots, &memory) {}

    // Null until something is added or reserved.
    static const SceneState* of(const Scene& scene) { return scene.state_; }

    CountedMemory memory;
    BlockPool pool;
    SlotTable slots;
    std::array<Movers, 2> movers; // boxes, then spheres
    SortScratch sort_scratch;
    Tree tree;

    std::size_t size = 0;
    std::size_t capacity = 0;

    // Upkeep.
    std::uint8_t frame = 0;
    std::size_t added = 0;        // since the last optimize()
    std::ptrdiff_t new_holes = 0; // left in leaves of the tree since then, less those leaves that are now empty
    std::size_t owed = 0;         // upkeep that new objects will need
    std::ptrdiff_t credit = 0;    // objects that may still be rewritten; one whole cell can overdraw it
    std::array<std::size_t, 2> cursors = {}; // the blocks of movers to look at next

    void reserve(std::size_t objects);

    std::size_t moving() const { return std::size_t{movers[0].size()} + movers[1].size(); }
    Movers& movers_at(Home home) { return movers[static_cast<std::size_t>(home)]; }

    // Resting objects may change places to make the room.
    Movers& movers_with_room(Home home) {
        if (movers_at(home).needs_block()) tree.free_a_block();
        return movers_at(home);
    }

    void erase(Slot slot) {
        if (slot.home() == Home::tree) {
            const bool emptied_leaf = tree.erase(pool.block_at(slot.place), slot.place % block_size);
            new_holes += emptied_leaf ? 1 - std::ptrdiff_t{node_width} : 1;
        } else {
            movers_at(slot.home()).erase(slot.place);
        }
    }

    void fetch_slot(Handle handle) const {
        if (handle.index < slots.used()) prefetch(&slots[handle.index], 0, 1);
    }

    // Prefetches what erasing the later of these objects will read.
    void fetch_for_erasing(std::span<const Handle> rest) const {
        if (rest.size() <= 32) return;
        fetch_slot(rest[32]);
        if (const Slot* slot = slots.find(rest[16])) {
            const Block& block = pool.block_at(slot->place);
            const std::uint32_t position = slot->place % block_size;
            prefetch(&block.ids[position], 0, 1);
            if (slot->home() == Home::tree) return prefetch(&block.live, 0, 1);
            prefetch(&block.values[position * floats_in(slot->home() == Home::moving_sphere)], 0, 1);
            prefetch(&block.slots[position], 0, 1);
            prefetch(&block.notes.moved[position], 0, 1);
            prefetch(&block.notes.generations[position], 0, 1);
        }
    }

    // The stamp of an object that joins the tree if it keeps still for `frames` more.
    std::uint8_t resting_in(std::uint8_t frames) const {
        return static_cast<std::uint8_t>(frame + frames - frames_to_rest);
    }
};

} // namespace frusta::detail
