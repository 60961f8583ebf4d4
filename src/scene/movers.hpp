// The objects of one kind that are not in the tree: a plain array, in blocks, which is scanned like any other.
// It follows the order in which the caller moves them, so that moving writes in sequence.
#pragma once

#include "scene/move_order.hpp"
#include "scene/mover_trees.hpp"
#include "scene/object.hpp"
#include "scene/pool.hpp"
#include "scene/slots.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <numeric>
#include <span>

namespace frusta::detail {

// Chooses the movers that have kept still for so many frames.
struct StillFor {
    std::uint8_t now = 0, frames = 0;

    bool holds(std::uint8_t moved) const { return static_cast<std::uint8_t>(now - moved) >= frames; }
};

class Movers {
public:
    Movers(bool spheres, BlockPool& pool, SlotTable& slots, std::pmr::memory_resource* memory)
        : trees(memory), spheres_(spheres), pool_(pool), slots_(slots), blocks_(memory) {}

    bool spheres() const { return spheres_; }
    Home home() const { return spheres_ ? Home::moving_sphere : Home::moving_box; }
    std::uint32_t size() const { return size_; }
    void reserve(std::size_t objects) { reserve_gently(blocks_, objects / block_size + 1); }

    std::size_t block_count() const { return blocks_.size(); }
    Block& block(std::size_t index) const { return *static_cast<Block*>(blocks_[index]); }
    BlockArray array() const { return {blocks_.data(), size_, spheres_}; }

    BlockArray section(std::size_t index) const {
        return {blocks_.data() + index * blocks_in_section, std::min(section_size, size_ - index * section_size),
                spheres_};
    }
    static std::size_t position_of(const Block& block, std::size_t position_in_block) {
        return std::size_t{block.cell} * block_size + position_in_block;
    }

    std::size_t count_still(std::size_t index, StillFor still) const {
        const auto moved = std::span(block(index).notes.moved).first(array().size_of_block(index));
        std::uint16_t count = 0;
        for (const std::uint8_t frame : moved) count = static_cast<std::uint16_t>(count + (still.holds(frame) ? 1 : 0));
        return count;
    }

    // Returns their positions in the block, ascending.
    std::span<std::uint8_t> find_still(std::size_t index, StillFor still,
                                       std::array<std::uint8_t, block_size>& room) const {
        const std::size_t size = array().size_of_block(index);
        std::iota(room.begin(), room.end(), 0);
        if (count_still(index, still) == size) return {room.data(), size};
        const auto moves = [&](std::uint8_t i) { return !still.holds(block(index).notes.moved[i]); };
        return {room.data(), std::remove_if(room.data(), room.data() + size, moves)};
    }

    // Has to be told of every bound that is written.
    void note_changed(const Block& block, std::size_t first, std::size_t count = 1) {
        if (trees.any_fitted()) [[unlikely]]
            trees.note_changed(position_of(block, first), count);
    }

    // Puts a mover where `order` wants it, and returns its place.
    Place follow_order(Place place) {
        Block& from = pool_.block_at(place);
        if (order.is_placed(position_of(from, place % block_size))) return place;
        const std::size_t wanted = order.take_place();
        Block& to = block(wanted / block_size);
        const Place target = place_in(to, wanted % block_size);
        if (target == place) return place;
        if (wanted % block_size + 16 < block_size) prefetch(&slots_[to.slots[wanted % block_size + 16]], 0, 1);
        const Object displaced = read(to, wanted % block_size);
        const std::uint8_t moved = to.notes.moved[wanted % block_size];
        write(target, to, read(from, place % block_size), from.notes.moved[place % block_size]);
        write(place, from, displaced, moved);
        return target;
    }

    Floats bound(const Block& block, std::uint32_t position) const {
        const float* values = &block.values[position * floats_in(spheres_)];
        return {values[0], values[1], values[2], values[3], spheres_ ? 0 : values[4], spheres_ ? 0 : values[5]};
    }

    Object read(const Block& block, std::uint32_t position) const {
        Object object;
        object.values = bound(block, position);
        object.read_labels(block, position);
        return object;
    }

    // The next push takes a block from the pool.
    bool needs_block() const { return size_ % block_size == 0; }

    void push(const Object& object, std::uint8_t moved) {
        if (needs_block()) {
            assert(blocks_.size() < blocks_.capacity());
            blocks_.push_back(&pool_.take());
            last_block().cell = static_cast<std::uint32_t>(blocks_.size() - 1);
            last_block().notes.generations.fill(no_generation);
            trees.note_block_added_or_removed(blocks_.size() - 1);
        }
        write(place_in(last_block(), size_++ % block_size), last_block(), object, moved);
    }

    // The last object takes its place.
    void erase(Place place) {
        assert(size_ > 0);
        Block& end = last_block();
        const std::uint32_t last = (size_ - 1) % block_size;
        if (place != place_in(end, last)) {
            if (last >= 8) prefetch(&slots_[end.slots[last - 8]], 0, 1); // more erasures are likely to follow
            write(place, pool_.block_at(place), read(end, last), end.notes.moved[last]);
        }
        erase_last(1);
    }

    // They lie in one block.
    void erase_last(std::uint32_t count) {
        size_ -= count;
        std::fill_n(&last_block().notes.generations[size_ % block_size], count, no_generation);
        if (size_ % block_size == 0) release_last_block();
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
    MoveOrder order;
    MoverTrees trees;

private:
    static constexpr std::uint16_t no_generation = 0xffff; // no handle's, since it has the home bits set

    Block& last_block() const { return block(blocks_.size() - 1); }

    void release_last_block() {
        pool_.release(last_block());
        blocks_.pop_back();
        trees.note_block_added_or_removed(blocks_.size());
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
        note_changed(block, position);
    }

    bool spheres_;
    BlockPool& pool_;
    SlotTable& slots_;
    std::pmr::vector<BlockBounds*> blocks_;
    std::uint32_t size_ = 0;
};

} // namespace frusta::detail
