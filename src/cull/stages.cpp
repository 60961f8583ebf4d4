#include "cull/stages.hpp"

#include "depth/layers.hpp"
#include "frustum/gauge.hpp"
#include "geometry/exact.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace frusta::detail {
namespace {

using Reason = Verdict::Reason;

struct Stage {
    bool (*acts_on)(const ViewStages& view);
    // A bit for each object that it drops. It need judge only `objects`.
    Word (*drops)(Filter& filter, Word objects);
    // Why it drops the first object.
    Verdict (*explain)(Filter& filter);
    // Whether it drops all that is inside a box that it drops.
    bool prunes_nodes;
};

std::size_t count_of(const Filter& filter) { return filter.input.columns.count; }
bool has_eye(const ViewStages& view) { return !view.frustum().eyes.empty(); }

float distances_from_lamp(const Filter& filter, Measures<RunValues>& measures) {
    const Range& range = *filter.view.frustum().volume.range;
    Gauge gauge = gauge_of(range);
    gauge.needs_farthest = false;
    kernels().measure(gauge, filter.input.columns, false, measures);
    return round_up(range.outer_radius);
}

constexpr Stage lamp_range = {[](const ViewStages& view) { return view.frustum().volume.range.has_value(); },
                              [](Filter& filter, Word /*objects*/) {
                                  Measures<RunValues> measures;
                                  const float radius = distances_from_lamp(filter, measures);
                                  return kernels().above(measures.nearest, count_of(filter), radius);
                              },
                              [](Filter& filter) {
                                  Measures<RunValues> measures;
                                  const float radius = distances_from_lamp(filter, measures);
                                  return Verdict{.reason = Reason::out_of_range,
                                                 .amount = measures.nearest[0] - radius};
                              },
                              true};

constexpr Stage max_distance = {
    [](const ViewStages& view) { return view.rules().max_distance < infinity && has_eye(view); },
    [](Filter& filter, Word /*objects*/) {
        return kernels().above(filter.measures().nearest, count_of(filter), filter.view.rules().max_distance);
    },
    [](Filter& filter) {
        return Verdict{.reason = Reason::too_far,
                       .amount = filter.measures().nearest[0] - filter.view.rules().max_distance};
    },
    true};

constexpr Stage min_distance = {
    [](const ViewStages& view) { return view.rules().min_distance > 0 && has_eye(view); },
    [](Filter& filter, Word /*objects*/) {
        return kernels().below(filter.measures().farthest, count_of(filter), filter.view.rules().min_distance);
    },
    [](Filter& filter) {
        return Verdict{.reason = Reason::too_near,
                       .amount = filter.view.rules().min_distance - filter.measures().farthest[0]};
    },
    false};

constexpr Stage min_pixels = {
    [](const ViewStages& view) { return view.rules().min_pixels > 0 && view.knows_sizes(); },
    [](Filter& filter, Word /*objects*/) {
        return kernels().below(filter.pixels(), count_of(filter), filter.view.rules().min_pixels);
    },
    [](Filter& filter) {
        return Verdict{.reason = Reason::too_small, .amount = filter.view.rules().min_pixels - filter.pixels()[0]};
    },
    true};

template <class Find>
Word in_all_layers(const ViewStages& view, Word objects, Find find) {
    return DepthLayers::of(*view.rules().occlusion)->in_all(view.frustum(), view.depth_layers(), objects, find);
}

constexpr Stage occlusion = {[](const ViewStages& view) { return view.depth_layers() != 0; },
                             [](Filter& filter, Word objects) {
                                 return in_all_layers(
                                     filter.view, objects, [&input = filter.input](const DepthTest& test, Word rest) {
                                         return kernels().hidden(test, input.columns, rest, input.source == nullptr);
                                     });
                             },
                             [](Filter& /*filter*/) { return Verdict{Reason::hidden}; }, true};

// Calls use(the sphere or box at this position).
template <class Use>
auto with_bound(const ColumnView& bounds, std::size_t i, Use use) {
    return bounds.spheres ? use(bounds.at<Sphere>(i)) : use(bounds.at<Box>(i));
}

constexpr Stage exact_test = {
    [](const ViewStages& view) { return view.rules().exact; },
    [](Filter& filter, Word objects) {
        const auto misses = [&](const auto& bound) {
            return parting_plane(filter.view.frustum().volume, bound).has_value();
        };
        // A bound whose centre is in view needs no exact test, and the bevels decide most other boxes.
        const Volume& volume = filter.view.frustum().volume;
        Word rest = objects & kernels().centers_outside(filter.view.planes(), filter.input.columns);
        Word dropped = 0;
        if (rest != 0 && filter.bevels != nullptr && !filter.input.columns.spheres) {
            if (const auto bevels =
                    filter.bevels->for_more_boxes(volume, static_cast<std::size_t>(std::popcount(rest)));
                !bevels.empty()) {
                const Decided decided = kernels().test_bevels(
                    bevels, round_up(16 * float_error + 2 * volume.relative_error), filter.input.columns);
                dropped = rest & decided.outside;
                rest &= ~(decided.outside | decided.touching);
            }
        }
        while (rest != 0) {
            const std::size_t i = take_lowest(rest);
            dropped |= static_cast<Word>(with_bound(filter.input.columns, i, misses)) << i;
        }
        return dropped;
    },
    [](Filter& filter) {
        return with_bound(filter.input.columns, 0, [&](const auto& bound) {
            const Linear plane = *parting_plane(filter.view.frustum().volume, bound);
            return Verdict{.reason = Reason::off_corner,
                           .plane = round_nearest(plane),
                           .amount = static_cast<float>(std::max(-depth_inside(plane, solid(bound)), 0.0))};
        });
    },
    false};

constexpr Stage wholly_inside = {
    [](const ViewStages& view) { return view.rules().wholly_inside && view.frustum().status == Status::ok; },
    [](Filter& filter, Word objects) {
        const auto is_inside = [&](const auto& bound) { return lies_inside(filter.view.frustum(), bound); };
        if (const Volume& volume = filter.view.frustum().volume; !volume.range && volume.inner_floats.slack == 0)
            objects &= ~kernels().contained(volume.inner_floats, filter.input.columns);
        Word dropped = 0;
        while (objects != 0) {
            const std::size_t i = take_lowest(objects);
            dropped |= static_cast<Word>(!with_bound(filter.input.columns, i, is_inside)) << i;
        }
        return dropped;
    },
    [](Filter& /*filter*/) { return Verdict{Reason::partly_outside}; }, false};

// The cheap ones come first. Levels of detail follow them all, since only what is kept gets one.
constexpr std::array stages = {lamp_range, max_distance,  min_distance, min_pixels,
                               occlusion,  wholly_inside, exact_test};

bool has_lens(const Eye& eye) { return eye.scale < endless; }

Status status_of(const FrustumData& frustum, const Rules& rules) {
    const auto is_nan = [](float value) { return std::isnan(value); };
    const bool needs_levels = !rules.lod.thresholds.empty();
    const bool needs_sizes = rules.min_pixels > 0 || needs_levels;
    const bool needs_distances = rules.min_distance > 0 || rules.max_distance < infinity;
    if (needs_sizes && !(rules.viewport_height > 0 && rules.viewport_height < infinity))
        return Status::no_viewport_height;
    if ((needs_sizes || needs_distances) && frustum.eyes.empty()) return Status::no_eye;
    if (needs_sizes && !std::ranges::all_of(frustum.eyes, has_lens)) return Status::no_eye;
    if (rules.wholly_inside && frustum.status != Status::ok) return frustum.status;
    if (rules.lod.thresholds.size() > max_thresholds) return Status::too_many_thresholds;
    if (is_nan(rules.min_distance) || is_nan(rules.max_distance) || is_nan(rules.min_pixels) ||
        (needs_levels && (is_nan(rules.lod.hysteresis) || std::ranges::any_of(rules.lod.thresholds, is_nan))))
        return Status::not_finite;
    return Status::ok;
}

constexpr Rules no_rules;

} // namespace

std::span<const Plane> BevelCache::for_more_boxes(const Volume& volume, std::size_t boxes) {
    if (std::exchange(volume_, &volume) != &volume) {
        boxes_ = 0;
        bevels_.clear();
    }
    boxes_ += boxes;
    if (bevels_.empty() && boxes_ > 4 * volume.outer.size()) find_bevels(volume.outer, bevels_);
    return {bevels_.begin(), bevels_.complete() ? bevels_.size() : 0};
}

ViewStages::ViewStages(const Frustum& frustum, const Rules* rules)
    : frustum_(&data_of(frustum)), rules_(rules != nullptr ? rules : &no_rules), status_(Status::ok), active_(0),
      pruning_(0), depth_layers_(0), knows_sizes_(false) {
    if (rules == nullptr && !frustum_->volume.range) return;
    status_ = status_of(*frustum_, *rules_);
    knows_sizes_ = status_ != Status::no_viewport_height && status_ != Status::no_eye;
    if (rules_->occlusion != nullptr) {
        const DepthLayers* drawn = DepthLayers::of(*rules_->occlusion);
        const auto layers = drawn != nullptr ? drawn->layers_for(*frustum_) : std::nullopt;
        depth_layers_ = layers.value_or(0);
        if (!layers && status_ == Status::ok) status_ = Status::occlusion_not_drawn;
    }
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < stages.size(); ++i) {
        if (!stages[i].acts_on(*this)) continue;
        active_ |= static_cast<std::uint8_t>(1U << i);
        pruning_ |= static_cast<std::uint8_t>(stages[i].prunes_nodes ? 1U << i : 0);
    }
}

std::uint32_t ViewStages::passing_children(const Node& node, std::uint32_t children) const {
    const FilterInput boxes = {node.view(false)};
    return static_cast<std::uint32_t>(Filter(*this, boxes).keep(children, pruning_));
}

std::uint32_t ViewStages::untouched_children(const Node& node) const {
    if (depth_layers_ == 0 || !std::has_single_bit(active_) || sets_levels()) return 0;
    return ~static_cast<std::uint32_t>(
        in_all_layers(*this, all_children,
                      [&node](const DepthTest& test, Word /*rest*/) { return kernels().touch_shadow(test, node); }));
}

Word Filter::keep(Word objects, std::uint32_t chosen) {
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < stages.size(); ++i)
        if ((chosen >> i & 1U) != 0 && objects != 0) objects &= ~stages[i].drops(*this, objects);
    return objects;
}

Verdict Filter::explain() {
    for (std::uint32_t rest = view.active_; rest != 0;) {
        const Stage& stage = stages[take_lowest(rest)];
        if ((stage.drops(*this, 1) & 1) != 0) return stage.explain(*this);
    }
    return {};
}

void Filter::measure(const ColumnView& columns, Measures<RunValues>& to) const {
    const Eyes& eyes = view.frustum().eyes;
    for (std::size_t i = 0; i < eyes.size(); ++i)
        kernels().measure(gauge_of(eyes[i], view.rules()), columns, i > 0, to);
}

const Measures<RunValues>& Filter::measures() {
    if (!std::exchange(measured_, true)) measure(input.columns, measures_);
    return measures_;
}

// The box around an instance grows and shrinks as the instance turns, so its size is that of a sphere that does not.
const RunValues& Filter::pixels() {
    const Bounds* source = input.source;
    if (source == nullptr || source->layout != Bounds::Layout::instances || source->are_spheres())
        return measures().pixels;
    if (!std::exchange(sized_, true)) {
        Columns<run_size> spheres;
        kernels().gather_spheres(*source, input.indices, input.columns.count, spheres);
        measure(spheres.view(true, input.columns.count), measures_of_spheres_);
    }
    return measures_of_spheres_.pixels;
}

} // namespace frusta::detail
