// The sizes and shapes of the memory that the kernels work on.
#pragma once

#include "frusta/bounds.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace frusta::detail {

// A run is the objects whose results fill one word, with a bit for each.
inline constexpr std::size_t run_size = 64;
// A chunk is what every view tests in turn. Its columns take 8 KiB at most, so they fit the first-level cache and a
// small stack.
constexpr std::size_t chunk_size(bool spheres) { return (spheres ? 8 : 5) * run_size; }
// A stretch is what one view scans in one go. It is long enough to be read in several streams, and fits the
// second-level cache. With a power of two, the streams would compete for the same cache sets.
inline constexpr std::size_t stretch_size = 132 * run_size;

// In a scene's tree, a node has this many children, and a leaf this many objects.
inline constexpr std::uint32_t node_width = 16;
// A block is the objects of one node of leaves.
inline constexpr std::uint32_t block_size = node_width * node_width;

// Kernels store whole vectors, so a list of indices needs this much room past its last entry.
inline constexpr std::size_t list_padding = 16;

// An array of this many bytes comes from memory, however often it is read.
inline constexpr std::size_t larger_than_cache = std::size_t{16} << 20;

// Tests give a bit for each object, and lists are made from the bits afterwards. Done together, each store's address
// would wait for a test, and processors that do not guess addresses would stall every later load.
using Word = std::uint64_t;
constexpr std::size_t words_for(std::size_t objects) { return (objects + run_size - 1) / run_size; }

template <std::size_t Objects>
using Bits = std::array<Word, words_for(Objects)>;

constexpr Word low_bits(std::size_t count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }

// Clears the lowest set bit, and returns its position.
template <class Integer>
std::size_t take_lowest(Integer& bits) {
    const auto lowest = static_cast<std::size_t>(std::countr_zero(bits));
    bits &= bits - 1;
    return lowest;
}

// Whether the kernels test this shape as it is stored.
constexpr bool is_plain(Bounds::Shape shape) { return shape == Bounds::Shape::sphere || shape == Bounds::Shape::box; }

// Refers to spheres or boxes that have a column for each of their floats.
struct ColumnView {
    std::array<const float*, 6> columns;
    std::size_t count;
    bool spheres;

    Bounds bounds() const {
        const auto [a, b, c, d, e, f] = columns;
        return spheres ? Bounds(SphereColumns{a, b, c, d, count}) : Bounds(BoxColumns{a, b, c, d, e, f, count});
    }

    template <class Bound>
    Bound at(std::size_t i) const {
        const Vec3 first = {columns[0][i], columns[1][i], columns[2][i]};
        if constexpr (std::same_as<Bound, Sphere>) {
            return {first, columns[3][i]};
        } else {
            return {first, {columns[3][i], columns[4][i], columns[5][i]}};
        }
    }
};

// Spheres or boxes, with a column for each of their floats.
template <std::size_t Count>
struct alignas(64) Columns {
    std::array<float, 6 * Count> values;

    float* column(std::size_t index) { return values.data() + index * Count; }
    const float* column(std::size_t index) const { return values.data() + index * Count; }

    ColumnView view(bool spheres, std::size_t count = Count) const {
        return {{column(0), column(1), column(2), column(3), column(4), column(5)}, count, spheres};
    }
};

// The boxes of a node's children. All are finite.
using Node = Columns<node_width>;
inline constexpr std::uint32_t all_children = (1U << node_width) - 1;

// For each child of a node, a bit for each plane that its box crosses.
using CrossedPlanes = std::array<std::uint32_t, node_width>;

// For each leaf of a block, a bit for each of its objects.
using LeafBits = std::array<std::uint16_t, node_width>;

// The positions of the movers in 16 leaves.
using LeafOrder = std::array<std::uint16_t, block_size>;

// The bounds of a block. In the tree they are columns, all finite and in order. Among the movers they are a plain
// array.
using BlockBounds = Columns<block_size>;

// An array of spheres or boxes that fills each block but the last.
struct BlockArray {
    const BlockBounds* const* blocks;
    std::size_t count;
    bool spheres;

    std::size_t size_of_block(std::size_t block) const {
        return std::min<std::size_t>(block_size, count - block * block_size);
    }

    Bounds bounds_of_block(std::size_t block) const {
        const float* values = blocks[block]->values.data();
        const std::size_t size = size_of_block(block);
        return spheres ? Bounds(Strided<Sphere>(values, size)) : Bounds(Strided<Box>(values, size));
    }
};

} // namespace frusta::detail
