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

Survey::Survey(const Model& model, const Viewpoint& observer, ObjectList kept_objects,
               std::vector<std::uint32_t> hidden_objects)
    : kept(kept_objects), hidden(std::move(hidden_objects)) {
    IndexList in_sight;
    cull(observer.frustum(), model.bounds(), in_sight);
    std::vector<std::uint32_t> in_frustum;
    std::ranges::merge(kept, hidden, std::back_inserter(in_frustum));
    std::ranges::set_difference(in_sight, in_frustum, std::back_inserter(culled));
}

void draw_survey(Renderer& renderer, const Viewpoint& observer, const Viewpoint& camera, const Survey& survey,
                 bool bounds) {
    draw_groups(survey, observer, [&](ObjectList objects, std::uint32_t color) {
        renderer.draw(observer, objects, color);
        if (bounds) renderer.draw_bounds(observer, objects, color);
    });
    renderer.draw_frustum(observer, camera, colors::frustum);
}

} // namespace frusta::tools
