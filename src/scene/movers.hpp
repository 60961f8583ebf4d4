// The objects of one kind that are not in the tree: a plain array, in blocks, which is scanned like any other.
// Objects join it in the order of their first move, so a caller who moves them in that order writes in sequence.
#pragma once

#include "scene/object.hpp"
#include "scene/pool.hpp"
#include "scene/slots.hpp"

#include <algorithm>
#include <cstring>

namespace frusta::detail {

class Movers {
public:
    Movers(bool spheres, BlockPool& pool, SlotTable& slots, std::pmr::memory_resource* memory)
        : spheres_(spheres), pool_(pool), slots_(slots), blocks_(memory) {}

    bool spheres() const { return spheres_; }
    std::uint32_t size() const { return size_; }
    void reserve(std::size_t objects) { reserve_gently(blocks_, objects / block_size + 1); }

    std::size_t block_count() const { return blocks_.size(); }
    Block& block(std::size_t index) const { return *blocks_[index]; }
    std::uint32_t size_of_block(std::size_t index) const {
        return std::min(block_size, size_ - static_cast<std::uint32_t>(index) * block_size);
    }
    Bounds bounds_of_block(std::size_t index) const {
        const float* values = blocks_[index]->values.data();
        return spheres_ ? Bounds(Strided<Sphere>(values, size_of_block(index)))
                        : Bounds(Strided<Box>(values, size_of_block(index)));
    }

    Object read(const Block& block, std::uint32_t position) const {
        Object object;
        object.values = spheres_ ? Object::floats_of(Strided<Sphere>(block.values.data(), block_size)[position])
                                 : Object::floats_of(Strided<Box>(block.values.data(), block_size)[position]);
        object.read_labels(block, position);
        return object;
    }

    // The next push takes a block from the pool.
    bool needs_block() const { return size_ % block_size == 0; }

    void push(const Object& object, std::uint8_t moved) {
        if (needs_block()) {
            blocks_.push_back(&pool_.take());
            blocks_.back()->moved = {};
        }
        write(*blocks_.back(), size_++ % block_size, object, moved);
    }

    // The last object takes its place.
    void erase(Block& block, std::uint32_t position) {
        Block& last_block = *blocks_.back();
        const std::uint32_t last = --size_ % block_size;
        if (&block != &last_block || position != last)
            write(block, position, read(last_block, last), last_block.moved[last]);
        if (last == 0) {
            pool_.release(last_block);
            blocks_.pop_back();
        }
    }

    void clear() {
        for (; !blocks_.empty(); blocks_.pop_back()) pool_.release(*blocks_.back());
        size_ = 0;
    }

private:
    void write(Block& block, std::uint32_t position, const Object& object, std::uint8_t moved) {
        if (spheres_) {
            std::memcpy(&block.values[position * floats_in(true)], object.values.data(), sizeof(Sphere));
        } else {
            std::memcpy(&block.values[position * floats_in(false)], object.values.data(), sizeof(Box));
        }
        object.write_labels(block, position);
        block.moved[position] = moved;
        slots_[object.slot].set(spheres_ ? Home::moving_sphere : Home::moving_box, place_in(block, position));
    }

    bool spheres_;
    BlockPool& pool_;
    SlotTable& slots_;
    std::pmr::vector<Block*> blocks_;
    std::uint32_t size_ = 0;
};

} // namespace frusta::detail
