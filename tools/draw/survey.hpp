// Culling as seen from outside the camera that culls.
#pragma once

#include "tools/draw/renderer.hpp"

#include <array>

namespace frusta::tools {

namespace colors {
inline constexpr std::uint32_t kept = 0xffb030, hidden = 0xb8508f, culled = 0x7188b0, frustum = 0xffffff,
                               backdrop = 0x141922;
} // namespace colors

/// Looks down on the scene and on the camera, if that is anywhere near. Where something is over the camera, the near
/// plane cuts it away.
Viewpoint overhead_of(const Model& model, const Viewpoint& camera, double aspect);

/// The objects that an observer can see, by what culling made of them. Each list ascends.
struct Survey {
    Survey(const Model& model, const Viewpoint& observer, ObjectList kept_objects,
           std::vector<std::uint32_t> hidden_objects);

    /// The lists with their colours, from the least important up.
    std::array<std::pair<ObjectList, std::uint32_t>, 3> groups() const {
        return {{{culled, colors::culled}, {hidden, colors::hidden}, {kept, colors::kept}}};
    }

    ObjectList kept;
    std::vector<std::uint32_t> hidden, culled;
    bool is_cut_away; ///< Whether the observer is overhead, and its near plane takes off the top of the scene.
};

/// Calls draw(objects, colour) for each group. From overhead each lies on top of those before it, so that no roof hides
/// what is kept. Where the roofs are cut away, a floor would then hide what is culled.
template <class Draw>
void draw_groups(const Survey& survey, const Viewpoint& observer, const Draw& draw) {
    for (const auto& [objects, color] : survey.groups()) {
        if (observer.orthographic && !survey.is_cut_away) glClear(GL_DEPTH_BUFFER_BIT);
        draw(objects, color);
    }
}

/// Draws the groups in their colours, with their bounds if asked, and the outline of the frustum.
void draw_survey(Renderer& renderer, const Viewpoint& observer, const Viewpoint& camera, const Survey& survey,
                 bool bounds);

} // namespace frusta::tools
