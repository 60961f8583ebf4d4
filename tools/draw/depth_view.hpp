#pragma once

#include "tools/draw/gl.hpp"

#include <frusta/occlusion.hpp>

#include <glm/vec2.hpp>

namespace frusta::tools {

/// Fills a part of a canvas with what an occlusion has drawn: light where it is near, and dark where it hides nothing.
void draw_depths(const Occlusion& occlusion, const gl::Canvas& canvas, glm::ivec2 corner, glm::ivec2 size);

} // namespace frusta::tools
