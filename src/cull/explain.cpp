#include "cull/stages.hpp"
#include "geometry/exact.hpp"
#include "geometry/extent.hpp"

#include <algorithm>

namespace frusta {

using namespace detail;

namespace {

using Reason = Verdict::Reason;

Verdict outside_plane(const FrustumData& frustum, const Solid& bound) {
    const auto depth = [&bound](const Linear& plane) {
        const double inside = depth_inside(plane, bound);
        return std::isnan(inside) ? endless : inside;
    };
    const Linear& worst = *std::ranges::min_element(frustum.volume.outer, {}, depth);
    Verdict verdict = {Reason::plane, {}, round_nearest(worst), static_cast<float>(std::max(-depth(worst), 0.0))};

    // The margin turns a plane only a little, so its name is that of the one most like it.
    double most_alike = -endless;
    for (std::size_t i = 0; i < NamedPlanes::count; ++i) {
        const std::optional<Linear>& plane = frustum.named[static_cast<Side>(i)];
        if (!plane || dot(plane->normal, worst.normal) <= most_alike) continue;
        most_alike = dot(plane->normal, worst.normal);
        verdict.side = static_cast<Side>(i);
    }
    return verdict;
}

bool passes(const PlaneSet& planes, const Sphere& sphere) { return kernels().intersects_sphere(planes, sphere); }
bool passes(const PlaneSet& planes, const Box& box) { return kernels().intersects_box(planes, box); }

template <class Bound>
Verdict judge(const ViewStages& view, const Bound& bound, std::uint32_t object_layers) {
    if constexpr (std::same_as<Bound, Box>) {
        if (is_empty_box(bound)) return {Reason::empty};
    }
    if (!is_in_layers(object_layers, view.rules().layers)) return {Reason::layer};
    if (!passes(view.planes(), bound))
        return view.frustum().volume.empty ? Verdict{Reason::empty_view} : outside_plane(view.frustum(), solid(bound));
    if (!view.reads_bounds()) return {};

    const Bounds one = std::span(&bound, 1);
    constexpr std::array<std::uint32_t, list_padding> first = {};
    Columns<run_size> columns;
    return Filter(view, gathered(one, first.data(), 1, columns)).explain();
}

template <class Bound>
Verdict explain_bound(const Frustum& frustum, const Bound& bound, const Rules& rules, std::uint32_t object_layers) {
    const ViewStages view(frustum, &rules);
    Verdict verdict = judge(view, bound, object_layers);
    verdict.status = view.status();
    return verdict;
}

} // namespace

Verdict explain(const Frustum& frustum, const Sphere& sphere, const Rules& rules, std::uint32_t object_layers) {
    return explain_bound(frustum, sphere, rules, object_layers);
}

Verdict explain(const Frustum& frustum, const Box& box, const Rules& rules, std::uint32_t object_layers) {
    return explain_bound(frustum, box, rules, object_layers);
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
    case Reason::out_of_range: return "out of the lamp's range";
    case Reason::empty_view: return "nothing can be in the view";
    case Reason::hidden: return "hidden by occluders";
    case Reason::partly_outside: return "not wholly inside the view";
    }
    return "unknown";
}

const char* describe(Side side) {
    constexpr std::array names = {"left", "right", "bottom", "top", "near", "far"};
    const auto index = static_cast<std::size_t>(side);
    return index < names.size() ? names[index] : "unknown";
}

} // namespace frusta
