// Draws one occluder at a time, as sheets of patches.
#pragma once

#include "occlusion/candidates.hpp"
#include "occlusion/outline.hpp"
#include "occlusion/patch_choice.hpp"
#include "occlusion/seams.hpp"

#include <memory_resource>

namespace frusta::detail {

class Painter {
public:
    explicit Painter(std::pmr::memory_resource* memory) : rasterizer_(memory), outline_(memory), pieces_(memory) {}

    // `effort` has to outlive the drawing.
    void start(DepthLayer& layer, const FrustumData& view, const OccluderSet& occluders, Effort& effort);
    void draw(const Instance& instance);

private:
    // Where a piece may be welded to others.
    enum class Weld { none, open_edges, all_edges };

    void draw_piece(const ProjectedMesh& mesh, std::uint32_t root);
    void draw_side(const ProjectedMesh& mesh, std::span<const std::uint32_t> patches, bool reversed, Weld weld);
    void draw_in_layers(const ProjectedMesh& mesh, const Sheet& sheet, bool reversed, bool welds);
    std::size_t draw_sheet(const ProjectedMesh& mesh, const Sheet& sheet, bool reversed, bool welds);
    void weld_block(const ProjectedMesh& mesh, const Sheet& sheet, bool reversed);

    Effort* effort_ = nullptr;
    Rasterizer rasterizer_;
    Outline outline_;
    Candidates pieces_;
    PatchChoice choice_;
    Seams seams_;
    std::array<const Patch*, max_chosen_patches> patches_;
    std::array<Footprint, max_chosen_patches> footprints_;
    std::array<float, max_chosen_patches> nearnesses_;
};

} // namespace frusta::detail
