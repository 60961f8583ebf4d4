// Culling as seen from outside the camera that culls.
#pragma once

#include "tools/draw/renderer.hpp"

namespace frusta::tools {

namespace colors {
inline constexpr std::uint32_t kept = 0xffb030, culled = 0x7188b0, frustum = 0xffffff, backdrop = 0x141922;
} // namespace colors

/// Looks down on the scene and on the camera, if that is anywhere near.
Viewpoint overhead_of(const Model& model, const Viewpoint& camera, double aspect);

/// The objects that `observer` can see and that are not among `kept`.
std::vector<std::uint32_t> culled_in_sight(const Model& model, const Viewpoint& observer, ObjectList kept);

/// Draws kept and culled objects in two colours, and the outline of the frustum. From overhead, the kept ones lie
/// on top, so that no roof hides them.
void draw_survey(Renderer& renderer, const Viewpoint& observer, const Viewpoint& camera, ObjectList kept,
                 ObjectList culled);

} // namespace frusta::tools
