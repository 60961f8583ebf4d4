// Finds the outline of a set of patches: the edges of each that it shares with none of the others.
#pragma once

#include "occlusion/projected_mesh.hpp"
#include "occlusion/sheet.hpp"

#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace frusta::detail {

class Outline {
public:
    explicit Outline(std::pmr::memory_resource* memory) : leaves_(memory) {}

    void reserve(std::size_t leaves) { leaves_.resize(std::max(leaves_.size(), words_for(leaves + 1))); }

    // Calls add(a batch of edges) until all are given, or until it returns false.
    template <class Add>
    void trace(const ProjectedMesh& mesh, const Sheet& sheet, Add add) {
        const auto& [patches, footprints] = sheet;
        flip_leaves(patches);
        edges_.size = 0;
        const auto flush = [&] {
            drawing_kernels().place_edges(mesh.edge_view(), {picked_.data(), std::exchange(picked_count_, 0)}, edges_);
            const bool wanted = add(std::as_const(edges_));
            edges_.size = 0;
            return wanted;
        };
        bool wanted = true;
        for (std::size_t i = 0; i < patches.size() && wanted; ++i) {
            anchor_.reset();
            for (auto rest = mesh.mesh.edges_of(*patches[i]); !rest.empty() && wanted;) {
                const auto some = rest.first(std::min(rest.size(), step));
                rest = rest.subspan(some.size());
                if (footprints[i].kind == Footprint::Kind::cut) {
                    pick_and_cut(mesh, some);
                } else {
                    pick(some);
                }
                // An edge that is cut may become two.
                if (picked_count_ + edges_.size + 2 * step > EdgeBatch::capacity) wanted = flush();
            }
        }
        flush();
        flip_leaves(patches);
    }

private:
    static constexpr std::size_t step = EdgeBatch::capacity / 4;

    bool is_outside(std::uint32_t leaf) const { return (leaves_[leaf / 64] >> leaf % 64 & 1) == 0; }
    void flip_leaves(std::span<const Patch* const> patches);
    void pick(std::span<const BoundaryEdge> edges);
    void pick_and_cut(const ProjectedMesh& mesh, std::span<const BoundaryEdge> edges);
    void cut(const ProjectedMesh& mesh, const BoundaryEdge& boundary);

    std::pmr::vector<Word> leaves_; // a bit for each leaf of the patches
    std::optional<DVec3> anchor_;   // a point where the patch in hand is cut
    std::size_t picked_count_ = 0;
    std::array<BoundaryEdge, EdgeBatch::capacity> picked_;
    EdgeBatch edges_;
};

} // namespace frusta::detail
