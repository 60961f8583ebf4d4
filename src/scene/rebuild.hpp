// Reads and writes the objects of one cell.
#pragma once

#include "scene/block.hpp"
#include "scene/object.hpp"
#include "scene/order.hpp"
#include "scene/pool.hpp"

#include <memory_resource>
#include <span>
#include <vector>

namespace frusta::detail {

// Writes straight to the destination. Copying the object afterwards would stall on these narrow stores.
inline void read_resting(const Block& block, std::uint32_t position, Object& object) {
    for (std::size_t i = 0; i < 6; ++i) object.values[i] = block.values[i * block_size + position];
    object.read_labels(block, position);
}

inline Object read_resting(const Block& block, std::uint32_t position) {
    Object object;
    read_resting(block, position, object);
    return object;
}

inline void write_resting(Block& block, std::uint32_t position, const Object& object) {
    for (std::size_t i = 0; i < 6; ++i) block.values[i * block_size + position] = object.values[i];
    object.write_labels(block, position, block.layers != nullptr);
}

// Room for the objects of one cell while it is rewritten.
class RebuildScratch {
public:
    explicit RebuildScratch(std::pmr::memory_resource* memory) : objects_(memory), keys_(memory), sizes_(memory) {}

    void reserve(std::size_t objects);

    // Copies the cell's objects, and returns a key for each, in the cell's order.
    std::span<Key> load(const Cell& cell);
    const Object& object(const Key& key) const { return objects_[key.index]; }
    // Puts the keys in the order of the tree.
    std::span<Key> arrange(std::span<Key> keys) {
        detail::arrange(keys, sizes_, keys_.data() + objects_.size());
        return keys;
    }

    // Fills the cell's first blocks with these objects, and returns the box around them.
    Floats store(std::span<const Key> keys, Cell& cell, const SlotTable& slots) const;

private:
    std::pmr::vector<Object> objects_;
    std::pmr::vector<Key> keys_; // twice as many, for sorting
    std::pmr::vector<float> sizes_;
};

} // namespace frusta::detail
