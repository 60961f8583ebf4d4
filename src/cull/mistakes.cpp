#include "cull/mistakes.hpp"

#include "cull/results.hpp"

#include <algorithm>

namespace frusta::detail {
namespace {

// cull_all(frustum, output) culls for one view.
template <class Cull>
std::size_t fill(std::size_t views, const Output& output, Cull cull_all) {
    const Frustum everything;
    // Every list grows before any changes, in case the memory resource throws.
    const std::size_t objects = cull_all(everything, BitMask{}).visible;
    for (IndexList& list : output.lists) list.reserve(objects);

    for (IndexList& list : output.lists) cull_all(everything, list);
    for (IndexBuffer& buffer : output.buffers) cull_all(everything, buffer);
    for (DrawList& list : output.draw_lists) cull_all(everything, list);
    if (is_list(output)) return objects * (output.lists.size() + output.buffers.size() + output.draw_lists.size());

    cull_all(everything, output);
    for (std::uint32_t& mask : output.masks) mask *= static_cast<std::uint32_t>(low_bits(views));
    return output.form == Output::Form::bit_mask ? objects : objects * std::min(views, max_views);
}

} // namespace

Status check(Views views, const Bounds& bounds, Strided<std::uint32_t> layers, const Output& output) {
    if (const Status status = check(views, output); status != Status::ok) return status;
    if (bounds.count > max_objects) return Status::too_many_objects;
    bool match = has_its_matrices(bounds) && (layers.count == 0 || layers.count == bounds.count);
    for (std::size_t view = 0; view < views.size(); ++view) {
        const Rules* rules = views.rules(view);
        match &= rules == nullptr || rules->lod.thresholds.empty() || rules->lod.levels.size() >= bounds.count ||
                 (rules->lod.levels.empty() && output.form == Output::Form::draw_lists);
    }
    return match ? Status::ok : Status::length_mismatch;
}

std::size_t keep_everything(std::size_t objects, std::size_t views, const Output& output) {
    static constexpr Sphere any = {};
    const Strided<Sphere> stand_ins(&any, objects <= max_objects ? objects : 0, 0);
    return fill(views, output, [&](const Frustum& frustum, const Output& to) { return cull(frustum, stand_ins, to); });
}

std::size_t keep_everything(const Scene& scene, std::size_t views, const Output& output) {
    return fill(views, output, [&](const Frustum& frustum, const Output& to) { return scene.cull(frustum, to); });
}

void set_finest_levels(const Rules& rules) {
    if (!rules.lod.thresholds.empty()) std::ranges::fill(rules.lod.levels, 0);
}

} // namespace frusta::detail
