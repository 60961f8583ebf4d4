// The SIMD kernels, as one table of functions for each instruction set.
#pragma once

#include "frusta/bounds.hpp"
#include "frusta/frustum.hpp"
#include "frusta/instruction_set.hpp"
#include "frusta/view.hpp"
#include "kernels/tree.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace frusta::detail {

// Kernels store whole vectors, so a list of indices needs this much room past its last entry.
inline constexpr std::size_t list_padding = 16;

// Where a scan reports: to `words` as bits from the first object scanned if that is set, else to `indices`.
struct Destination {
    std::uint32_t* indices = nullptr;
    std::uint32_t first_index = 0;      // what to report for the first object scanned
    const std::uint32_t* ids = nullptr; // if set, reported instead; readable to a multiple of 64
    std::uint64_t* words = nullptr;
};

// Bounds of any layout, copied into the columns that the tests read.
template <std::size_t Count>
struct alignas(64) Columns {
    std::array<std::array<float, Count>, 6> column;
};
inline constexpr std::size_t stage_size = 512;
using Stage = Columns<stage_size>;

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
    bool* level_missing;      // set if one lies past the end of the levels
};

struct Kernels {
    bool (*intersects_sphere)(const PlaneSet& outer, const Sphere& sphere);
    bool (*intersects_box)(const PlaneSet& outer, const Box& box);
    bool (*intersects_oriented)(const PlaneSet& outer, const OrientedBox& box);
    bool (*contains_sphere)(const PlaneSet& inner, const Sphere& sphere);
    bool (*contains_box)(const PlaneSet& inner, const Box& box);
    bool (*contains_oriented)(const PlaneSet& inner, const OrientedBox& box);

    // Tests bounds from `first` on, and returns how many it kept.
    std::size_t (*scan)(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t count,
                        const Destination& destination);
    // Copies at most stage_size bounds, and returns them as spheres or boxes in columns.
    Bounds (*stage)(const Bounds& bounds, std::size_t first, std::size_t count, Stage& stage);

    // Narrows a list in place to what the exact test and the distance and size rules keep, and sets their levels.
    std::size_t (*filter)(const Filter& filter, const Subjects& subjects, std::uint32_t* indices, std::size_t count);
    Measures (*measure)(const Filter& filter, const Bounds& one_bound);

    // Returns the children in view, among `children`, and sets the planes that each crosses.
    std::uint32_t (*open_node)(const PlaneSet& planes, const Node& node, std::uint32_t children, PlaneMasks& crossed);
    // Lists the objects of a cell that pass the planes it crosses.
    std::size_t (*walk_cell)(const PlaneSet& planes, const Cell& cell, std::uint32_t crossed, Report report,
                             std::uint32_t* list);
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
