// A prepared mesh: a tree of patches for each connected piece. A patch is triangles that are joined by edges, and all
// that drawing needs of it is its boundary and a box around it. The leaves are flat or small.
#pragma once

#include "frusta/occlusion.hpp"
#include "kernels/drawing.hpp"
#include "occlusion/effort.hpp"
#include "occlusion/topology.hpp"

#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace frusta::detail {

// Few patches have more children.
inline constexpr std::size_t usual_children = 8;

// Closed, with no more sides than a box.
inline bool is_block(const Patch& piece) { return piece.edge_count == 0 && piece.leaf_count <= 6; }

// Its area, for each unit of work.
inline double worth_of_piece(const Patch& piece) {
    return static_cast<double>(piece.size) * piece.size / work_of_drawing(piece.leaf_count);
}

struct PatchTree {
    PatchTree(const Topology& topology, Faces sides);

    // Null for a mesh that hides nothing.
    static const PatchTree* of(const OccluderMesh& mesh) { return mesh.patches_; }

    std::span<const std::uint32_t> children_of(const Patch& patch) const {
        return {children.data() + patch.first_child, patch.child_count};
    }
    std::span<const BoundaryEdge> edges_of(const Patch& patch) const {
        return {edges.data() + patch.first_edge, patch.edge_count};
    }

    Faces faces;
    std::pmr::vector<Vec3> positions;
    std::pmr::vector<Patch> patches;
    std::pmr::vector<std::uint32_t> children; // with room to read usual_children from any on
    std::pmr::vector<BoundaryEdge> edges;
    std::pmr::vector<std::uint32_t> roots; // one for each piece, by falling worth_of_piece()
    std::uint32_t leaf_count = 0;
    Box bounds;
    double area = 0;
};

} // namespace frusta::detail
