#pragma once

#include "tools/draw/renderer.hpp"

#include <cstdint>
#include <vector>

namespace frusta::tools {

struct Picture {
    int width = 0, height = 0;
    std::vector<std::uint8_t> rgb; ///< Row by row from the top.
};

/// The camera's view of the kept objects, beside the scene from overhead, above a line with the counts.
Picture draw_picture(const Model& model, const Viewpoint& camera, ObjectList kept, int height);

} // namespace frusta::tools
