// The objects of one kind that are not in the tree: a plain array, in blocks, which is scanned like any other.
// Objects join it in the order of their first move, so a caller who moves them in that order writes in sequence.
#pragma once

#include "scene/object.hpp"
#include "scene/pool.hpp"
#include "scene/slots.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <span>

namespace frusta::detail {

class Movers {
public:
    Movers(bool spheres, BlockPool& pool, SlotTable& slots, std::pmr::memory_resource* memory)
        : spheres_(spheres), pool_(pool), slots_(slots), blocks_(memory) {}

    bool spheres() const { return spheres_; }
    Home home() const { return spheres_ ? Home::moving_sphere : Home::moving_box; }
    std::uint32_t size() const { return size_; }
    void reserve(std::size_t objects) { reserve_gently(blocks_, objects / block_size + 1); }

    std::size_t block_count() const { return blocks_.size(); }
    Block& block(std::size_t index) const { return *static_cast<Block*>(blocks_[index]); }
    BlockArray array() const { return {blocks_.data(), size_, spheres_}; }

    Object read(const Block& block, std::uint32_t position) const {
        Object object;
        const float* values = &block.values[position * floats_in(spheres_)];
        object.values = {
            values[0], values[1], values[2], values[3], spheres_ ? 0 : values[4], spheres_ ? 0 : values[5]};
        object.read_labels(block, position);
        return object;
    }

    // The next push takes a block from the pool.
    bool needs_block() const { return size_ % block_size == 0; }

    void push(const Object& object, std::uint8_t moved) {
        if (needs_block()) {
            assert(blocks_.size() < blocks_.capacity());
            blocks_.push_back(&pool_.take());
            last_block().notes = unused_notes;
        }
        write(place_in(last_block(), size_++ % block_size), last_block(), object, moved);
    }

    // The last object takes its place.
    void erase(Place place) {
        assert(size_ > 0);
        Block& end = last_block();
        const std::uint32_t last = --size_ % block_size;
        if (place != place_in(end, last)) {
            if (last >= 8) prefetch(&slots_[end.slots[last - 8]], 0, 1); // more erasures are likely to follow
            write(place, pool_.block_at(place), read(end, last), end.notes.moved[last]);
        }
        end.notes.generations[last] = no_generation;
        if (last == 0) release_last_block();
    }

    void clear() {
        while (!blocks_.empty()) release_last_block();
        size_ = 0;
    }

    // Whether the movers from `first` on have exactly these handles. They must not run past the block.
    static bool have_handles(const Block& block, std::size_t first, std::span<const Handle> handles) {
        std::uint32_t different = 0;
        for (std::size_t i = 0; i < handles.size(); ++i)
            different |= (handles[i].index ^ block.slots[first + i]) |
                         (handles[i].generation ^ block.notes.generations[first + i]) |
                         (handles[i].generation & Slot::home_mask); // so that no_generation matches no handle
        return different == 0;
    }

    // The copy that a block keeps. An object whose generation does not fit is found through its slot.
    static std::uint16_t short_generation(std::uint32_t generation) {
        return static_cast<std::uint16_t>(std::min<std::uint32_t>(generation, no_generation));
    }

    // The place after the last single move, which is likely to be the next.
    struct Guess {
        Block* block = nullptr;
        std::uint32_t position = block_size;
    };
    Guess guess;

private:
    static constexpr std::uint16_t no_generation = 0xffff; // no handle's, since it has the home bits set
    static constexpr MoverNotes unused_notes = [] {
        MoverNotes notes = {};
        notes.generations.fill(no_generation);
        return notes;
    }();

    Block& last_block() const { return block(blocks_.size() - 1); }

    void release_last_block() {
        pool_.release(last_block());
        blocks_.pop_back();
        guess = {};
    }

    // Reads nothing of the block, which is seldom in the cache.
    void write(Place place, Block& block, const Object& object, std::uint8_t moved) {
        const std::uint32_t position = place % block_size;
        Slot& slot = slots_[object.slot];
        const Slot updated = {place, Slot::tag_for(slot.tag, home())};
        if (spheres_) {
            std::memcpy(&block.values[position * floats_in(true)], object.values.data(), sizeof(Sphere));
        } else {
            std::memcpy(&block.values[position * floats_in(false)], object.values.data(), sizeof(Box));
        }
        object.write_labels(block, position, pool_.has_layers());
        block.notes.moved[position] = moved;
        block.notes.generations[position] = short_generation(updated.generation());
        slot = updated;
    }

    bool spheres_;
    BlockPool& pool_;
    SlotTable& slots_;
    std::pmr::vector<BlockBounds*> blocks_;
    std::uint32_t size_ = 0;
};

} // namespace frusta::detail
