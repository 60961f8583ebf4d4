// Draws sheets into a layer. A sheet is any set of triangles, given by its outline and by footprints that hold it.
// Where the outline winds around a line of sight, that line crosses the front of one of them.
#pragma once

#include "depth/layers.hpp"
#include "geometry/fixed_list.hpp"
#include "occlusion/effort.hpp"

#include <span>

namespace frusta::detail {

class Rasterizer {
public:
    explicit Rasterizer(std::pmr::memory_resource* memory)
        : strips_(memory), touched_strips_(memory), windings_left_(memory), least_(memory) {}

    void start(DepthLayer& layer, const FrustumData& view, Effort& effort);

    const DepthLayer& layer() const { return *layer_; }
    // The near plane and the view's clips, in screen space.
    std::span<const Plane> clip_planes() const { return clip_planes_; }

    // They may be `error` from their true places in the world. That must come to less than half the guard band.
    void add(const EdgeBatch& edges, bool reversed, double error);
    // Draws the sheet whose edges were added, unless that is over the budget. Returns about how many cells it covers
    // twice.
    std::size_t finish(std::span<const Footprint> footprints);

private:
    void add_clip_plane(const Linear& plane);
    void clip_and_append(DVec3 from, DVec3 to);

    // They have to stay the same, since each instruction set lays out the sheet in its own way.
    const DrawingKernels* kernels_ = nullptr;
    DepthLayer* layer_ = nullptr;
    Effort* effort_ = nullptr;
    FixedList<Plane, 1 + 2 * max_clips> clip_planes_;
    FixedList<ClipTest, 1 + 2 * max_clips> clip_tests_;

    SheetGrid sheet_ = {};
    Rect changed_ = {};
    std::size_t edge_count_ = 0;
    std::array<OutlineEdge, 3 * EdgeBatch::capacity> edges_;
    AlignedArray<std::uint32_t> strips_;
    AlignedArray<Word> touched_strips_;
    AlignedArray<std::int32_t> windings_left_;
    AlignedArray<float> least_;
};

} // namespace frusta::detail
