#pragma once

#include "tools/draw/renderer.hpp"
#include "tools/model/culler.hpp"

#include <cstdint>
#include <vector>

namespace frusta::tools {

struct Picture {
    int width = 0, height = 0;
    std::vector<std::uint8_t> rgb; ///< Row by row from the top.
};

/// The camera's view of what the culler kept, or else the occluders' depths, beside the scene from overhead, above a
/// line with the counts.
Picture draw_picture(const Model& model, const Viewpoint& camera, const Culler& culler, int height,
                     bool depths = false);

} // namespace frusta::tools
