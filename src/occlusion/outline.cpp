#include "occlusion/outline.hpp"

#include <algorithm>

namespace frusta::detail {

void Outline::flip_leaves(std::span<const Patch* const> patches) {
    for (const Patch* patch : patches) {
        const std::size_t first = patch->first_leaf;
        const std::size_t end = first + patch->leaf_count;
        leaves_[first / 64] ^= low_bits(first % 64);
        for (std::size_t word = first / 64; 64 * word < end; ++word) leaves_[word] ^= low_bits(end - 64 * word);
    }
}

void Outline::pick(std::span<const BoundaryEdge> edges) {
    std::size_t count = picked_count_;
    for (const BoundaryEdge& edge : edges) {
        picked_[count] = edge;
        count += is_outside(edge.neighbour);
    }
    picked_count_ = count;
}

// Only the part of a patch that lies past the least depth is drawn.
void Outline::pick_and_cut(const ProjectedMesh& mesh, std::span<const BoundaryEdge> edges) {
    std::size_t count = picked_count_;
    for (const BoundaryEdge& edge : edges) {
        const double from = mesh.rough_depth(edge.from);
        const double to = mesh.rough_depth(edge.to);
        const bool is_past = std::min(from, to) > 2 * mesh.view.least_depth;
        const bool is_before = std::max(from, to) < mesh.view.least_depth / 2;
        picked_[count] = edge;
        count += is_past & is_outside(edge.neighbour);
        if (!(is_past | is_before)) cut(mesh, edge);
    }
    picked_count_ = count;
}

// The outline is closed by way of one point of the cut. That may be wrong only within the patch's box at that depth,
// where its footprint lets nothing be drawn.
void Outline::cut(const ProjectedMesh& mesh, const BoundaryEdge& boundary) {
    drawing_kernels().place_edges(mesh.edge_view(), {&boundary, 1}, edges_);
    Edge edge = edges_[--edges_.size];
    const bool starts_past = edge.from.z >= mesh.view.least_depth;
    if (starts_past != (edge.to.z >= mesh.view.least_depth)) {
        // From the same end for both patches of an edge, so that they round alike.
        const DVec3 past = starts_past ? edge.from : edge.to;
        DVec3& before = starts_past ? edge.to : edge.from;
        before = past + (past.z - mesh.view.least_depth) / (past.z - before.z) * (before - past);
        before.z = mesh.view.least_depth;
        if (anchor_) edges_.append(starts_past ? Edge{before, *anchor_, false} : Edge{*anchor_, before, false});
        anchor_ = anchor_.value_or(before);
    } else if (!starts_past) {
        return;
    }
    if (is_outside(boundary.neighbour)) edges_.append(edge);
}

} // namespace frusta::detail
