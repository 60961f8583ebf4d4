// What an Occlusion has drawn, as culling reads it: a layer for each eye. A bound is hidden if it is in all of them.
#pragma once

#include "depth/screen.hpp"
#include "frusta/occlusion.hpp"
#include "frustum/data.hpp"
#include "geometry/extent.hpp"
#include "kernels/aligned_array.hpp"
#include "kernels/kernels.hpp"

#include <deque>
#include <optional>

namespace frusta::detail {

// A parallel view that may look either way needs a layer for each way.
using OneWayProjections = FixedList<Projection, 2 * max_viewers>;

// Empty if the view has no screen, or holds more than its camera sees.
OneWayProjections one_way_projections(const FrustumData& view);

class DepthLayer {
public:
    explicit DepthLayer(std::pmr::memory_resource* memory) : least_(memory), greatest_(memory), cells_(memory) {}

    // Leaves every cell uncovered.
    void start(const Projection& camera, int width, int height);

    const Screen& screen() const { return screen_; }
    const DepthGrid& grid() const { return test_.grid; }

    // Has to be told of each occluder that is drawn.
    void note_drawn(const Box& bounds);
    bool is_blank() const { return !drawn_bounds_; }

    // For bounds that are relative to the drawn view's origin.
    const DepthTest& test() const { return test_; }
    // For bounds that are relative to a point `shift` from there.
    DepthTest test(DVec3 shift, const Widening& widening) const;

    // Beyond which all of a cell is hidden.
    float depth_at(int x, int y) const;

private:
    Box shadow(DVec3 shift) const;

    std::optional<Extent> drawn_bounds_;
    Screen screen_;
    DepthTest test_;
    AlignedArray<float> least_, greatest_, cells_;
};

struct DepthLayers {
    explicit DepthLayers(std::pmr::memory_resource* memory) : layers(memory) {}

    // Null if it was never drawn.
    static const DepthLayers* of(const Occlusion& occlusion) { return occlusion.layers_; }

    // A bit for each layer that a view's bounds have to be hidden in: 0 if nothing can be. Absent if it was not drawn
    // for that view's eyes, or with all that the view cuts away.
    std::optional<std::uint8_t> layers_for(const FrustumData& view) const;

    // Returns those of the objects that find(a layer's test, the objects that are left) returns for all chosen layers.
    template <class Find>
    Word in_all(const FrustumData& view, std::uint32_t chosen, Word objects, Find find) const {
        const bool as_drawn = view.origin == origin && view.widening == Widening();
        while (chosen != 0 && objects != 0) {
            const DepthLayer& layer = layers[take_lowest(chosen)];
            objects &=
                as_drawn ? find(layer.test(), objects) : find(layer.test(view.origin - origin, view.widening), objects);
        }
        return objects;
    }

    std::pmr::deque<DepthLayer> layers;
    std::size_t count = 0; // how many of those are drawn
    DVec3 origin = {};
    Clips cutaways; // of the view that was drawn

private:
    bool cuts_away(const Linear& plane, DVec3 plane_origin) const;
};

} // namespace frusta::detail
