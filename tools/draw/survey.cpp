#include "tools/draw/survey.hpp"

#include <frusta/cull.hpp>

#include <algorithm>
#include <iterator>

namespace frusta::tools {

namespace {

// How far the nearest top is above a point, among the boxes that the point is under, and the same for what is below.
std::pair<double, double> room_above_and_below(const Model& model, const glm::dvec3& point) {
    std::pair room = {endless, endless};
    for (const Box& box : model.boxes) {
        const Extent own = extent_of(box);
        const glm::dvec3 nearest = glm::clamp(point, own.min, own.max);
        if (nearest.x != point.x || nearest.z != point.z) continue;
        if (own.max.y > point.y) room.first = std::min(room.first, own.max.y - point.y);
        if (own.min.y < point.y) room.second = std::min(room.second, point.y - own.min.y);
    }
    return room;
}

} // namespace

Viewpoint overhead_of(const Model& model, const Viewpoint& camera, double aspect) {
    Extent extent = model.bulk();
    if (glm::distance(camera.eye, extent.center()) < 10 * extent.radius()) extent.add(camera.eye);
    Viewpoint observer = overhead(extent, aspect);
    const auto [above, below] = room_above_and_below(model, camera.eye);
    if (above != endless && below != endless)
        observer.near_distance =
            std::max(observer.near_distance, observer.eye.y - camera.eye.y - std::min(above, below) / 8);
    return observer;
}

Survey::Survey(const Model& model, const Viewpoint& observer, ObjectList kept_objects,
               std::vector<std::uint32_t> hidden_objects)
    : kept(kept_objects), hidden(std::move(hidden_objects)),
      is_cut_away(observer.orthographic && observer.forward.y == -1 &&
                  observer.eye.y - observer.near_distance < model.bulk().max.y) {
    IndexList in_sight;
    cull(observer.frustum(), model.bounds(), in_sight);
    std::vector<std::uint32_t> in_frustum;
    std::ranges::merge(kept, hidden, std::back_inserter(in_frustum));
    std::ranges::set_difference(in_sight, in_frustum, std::back_inserter(culled));
}

void draw_survey(Renderer& renderer, const Viewpoint& observer, const Viewpoint& camera, const Survey& survey,
                 bool bounds) {
    // Under a cut, every floor and table faces the same way, so only their heights tell them apart.
    if (survey.is_cut_away) {
        const double cut = observer.eye.y - observer.near_distance;
        const double below = room_above_and_below(renderer.model(), camera.eye).second;
        renderer.shade_below(cut, cut - camera.eye.y + below);
    }
    draw_groups(survey, observer, [&](ObjectList objects, std::uint32_t color) {
        renderer.draw(observer, objects, color);
        if (bounds) renderer.draw_bounds(observer, objects, color);
    });
    renderer.shade_below(0, 0);
    renderer.draw_frustum(observer, camera, colors::frustum);
}

} // namespace frusta::tools
