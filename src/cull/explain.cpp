#include "cull/rules.hpp"
#include "frusta/transform.hpp"
#include "frusta/view.hpp"
#include "geometry/exact.hpp"
#include "geometry/parts.hpp"
#include "geometry/vector.hpp"

#include <algorithm>

namespace frusta {

using namespace detail;

namespace {

using Reason = Verdict::Reason;

Verdict outside_plane(const Frustum& frustum, const Solid& bound) {
    const auto planes = all(FrustumParts::volume(frustum).outer);
    const auto depth = [&bound](const Linear& plane) {
        const double inside = depth_inside(plane, bound);
        return std::isnan(inside) ? endless : inside;
    };
    const Linear& worst = *std::ranges::min_element(planes, {}, depth);
    Verdict verdict = {Reason::plane, {}, round_nearest(worst), static_cast<float>(std::max(-depth(worst), 0.0))};

    // The margin turns a plane only a little, so its name is that of the one most like it.
    const NamedPlanes& named = FrustumParts::named(frustum);
    const auto unlikeness = [&worst](const std::optional<Linear>& plane) {
        return plane ? length(plane->normal - worst.normal) : endless;
    };
    if (const auto* twin = std::ranges::min_element(named, {}, unlikeness); twin->has_value())
        verdict.side = static_cast<Side>(twin - named.data());
    return verdict;
}

template <class Bound>
Verdict judge(const Frustum& frustum, const Bound& bound, const Rules& rules, std::uint32_t object_layers) {
    if (rules.layers != all_layers && (rules.layers & object_layers) == 0) return {Reason::layer};
    if (!frustum.intersects(bound)) return outside_plane(frustum, solid(bound));

    Rules measured = rules;
    measured.exact = false;
    measured.lod = {};
    const Bounds one = std::span(&bound, 1);
    const Filter filter = filter_for(frustum, &measured);
    std::array<std::uint32_t, 1 + list_padding> list = {};
    bool no_levels = false;
    if (filter.measures && kernels().filter(filter, {&one, 0, nullptr}, list.data(), 1, no_levels) == 0) {
        const Measures measures = kernels().measure(filter, one);
        if (measures.nearest > rules.max_distance)
            return {Reason::too_far, {}, {}, measures.nearest - rules.max_distance};
        if (measures.farthest < rules.min_distance)
            return {Reason::too_near, {}, {}, rules.min_distance - measures.farthest};
        return {Reason::too_small, {}, {}, rules.min_pixels - measures.pixels};
    }

    if (const auto plane = rules.exact ? parting_plane(FrustumParts::volume(frustum), bound) : std::nullopt)
        return {Reason::off_corner,
                {},
                round_nearest(*plane),
                static_cast<float>(std::max(-depth_inside(*plane, solid(bound)), 0.0))};
    return {};
}

} // namespace

Verdict explain(const Frustum& frustum, const Sphere& sphere, const Rules& rules, std::uint32_t object_layers) {
    return judge(frustum, sphere, rules, object_layers);
}

Verdict explain(const Frustum& frustum, const Box& box, const Rules& rules, std::uint32_t object_layers) {
    return is_empty(box) ? Verdict{Reason::empty} : judge(frustum, box, rules, object_layers);
}

const char* describe(Verdict::Reason reason) {
    switch (reason) {
    case Reason::kept: return "kept";
    case Reason::empty: return "the box is empty";
    case Reason::layer: return "in none of the view's layers";
    case Reason::plane: return "outside a plane";
    case Reason::too_near: return "too near";
    case Reason::too_far: return "too far";
    case Reason::too_small: return "too small on screen";
    case Reason::off_corner: return "off an edge or corner of the view";
    }
    return "unknown";
}

const char* describe(Side side) {
    constexpr std::array names = {"left", "right", "bottom", "top", "near", "far"};
    return index(side) < names.size() ? names[index(side)] : "unknown";
}

} // namespace frusta
