// The tree of nodes. Nothing here recurses, so it may have any depth.
#pragma once

#include "tools/gltf/document.hpp"
#include "tools/gltf/limits.hpp"

namespace frusta::tools::gltf {

/// Sets each node's parent and whether it is in the scene, and hands down what parents are. Returns all the nodes,
/// parents first.
std::vector<Index> link_nodes(Document& document, Budget& budget);

/// The node's parent must be global already.
inline void make_global(Document& document, Index index) {
    Node& node = document.nodes[index];
    if (node.parent) {
        node.transform = document.nodes[*node.parent].transform * glm::dmat4(node.transform);
    } else {
        node.transform[3] += document.center;
    }
}

} // namespace frusta::tools::gltf
