#include "occlusion/search.hpp"

#include <cmath>

namespace frusta::detail {
namespace {

// With no more occluders than this, listing them all at once is quicker than rounds.
constexpr std::size_t most_for_one_round = 4096;
// Each round takes occluders that are worth this much less.
constexpr double step_of_rounds = 16;

float worth_of(const OccluderSet::Entry& entry, const Screen& screen) {
    const DVec3 low = widen(entry.bounds.min) - screen.eye;
    const DVec3 high = widen(entry.bounds.max) - screen.eye;
    const DVec3 gap = screen.perspective ? greater(greater(low, -high), {}) : splat(endless);
    // Of a wide floor or a long wall, the part near the eye fills the screen.
    const DVec3 size = lesser(high - low, splat(16 * (manhattan(gap) - largest(low - high))));
    const DVec3 faces = {size.y * size.z, size.z * size.x, size.x * size.y};
    const double scale = entry.worth * screen.cells_per_unit * screen.cells_per_unit;
    if (!screen.perspective) return static_cast<float>(scale * dot(faces, absolute(screen.columns[2])));
    // To a point some way into it, since the eye may be inside.
    const DVec3 ray = gap + 0.25 * size;
    const double squared = dot(ray, ray);
    return static_cast<float>(scale * dot(faces, ray) / (squared * std::sqrt(squared)));
}

} // namespace

// What the earlier rounds hide is not even listed in the later ones.
std::size_t Search::draw(const OccluderSet& occluders, const Frustum& view, const Projection& camera,
                         const Occlusion& occlusion, DepthLayer& layer, Effort& effort) {
    const Screen& screen = layer.screen();
    painter_.start(layer, data_of(view), occluders, effort);
    // The same volume, for this camera alone and with sizes in cells.
    view_.frustum = view;
    view_.rules = {.viewport_height = 1, .occlusion = &occlusion};
    FrustumData& own = data_of(view_.frustum);
    own.projections.clear();
    own.projections.append(camera);
    own.eyes.clear();
    own.eyes.append({screen.eye, 0, camera.forward, 0, 0, screen.cells_per_unit, screen.perspective});
    own.widening = {};

    std::size_t drawn = 0;
    double least = occluders.scene.size() > most_for_one_round ? screen.width * screen.height / 1024.0 : 0;
    for (double most = endless; most > effort.price() && !effort.over_budget(); most = least, least /= step_of_rounds) {
        least = least < 2 * effort.price() ? effort.price() : least;
        // An occluder covers no more than its size, squared.
        view_.rules.min_pixels = static_cast<float>(std::sqrt(least * work_of_drawing(1)));
        ids_.reserve(occluders.entries.capacity());
        occluders.scene.cull(view_, ids_);
        effort.spend(ids_.size());
        candidates_.start(occluders.entries.capacity());
        for (const std::uint32_t id : ids_) {
            const float worth = std::min(worth_of(occluders.entries[id], screen), largest_float);
            candidates_.add_if(std::clamp<double>(worth, least, most) == worth && worth != most, worth, id);
        }
        candidates_.take(effort, [&](std::uint32_t id) {
            const OccluderSet::Entry& entry = occluders.entries[id];
            effort.spend(4);
            if (kernels().hides_box(layer.test(), entry.bounds)) return;
            layer.note_drawn(entry.bounds);
            painter_.draw(occluders.instance_of(entry));
            ++drawn;
        });
        kernels().summarize(layer.grid());
    }
    return drawn;
}

} // namespace frusta::detail
