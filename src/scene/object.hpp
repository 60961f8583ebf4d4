// One object, on its way between blocks.
#pragma once

#include "frusta/shapes.hpp"
#include "frusta/view.hpp"
#include "scene/block.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace frusta::detail {

using Floats = std::array<float, 6>;

template <class Bound>
inline constexpr bool is_sphere = std::same_as<Bound, Sphere>;

constexpr std::size_t floats_in(bool sphere) { return sphere ? 4 : 6; }

struct Object {
    Floats values; // a Box, or a Sphere and two zeros
    std::uint32_t id, slot, layers;

    template <class Bound>
    static Floats floats_of(const Bound& bound) {
        Floats floats = {};
        std::memcpy(floats.data(), &bound, sizeof bound);
        return floats;
    }

    void read_labels(const Block& block, std::uint32_t position) {
        id = block.ids[position];
        slot = block.slots[position];
        layers = block.layers != nullptr ? block.layers[position] : all_layers;
    }

    void write_labels(Block& block, std::uint32_t position, bool with_layers) const {
        block.ids[position] = id;
        block.slots[position] = slot;
        if (with_layers) block.layers[position] = layers;
    }
};

// The tree takes only bounds whose sums cannot overflow. The others stay with the movers.
inline bool fits_in_tree(const Floats& values) {
    float sum = 0;
    for (const float value : values) sum += std::abs(value);
    return sum < 1e37F;
}

inline Floats with_corners_in_order(const Floats& box) {
    return {std::min(box[0], box[3]), std::min(box[1], box[4]), std::min(box[2], box[5]),
            std::max(box[3], box[0]), std::max(box[4], box[1]), std::max(box[5], box[2])};
}

// The box around a bound of the tree.
inline Floats box_around(const Floats& values, bool sphere) {
    if (!sphere) return values;
    Floats box;
    for (std::size_t i = 0; i < 3; ++i) {
        const float reach = std::abs(values[3]) + 0x1p-22F * (std::abs(values[3]) + std::abs(values[i]));
        box[i] = values[i] - reach;
        box[i + 3] = values[i] + reach;
    }
    return box;
}

// Outside every plane, and finite.
inline constexpr Floats no_box = {3e38F, 3e38F, 3e38F, -3e38F, -3e38F, -3e38F};

inline void include(Floats& box, const Floats& other) {
    for (std::size_t i = 0; i < 3; ++i) {
        box[i] = std::min(box[i], other[i]);
        box[i + 3] = std::max(box[i + 3], other[i + 3]);
    }
}

inline bool holds(const Floats& box, const Floats& other) {
    Floats both = box;
    include(both, other);
    return both == box;
}

inline Floats child_box(const Node& node, std::size_t child) {
    Floats box;
    for (std::size_t i = 0; i < 6; ++i) box[i] = node.column(i)[child];
    return box;
}

inline void set_child_box(Node& node, std::size_t child, const Floats& box) {
    for (std::size_t i = 0; i < 6; ++i) node.column(i)[child] = box[i];
}

inline void include(Node& node, std::size_t child, const Floats& other) {
    Floats box = child_box(node, child);
    include(box, other);
    set_child_box(node, child, box);
}

inline Floats box_around(const Node& node) {
    Floats box = no_box;
    for (std::size_t child = 0; child < node_width; ++child) include(box, child_box(node, child));
    return box;
}

inline constexpr Node empty_node = [] {
    Node node = {};
    for (std::size_t i = 0; i < 6; ++i) std::fill_n(&node.values[i * node_width], node_width, no_box[i]);
    return node;
}();

} // namespace frusta::detail
