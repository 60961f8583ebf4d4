#include "scene/top_tree.hpp"

#include "scene/pool.hpp"

namespace frusta::detail {
namespace {

static_assert(TopTree::cells_in_child(1) == node_width);

std::size_t nodes_for(std::size_t cells, std::size_t level) {
    const std::size_t cells_in_node = TopTree::cells_in_child(level + 1);
    return (cells + cells_in_node - 1) / cells_in_node;
}

} // namespace

TopTree::TopTree(std::pmr::memory_resource* memory)
    : levels_{std::pmr::vector<Node>(memory), std::pmr::vector<Node>(memory), std::pmr::vector<Node>(memory),
              std::pmr::vector<Node>(memory), std::pmr::vector<Node>(memory), std::pmr::vector<Node>(memory)} {}

void TopTree::reserve(std::size_t cells) {
    for (std::size_t level = 0; level < level_count; ++level) reserve_gently(levels_[level], nodes_for(cells, level));
}

void TopTree::resize(std::size_t cells) {
    for (; cells_ > cells; --cells_) {
        set(cells_ - 1, no_box);
        refit(cells_ - 1);
    }
    for (std::size_t level = 0; level < level_count; ++level)
        levels_[level].resize(nodes_for(cells, level), empty_node);
    cells_ = cells;
}

void TopTree::grow(std::size_t cell, const Floats& box) {
    for (std::size_t level = 0, child = cell; level < level_count; ++level, child /= node_width) {
        Node& node = levels_[level][child / node_width];
        if (holds(child_box(node, child % node_width), box)) return;
        include(node, child % node_width, box);
    }
}

void TopTree::refit(std::size_t cell) {
    for (std::size_t level = 1, child = cell / node_width; level < level_count; ++level, child /= node_width) {
        const Floats box = box_around(levels_[level - 1][child]);
        Node& node = levels_[level][child / node_width];
        if (box == child_box(node, child % node_width)) return;
        set_child_box(node, child % node_width, box);
    }
}

} // namespace frusta::detail
