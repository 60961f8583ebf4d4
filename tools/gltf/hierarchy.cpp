#include "tools/gltf/hierarchy.hpp"

#include <utility>

namespace frusta::tools::gltf {
namespace {

void mark_scene(std::vector<Node>& nodes, std::vector<Index> waiting) {
    while (!waiting.empty()) {
        Node& node = nodes[waiting.back()];
        waiting.pop_back();
        if (!node.in_scene) waiting.insert(waiting.end(), node.children.begin(), node.children.end());
        node.in_scene = true;
    }
}

// A node outside the scene is no parent to one inside it.
void set_parents(std::vector<Node>& nodes) {
    for (Index index = 0; index < nodes.size(); ++index) {
        std::erase_if(nodes[index].children, [&](Index number) {
            Node& child = nodes[number];
            if (child.in_scene != nodes[index].in_scene || child.parent == index) return true;
            if (child.parent && child.in_scene)
                fail("node {} has two parents, {} and {}", number, *child.parent, index);
            if (child.parent) return true;
            child.parent = index;
            return false;
        });
    }
}

std::vector<Index> parents_first(const std::vector<Node>& nodes) {
    std::vector<Index> order;
    order.reserve(nodes.size());
    for (Index index = 0; index < nodes.size(); ++index) {
        if (!nodes[index].parent) order.push_back(index);
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
        for (const Index child : nodes[order[i]].children) order.push_back(child);
    }
    if (order.size() == nodes.size()) return order;

    std::vector<bool> reached(nodes.size());
    for (const Index index : order) reached[index] = true;
    auto at = static_cast<Index>(std::find(reached.begin(), reached.end(), false) - reached.begin());
    for (; !reached[at]; at = nodes[at].parent.value_or(at)) reached[at] = true;
    fail("node {} is its own ancestor: the hierarchy has a cycle", at);
}

// A root that is also a child within the scene is drawn in both places. No clip moves the copy.
void copy_as_root(std::vector<Node>& nodes, Index root, std::vector<Index>& order, Budget& budget) {
    const auto copy = [&](Index original, OptionalIndex parent) {
        budget.spend(1, 2 * sizeof(Node) + sizeof(double) * nodes[original].weights.size());
        order.push_back(static_cast<Index>(nodes.size()));
        nodes.push_back(nodes[original]);
        nodes.back().parent = parent;
        nodes.back().moves = false;
    };
    auto next = static_cast<Index>(nodes.size());
    for (copy(root, {}); next < nodes.size(); ++next) {
        for (const Index child : std::exchange(nodes[next].children, {})) copy(child, next);
    }
}

} // namespace

std::vector<Index> link_nodes(Document& document, Budget& budget) {
    std::vector<Node>& nodes = document.nodes;
    const std::vector<Index> roots = document.roots.value_or(std::vector<Index>());
    mark_scene(nodes, roots);
    set_parents(nodes);
    std::vector<Index> order = parents_first(nodes);
    for (const Index root : roots) {
        if (nodes[root].parent) copy_as_root(nodes, root, order, budget);
    }
    for (const Index index : order) {
        Node& node = nodes[index];
        if (!node.parent) continue;
        const Node& parent = nodes[*node.parent];
        node.visible = node.visible && parent.visible;
        node.moves = node.moves || parent.moves;
        node.blinks = node.blinks || parent.blinks;
    }
    return order;
}

} // namespace frusta::tools::gltf
