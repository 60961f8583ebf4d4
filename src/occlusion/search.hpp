// Chooses the occluders of a layer, and the order to draw them in.
#pragma once

#include "occlusion/painter.hpp"

namespace frusta::detail {

class Search {
public:
    explicit Search(std::pmr::memory_resource* memory) : painter_(memory), ids_(memory), candidates_(memory) {}

    // `layer` is the one of `occlusion` for this camera of the view. Returns how many occluders it drew.
    std::size_t draw(const OccluderSet& occluders, const Frustum& view, const Projection& camera,
                     const Occlusion& occlusion, DepthLayer& layer, Effort& effort);

private:
    Painter painter_;
    View view_;
    IndexList ids_;
    Candidates candidates_;
};

} // namespace frusta::detail
