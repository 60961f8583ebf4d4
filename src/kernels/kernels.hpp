// The SIMD kernels, as one table of functions for each instruction set.
#pragma once

#include "frusta/bounds.hpp"
#include "frusta/instruction_set.hpp"
#include "frusta/volume.hpp"
#include "kernels/depth.hpp"
#include "kernels/layout.hpp"
#include "kernels/prefetch.hpp"
#include "kernels/queries.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace frusta::detail {

// False if the kernels would read past each matrix, as for twelve floats that are said to be 4x4.
inline bool fit_their_layout(const Matrices& matrices) {
    const std::size_t stride = matrices.first_elements.stride;
    return matrices.size() == 0 || stride == 0 || stride >= floats_in(matrices.layout) * sizeof(float);
}

inline bool has_its_matrices(const Bounds& bounds) {
    return bounds.layout != Bounds::Layout::instances ||
           (bounds.world.size() == bounds.count && fit_their_layout(bounds.world));
}

// A point to measure from, and how things look from there.
struct Gauge {
    Vec3 position;
    float position_error;
    // A measure that is not needed may come out as anything.
    bool needs_farthest = true, needs_pixels = false;
    bool perspective = true;
    float pixels_per_unit = 0; // at a distance of 1, if in perspective
};

// Distances to a bound, and its size in pixels. All are rounded towards keeping it, and a NaN gives a value that does.
template <class Value>
struct Measures {
    Value nearest, farthest, pixels;
};

struct alignas(64) RunValues : std::array<float, run_size> {};
struct alignas(64) RunLevels : std::array<std::uint32_t, run_size> {};

// An object's level of detail stays as it is while it lies between these.
struct LevelRanges {
    RunLevels finest, coarsest;
};

// A bit for each box that surely misses a volume, and for each that surely does not.
struct Decided {
    Word outside, touching;
};

// A name is two numbers of 32 bits.
struct NamedBounds {
    const void *names, *bounds;
    std::size_t count;
    bool spheres;
    bool past_cache; // write without reading the old bounds. hwy::FlushStream() has to follow.
};

// Room for bounds that starts on a cache line, and its names in columns. An odd second number matches nothing.
struct NamedPlaces {
    const std::uint32_t* firsts;
    const std::uint16_t* seconds;
    float* bounds;
};

struct Kernels {
    std::int64_t target; // as Highway numbers them

    // One bound. `contains` tells whether all of it is inside the planes.
    bool (*intersects_sphere)(const PlaneSet& planes, const Sphere& sphere);
    bool (*intersects_box)(const PlaneSet& planes, const Box& box);
    bool (*intersects_oriented)(const PlaneSet& planes, const OrientedBox& box);
    bool (*contains_sphere)(const PlaneSet& planes, const Sphere& sphere);
    bool (*contains_box)(const PlaneSet& planes, const Box& box);
    bool (*contains_oriented)(const PlaneSet& planes, const OrientedBox& box);
    Measures<float> (*measure_sphere)(const Gauge& gauge, const Sphere& sphere);
    Measures<float> (*measure_box)(const Gauge& gauge, const Box& box);
    Box (*transform_box)(const Box& box, const float* matrix);
    Box (*transform_box_in_double)(const Box& box, const double* matrix);

    // Sets a bit for each of `count` bounds from `first` on that passes the planes, and clears the others.
    void (*scan)(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t count, Word* bits);
    // The same, from the start of a block on.
    void (*scan_blocks)(const PlaneSet& planes, const BlockArray& array, std::size_t first, std::size_t count,
                        Word* bits);
    // The same for meshlets, which also have to pass their cones.
    void (*scan_meshlets)(const LocalView& view, const MeshletGroup* groups, std::size_t count, Word* bits);
    // The same for at most a run, which it may change.
    Word (*test_run)(const PlaneSet& planes, Columns<run_size>& columns, bool spheres, std::size_t count);
    // Clears the bits of the objects that are in none of the wanted layers.
    void (*keep_layers)(Strided<std::uint32_t> layers, std::uint32_t wanted, Word* bits);
    // List first + i, or ids[i], for each set bit i, and return how many there are. `list` may be `ids`.
    std::size_t (*list_indices)(std::span<const Word> bits, std::uint32_t first, std::uint32_t* list);
    std::size_t (*list_ids)(std::span<const Word> bits, const std::uint32_t* ids, std::uint32_t* list);
    std::size_t (*count_bits)(std::span<const Word> bits);

    // Prefetches bounds that will be read soon. They need not exist.
    void (*fetch)(const Bounds& bounds, std::size_t first, std::size_t count);
    // Copies bounds of any layout into columns of `pitch` floats, as spheres or boxes. `to` is aligned as Columns are.
    ColumnView (*copy_columns)(const Bounds& bounds, std::size_t first, std::size_t count, float* to,
                               std::size_t pitch);
    // The same for ascending indices. It reads them up to a whole number of vectors.
    void (*gather)(const Bounds& bounds, const std::uint32_t* indices, std::size_t count, Columns<run_size>& to);
    // For instances of boxes: the sphere around each turned box, which stays the same as the box turns.
    void (*gather_spheres)(const Bounds& bounds, const std::uint32_t* indices, std::size_t count,
                           Columns<run_size>& to);
    // The box around columns that were copied. It is unknown_box if any bound is swapped, infinite, empty or NaN.
    Box (*box_of_columns)(const ColumnView& columns);

    // These take at most a run of bounds in columns, and read them up to a whole number of vectors.
    // With `merge`, each measure changes only where the new one keeps more.
    void (*measure)(const Gauge& gauge, const ColumnView& columns, bool merge, Measures<RunValues>& measures);
    Word (*centers_outside)(const PlaneSet& planes, const ColumnView& columns);
    // The ordinary bounds for which `contains` is true. The planes have no slack.
    Word (*contained)(const PlaneSet& planes, const ColumnView& columns);
    // A bit for each of the first `count` values that is above the limit, or below it.
    Word (*above)(const RunValues& values, std::size_t count, float limit);
    Word (*below)(const RunValues& values, std::size_t count, float limit);
    void (*level_ranges)(const RunValues& pixels, std::size_t count, std::span<const float> thresholds,
                         float hysteresis, LevelRanges& ranges);

    // Tests a node's children against the chosen planes, and returns those that pass. The planes have no slack.
    std::uint32_t (*test_node)(const PlaneSet& planes, std::uint32_t chosen, const Node& node, CrossedPlanes& crossed);
    // Sets a bit for each live object of these leaves that passes those of the chosen planes that its leaf crosses.
    void (*test_leaves)(const PlaneSet& planes, std::uint32_t chosen, const BlockBounds& block, bool spheres,
                        std::uint32_t leaves, const CrossedPlanes& crossed, const LeafBits& live,
                        Bits<block_size>& bits);

    // A box is undecided within `error` of a plane, for each unit of its distance from the origin.
    Decided (*test_bevels)(std::span<const Plane> bevels, float error, const ColumnView& columns);

    // For a run of any bounds, the children of a node, and the live objects of some leaves.
    Word (*touching)(const Region& region, const ColumnView& columns);
    std::uint32_t (*touching_children)(const Region& region, const Node& node);
    void (*touching_in_leaves)(const Region& region, const BlockBounds& block, bool spheres, std::uint32_t leaves,
                               const LeafBits& live, Bits<block_size>& bits);
    // For each bound, a bit for each face of a cube map about the lamp that it reaches into, of those that are wanted.
    // Returns the bounds that have any.
    Word (*cube_faces)(const Gauge& lamp, std::uint32_t wanted, const ColumnView& columns, RunLevels& faces);
    // These also tell where the ray enters each box. A sphere counts as the box around it.
    Word (*crossed)(const Slabs& ray, const ColumnView& columns, RunValues& distances);
    std::uint32_t (*crossed_children)(const Slabs& ray, const Node& node, std::array<float, node_width>& distances);

    // Copies a leaf's worth of bounds at a time while their names match, and returns how many it did. It prefetches
    // the places that come next.
    std::size_t (*copy_matching)(const NamedBounds& from, const NamedPlaces& to, std::ptrdiff_t bytes_to_next);
    // In these two, a position past the end of the array stands for the last one. The first reads positions up to a
    // whole number of vectors, and the second returns the box around the leaves.
    void (*gather_movers)(const BlockArray& array, const std::uint16_t* positions, std::size_t count,
                          Columns<run_size>& to);
    Box (*fit_leaves)(const BlockArray& array, const LeafOrder& order, Node& leaves);
    void (*place_on_curve)(const Curve& curve, const ColumnView& columns, RunLevels& places);

    // Makes the tests quicker for what was drawn since it was last called.
    void (*summarize)(const DepthGrid& grid);
    // Those of the chosen objects of a run that are hidden. A node is hidden only if all that it may hold is.
    Word (*hidden)(const DepthTest& test, const ColumnView& columns, Word objects, bool nodes);
    // The children of a node that may hold anything hidden.
    Word (*touch_shadow)(const DepthTest& test, const Node& node);
    bool (*hides_sphere)(const DepthTest& test, const Sphere& sphere);
    bool (*hides_box)(const DepthTest& test, const Box& box);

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
