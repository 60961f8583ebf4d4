#include "tools/draw/survey.hpp"

#include <frusta/cull.hpp>

#include <algorithm>
#include <iterator>

namespace frusta::tools {

Viewpoint overhead_of(const Model& model, const Viewpoint& camera, double aspect) {
    Extent extent = model.extent;
    if (glm::distance(camera.eye, extent.center()) < 10 * extent.radius()) extent.add(camera.eye);
    return overhead(extent, aspect);
}

std::vector<std::uint32_t> culled_in_sight(const Model& model, const Viewpoint& observer, ObjectList kept) {
    IndexList in_sight;
    cull(observer.frustum(), model.bounds(), in_sight);
    std::vector<std::uint32_t> culled;
    std::ranges::set_difference(in_sight, kept, std::back_inserter(culled));
    return culled;
}

void draw_survey(Renderer& renderer, const Viewpoint& observer, const Viewpoint& camera, ObjectList kept,
                 ObjectList culled) {
    renderer.draw(observer, culled, colors::culled);
    if (observer.orthographic) glClear(GL_DEPTH_BUFFER_BIT);
    renderer.draw(observer, kept, colors::kept);
    renderer.draw_frustum(observer, camera, colors::frustum);
}

} // namespace frusta::tools
