// The memory that a scene's objects live in: 16 objects to a leaf, 16 leaves to a block, 16 blocks to a cell.
#pragma once

#include "kernels/layout.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace frusta::detail {

inline constexpr std::uint32_t cell_size = node_width * block_size;

constexpr std::uint32_t blocks_for(std::size_t objects) {
    return static_cast<std::uint32_t>((objects + block_size - 1) / block_size);
}

struct MoverNotes {
    std::array<std::uint8_t, block_size> moved; // the frame of the last move
    // The generation in each object's handle, if it fits, so that handles can be checked without their slots.
    std::array<std::uint16_t, block_size> generations;
    LeafOrder order; // the movers under this block's leaves, which are any of its section's
};

// All objects live in blocks, so that memory passes freely between the tree and the movers. The kernels see only the
// bounds.
struct Block : BlockBounds {
    std::array<std::uint32_t, block_size> ids;
    std::array<std::uint32_t, block_size> slots; // the index in each object's handle
    Node leaves;
    MoverNotes notes;      // among the movers
    LeafBits live;         // in the tree: a bit for each place that holds an object
    std::uint32_t cell;    // in the tree: which one. Among the movers: its own index
    std::uint32_t number;  // in the pool
    std::uint32_t* layers; // null until the scene uses layers
    Block* next_free;
};

struct Cell {
    Node boxes;
    std::array<Block*, node_width> blocks;
    bool spheres;
    std::uint32_t used;   // places filled, in order, some of which are holes by now
    std::uint32_t sorted; // how many of those were put in order by the last rebuild
    std::uint32_t live;
    std::array<float, 3> center; // about the middle of its objects, which one huge object does not shift

    std::uint32_t block_count() const { return blocks_for(used); }
};

} // namespace frusta::detail
