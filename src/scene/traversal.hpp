// The one way through a scene's tree: the top nodes, then the cells, their blocks and their leaves.
//
// A node test has
//     State                          what a child inherits from the test of its box;
//     State root() const;
//     uint32_t operator()(const Node& node, uint32_t children, State parent, States<State>& states);
//                                    which of the children pass, and the states of those;
//     bool reads_boxes(State) const  whether testing a node with that state reads it, so that it is worth prefetching.
// To go from front to back, it also has
//     float distance(State) const;
//     bool still_passes(const Node& node, size_t child, State);
//                                    asked when the child's turn comes, after the nearer ones were visited.
//
// A leaf action is called as action(const Leaves<State>&), and returns false to stop the traversal.
#pragma once

#include "kernels/prefetch.hpp"
#include "scene/tree.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace frusta::detail {

template <class State>
using States = std::array<State, node_width>;

// Leaves of one block that passed. From front to back they come one at a time, and otherwise all together.
template <class State>
struct Leaves {
    const Block& block;
    bool spheres;
    std::uint32_t passed;
    State of_block;
    const States<State>& states;
};

struct IndexRange {
    std::size_t first, end;
};

// It takes a Tree or a MoverTree.
template <class AnyTree, class Test, class Action>
class Traversal {
public:
    Traversal(const AnyTree& tree, IndexRange cells, Test& test, Action& action)
        : tree_(tree), cells_{cells.first, std::min(cells.end, tree.cells().size())}, test_(test), action_(action) {}

    bool run() { return cells_.first >= cells_.end || visit_top(tree_.root_level(), 0, test_.root()); }

private:
    using State = typename Test::State;
    static constexpr bool front_to_back = requires(Test test, State state) { test.distance(state); };

    // Calls visit(child, the children still to come).
    template <class Visit>
    bool in_order(const Node& node, std::uint32_t children, const States<State>& states, Visit visit) {
        while (children != 0) {
            auto child = static_cast<std::size_t>(std::countr_zero(children));
            if constexpr (front_to_back) {
                for (std::uint32_t rest = children; rest != 0;) {
                    const std::size_t other = take_lowest(rest);
                    child = test_.distance(states[other]) < test_.distance(states[child]) ? other : child;
                }
            }
            children &= ~(1U << child);
            if constexpr (front_to_back) {
                if (!test_.still_passes(node, child, states[child])) continue;
            }
            if (!visit(child, children)) return false;
        }
        return true;
    }

    // The children of a top node that have any of the wanted cells under them.
    std::uint32_t wanted_children(std::size_t level, std::size_t index) const {
        const std::size_t cells = TopTree::cells_in_child(level);
        const std::size_t base = index * node_width;
        const std::size_t first = std::max(cells_.first / cells, base) - base;
        const std::size_t end = std::min<std::size_t>((cells_.end - 1) / cells + 1 - base, node_width);
        return static_cast<std::uint32_t>(low_bits(end) & ~low_bits(first));
    }

    bool visit_top(std::size_t level, std::size_t index, State state) {
        const Node& node = tree_.node(level, index);
        const std::size_t base = index * node_width;
        States<State> states;
        const std::uint32_t passed = test_(node, wanted_children(level, index), state, states);
        return in_order(node, passed, states, [&](std::size_t child, std::uint32_t rest) {
            if (level > 0) return visit_top(level - 1, base + child, states[child]);
            if (rest != 0)
                prefetch(&tree_.cells()[base + static_cast<std::size_t>(std::countr_zero(rest))], 0, sizeof(Cell));
            return visit_cell(tree_.cells()[base + child], states[child]);
        });
    }

    bool visit_cell(const Cell& cell, State state) {
        States<State> states;
        const std::uint32_t passed =
            test_(cell.boxes, static_cast<std::uint32_t>(low_bits(cell.block_count())), state, states);
        for (std::uint32_t rest = passed; rest != 0;) {
            const std::size_t block = take_lowest(rest);
            prefetch(&cell.blocks[block]->live, 0, 1);
            if (test_.reads_boxes(states[block])) prefetch(&cell.blocks[block]->leaves, 0, sizeof(Node));
        }
        return in_order(cell.boxes, passed, states, [&](std::size_t block, std::uint32_t /*rest*/) {
            return visit_block(*cell.blocks[block], cell.spheres, states[block]);
        });
    }

    bool visit_block(const Block& block, bool spheres, State state) {
        States<State> states;
        const std::uint32_t passed = test_(block.leaves, all_children, state, states);
        if constexpr (front_to_back) {
            return in_order(block.leaves, passed, states, [&](std::size_t leaf, std::uint32_t /*rest*/) {
                return action_(Leaves<State>{block, spheres, 1U << leaf, state, states});
            });
        } else {
            return passed == 0 || action_(Leaves<State>{block, spheres, passed, state, states});
        }
    }

    const AnyTree& tree_;
    IndexRange cells_;
    Test& test_;
    Action& action_;
};

// Returns false if the action stopped it.
template <class AnyTree, class Test, class Action>
bool traverse(const AnyTree& tree, IndexRange cells, Test&& test, Action&& action) {
    return Traversal(tree, cells, test, action).run();
}

} // namespace frusta::detail
