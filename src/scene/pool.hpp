// The blocks of one scene. They are allocated as it grows, and only change hands after that.
#pragma once

#include "scene/block.hpp"
#include "scene/slots.hpp"

#include <algorithm>
#include <memory_resource>
#include <vector>

namespace frusta::detail {

// Geometric growth, in steps small enough to keep the memory for each object near its least.
template <class T>
void reserve_gently(std::pmr::vector<T>& vector, std::size_t count) {
    if (count > vector.capacity()) vector.reserve(std::max(count, vector.capacity() + vector.capacity() / 4));
}

class BlockPool {
public:
    explicit BlockPool(std::pmr::memory_resource* memory) : blocks_(memory) {}
    BlockPool(const BlockPool&) = delete;
    BlockPool& operator=(const BlockPool&) = delete;
    ~BlockPool();

    Block& block_at(Place place) const { return *blocks_[place / block_size]; }

    void reserve(std::size_t blocks);

    bool has_layers() const { return has_layers_; }
    // Gives every block a column of layers, with its objects in all of them.
    void add_layers();

    // The blocks that are in use or free, and those of them that are free.
    std::size_t size() const { return in_service_; }
    std::size_t count_free() const;

    bool exhausted() const { return first_free_ == nullptr; }
    Block& take();
    void release(Block& block) { block.next_free = std::exchange(first_free_, &block); }

private:
    std::pmr::polymorphic_allocator<> allocator() const { return blocks_.get_allocator(); }
    std::uint32_t* new_layers() const;

    std::pmr::vector<Block*> blocks_;
    std::size_t in_service_ = 0; // those after these still wait for their layers
    Block* first_free_ = nullptr;
    bool has_layers_ = false;
};

inline Place place_in(const Block& block, std::uint32_t position) { return block.number * block_size + position; }

} // namespace frusta::detail
