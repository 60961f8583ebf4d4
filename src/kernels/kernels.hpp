// The SIMD kernels, as one table of functions for each instruction set.
#pragma once

#include "frusta/bounds.hpp"
#include "frusta/frustum.hpp"
#include "frusta/instruction_set.hpp"
#include "frusta/view.hpp"
#include "kernels/prefetch.hpp"
#include "kernels/tree.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace frusta::detail {

// Kernels store whole vectors, so a list of indices needs this much room past its last entry.
inline constexpr std::size_t list_padding = 16;

// Tests give a bit for each object, in words of this many, and lists are made from the bits afterwards. Done together,
// each store's address would wait for a test, and processors that do not guess addresses would stall every later load.
inline constexpr std::size_t run_size = 64;
using Word = std::uint64_t;
constexpr std::size_t words_for(std::size_t objects) { return (objects + run_size - 1) / run_size; }

template <class Bits>
std::size_t take_lowest(Bits& bits) {
    const auto lowest = static_cast<std::size_t>(std::countr_zero(bits));
    bits &= bits - 1;
    return lowest;
}

using BlockBits = std::array<Word, words_for(block_size)>;
using CellBits = std::array<BlockBits, node_width>;

// Bounds of any layout, copied into the columns that the tests read.
template <std::size_t Count>
struct alignas(64) Columns {
    std::array<std::array<float, Count>, 6> column;
};

// An array of this many bytes comes from memory, however often it is read.
inline constexpr std::size_t larger_than_cache = std::size_t{16} << 20;

// A stretch is scanned in one go. It is long enough for several streams, and fits the second cache. A power of two
// would have the streams compete for the same sets of the first.
inline constexpr std::size_t stretch_size = std::size_t{33} * block_size;
using StretchBits = std::array<Word, words_for(stretch_size)>;

// A chunk stays in the first cache while every view and rule reads it.
inline constexpr std::size_t chunk_size = 1024;
using Stage = Columns<chunk_size>;

// False if the kernels would read past each matrix, as for twelve floats that are said to be 4x4.
inline bool fit_their_layout(const Matrices& matrices) {
    const std::size_t stride = matrices.first_elements.stride;
    const std::size_t floats = matrices.layout == MatrixLayout::columns_4x4 ? 16 : 12;
    return matrices.size() == 0 || stride == 0 || stride >= floats * sizeof(float);
}

// A view's rules, ready for the kernels.
struct Filter {
    const Frustum* frustum;
    const Rules* rules;
    bool measures; // whether any rule needs distances or sizes
    Vec3 eye;
    float eye_error;
    bool perspective;
    float pixels_per_unit; // at a distance of 1, if in perspective
    float min_pixels;
    std::span<const float> thresholds;
    float hysteresis;
};

struct Measures {
    float nearest, farthest, pixels;
};

// The objects that a filter is applied to.
struct Subjects {
    const Bounds* bounds;
    std::size_t first_index;  // levels of detail are indexed from this,
    const std::uint32_t* ids; // or by these, if set
};

struct Kernels {
    bool (*intersects_sphere)(const PlaneSet& outer, const Sphere& sphere);
    bool (*intersects_box)(const PlaneSet& outer, const Box& box);
    bool (*intersects_oriented)(const PlaneSet& outer, const OrientedBox& box);
    bool (*contains_sphere)(const PlaneSet& inner, const Sphere& sphere);
    bool (*contains_box)(const PlaneSet& inner, const Box& box);
    bool (*contains_oriented)(const PlaneSet& inner, const OrientedBox& box);
    Box (*transform_box)(const Box& box, const float* matrix);
    Box (*transform_box_in_double)(const Box& box, const double* matrix);

    // Sets a bit for each of `count` bounds from `first` on that passes the planes, and clears the others.
    void (*scan)(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t count, Word* bits);
    // The same, from the start of a block on.
    void (*scan_movers)(const PlaneSet& planes, const MoverBlocks& movers, std::size_t first, std::size_t count,
                        Word* bits);
    // Clears the bits of the objects that are in none of the wanted layers.
    void (*keep_layers)(Strided<std::uint32_t> layers, std::uint32_t wanted, Word* bits);
    // List first + i, or ids[i], for each set bit i, and return how many there are.
    std::size_t (*list_indices)(std::span<const Word> bits, std::uint32_t first, std::uint32_t* list);
    std::size_t (*list_ids)(std::span<const Word> bits, const std::uint32_t* ids, std::uint32_t* list);
    std::size_t (*count_bits)(std::span<const Word> bits);

    // Asks memory for bounds that will be read soon. They need not exist.
    void (*fetch)(const Bounds& bounds, std::size_t first, std::size_t count);
    // Copies at most chunk_size bounds, and returns them as spheres or boxes in columns.
    Bounds (*stage)(const Bounds& bounds, std::size_t first, std::size_t count, Stage& stage);
    // Holds them as the planes judge them. It is unknown if any is swapped, infinite, empty or NaN.
    Box (*box_of_staged)(const Bounds& staged);

    // Copies whole cache lines without reading the old ones. hwy::FlushStream() has to follow.
    void (*stream)(const void* from, std::size_t floats, float* to);

    // Narrows a list in place to what the exact test and the distance and size rules keep, and sets their levels.
    // The list needs its padding. `level_missing` is set if an object lies past the end of the levels.
    std::size_t (*filter)(const Filter& filter, const Subjects& subjects, std::uint32_t* indices, std::size_t count,
                          bool& level_missing);
    Measures (*measure)(const Filter& filter, const Bounds& one_bound);

    // Returns the children in view, among `children`, and if there are any, which of them each plane crosses.
    std::uint32_t (*open_node)(const PlaneSet& planes, const Node& node, std::uint32_t children, Crossings& crossings);
    // Tests a cell against the planes that it crosses. Returns the blocks in view, and sets the bits of those only.
    std::uint32_t (*walk_cell)(const PlaneSet& planes, const Cell& cell, std::uint32_t crossed, CellBits& bits);

    Box (*box_of_points)(Strided<Vec3> points);
    // The point with the greatest |(point - center) * scale|, as floats judge it, or one with a NaN.
    std::size_t (*farthest_point)(Strided<Vec3> points, Vec3 center, Vec3 scale);
};

// Null if this machine or build lacks the set.
const Kernels* kernels_for(InstructionSet set);

extern std::atomic<const Kernels*> chosen_kernels;
const Kernels& choose_best_kernels();

inline const Kernels& kernels() {
    const Kernels* chosen = chosen_kernels.load(std::memory_order_relaxed);
    return chosen != nullptr ? *chosen : choose_best_kernels();
}

} // namespace frusta::detail
