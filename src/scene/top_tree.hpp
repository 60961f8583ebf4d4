// The nodes above the cells. Level 0 holds the cells' boxes in the order of their numbers, and each further level
// holds the boxes around the nodes of the one below.
#pragma once

#include "scene/object.hpp"

#include <array>
#include <memory_resource>
#include <vector>

namespace frusta::detail {

class TopTree {
public:
    // Enough for the cells of max_objects.
    static constexpr std::size_t level_count = 6;

    explicit TopTree(std::pmr::memory_resource* memory);

    // How many cells lie under one child of a node of this level.
    static constexpr std::size_t cells_in_child(std::size_t level) { return std::size_t{1} << 4 * level; }

    const Node& node(std::size_t level, std::size_t index) const { return levels_[level][index]; }
    // The lowest level that has only one node. There has to be a cell.
    std::size_t root_level() const {
        std::size_t level = 0;
        while (levels_[level].size() > 1) ++level;
        return level;
    }

    void reserve(std::size_t cells);
    // New cells get no_box.
    void resize(std::size_t cells);

    Floats box_of(std::size_t cell) const { return child_box(levels_[0][cell / node_width], cell % node_width); }
    void grow(std::size_t cell, const Floats& box);
    // Leaves the nodes above to refit(), so different cells may be set at once.
    void set(std::size_t cell, const Floats& box) {
        set_child_box(levels_[0][cell / node_width], cell % node_width, box);
    }
    void refit(std::size_t cell);

private:
    std::array<std::pmr::vector<Node>, level_count> levels_;
    std::size_t cells_ = 0;
};

} // namespace frusta::detail
