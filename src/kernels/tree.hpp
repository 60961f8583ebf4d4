// The memory that a scene's tree is made of: 16 objects to a leaf, 16 leaves to a block, 16 blocks to a cell.
#pragma once

#include "frusta/bounds.hpp"
#include "frusta/volume.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace frusta::detail {

inline constexpr std::uint32_t node_width = 16;
inline constexpr std::uint32_t block_size = node_width * node_width;
inline constexpr std::uint32_t cell_size = node_width * block_size;

// For each plane of a volume, a bit for each child of a node that it crosses.
using Crossings = std::array<std::uint32_t, max_planes>;

// The boxes of 16 children, in columns in the order of a Box's floats. All are finite.
struct alignas(64) Node {
    std::array<std::array<float, node_width>, 6> column;
};

struct MoverNotes {
    std::array<std::uint8_t, block_size> moved; // the frame of the last move
    // The generation in each object's handle, if it fits, so that handles can be checked without their slots.
    std::array<std::uint16_t, block_size> generations;
};

// All objects live in blocks, so that memory passes freely between the tree and the movers.
struct alignas(64) Block {
    // In the tree, columns of block_size floats, all finite and in order. For movers, an array of Box or Sphere.
    std::array<float, std::size_t{6} * block_size> values;
    std::array<std::uint32_t, block_size> ids;
    std::array<std::uint32_t, block_size> slots; // the index in each object's handle
    union {
        Node leaves; // in the tree
        MoverNotes notes;
    };
    std::array<std::uint16_t, node_width> live; // in the tree: a bit for each place that holds an object
    std::uint32_t cell;                         // in the tree: which one
    std::uint32_t number;                       // in the pool
    std::uint32_t* layers;                      // null until the scene uses layers
    Block* next_free;
};

inline Bounds columns_of(const Block& block, bool spheres) {
    const auto column = [&block](std::size_t i) { return block.values.data() + i * block_size; };
    if (spheres) return SphereColumns{column(0), column(1), column(2), column(3), block_size};
    return BoxColumns{column(0), column(1), column(2), column(3), column(4), column(5), block_size};
}

// The movers of one kind, which fill each block but the last.
struct MoverBlocks {
    const Block* const* blocks;
    std::size_t count;
    bool spheres;

    Bounds bounds_of(std::size_t block) const {
        const float* values = blocks[block]->values.data();
        const std::size_t size = std::min<std::size_t>(block_size, count - block * block_size);
        return spheres ? Bounds(Strided<Sphere>(values, size)) : Bounds(Strided<Box>(values, size));
    }
};

struct Cell {
    Node boxes;
    std::array<Block*, node_width> blocks;
    bool spheres;
    std::uint32_t used;   // places filled, in order, some of which are holes by now
    std::uint32_t sorted; // how many of those were put in order by the last rebuild
    std::uint32_t live;

    std::uint32_t block_count() const { return (used + block_size - 1) / block_size; }
};

} // namespace frusta::detail
