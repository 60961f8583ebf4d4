#include "cull/plan.hpp"

#include <algorithm>
#include <cassert>

namespace frusta::detail {
namespace {

bool share_levels(const ViewStages& a, const ViewStages& b) {
    return a.sets_levels() && b.sets_levels() && !a.rules().lod.levels.empty() &&
           a.rules().lod.levels.data() == b.rules().lod.levels.data();
}

// As a camera and its shadow cascades usually do.
bool choose_alike(const ViewStages& a, const ViewStages& b) {
    return a.rules().viewport_height == b.rules().viewport_height &&
           a.rules().lod.hysteresis == b.rules().lod.hysteresis &&
           std::ranges::equal(a.rules().lod.thresholds, b.rules().lod.thresholds) &&
           std::ranges::equal(a.frustum().eyes, b.frustum().eyes);
}

void find_level_ranges(Filter& filter, LevelRanges& ranges) {
    const LevelOfDetail& lod = filter.view.rules().lod;
    if (!filter.view.knows_sizes()) {
        ranges = {};
        return;
    }
    kernels().level_ranges(filter.pixels(), filter.input.columns.count,
                           lod.thresholds.first(std::min(lod.thresholds.size(), max_thresholds)),
                           lod.levels.empty() ? 0 : std::clamp(lod.hysteresis, 0.0F, 1.0F), ranges);
}

// For those of the kept objects that another view keeps too.
HWY_NOINLINE void take_finer_levels(const ViewStages& other, const Objects& objects, const FilterInput& input,
                                    Word kept, LevelRanges& ranges) {
    Word in_view;
    kernels().scan(other.planes(), input.columns.bounds(), 0, input.columns.count, &in_view);
    Filter filter(other, input);
    kept = filter.keep(kept & in_view);
    if (kept == 0) return;
    LevelRanges own;
    find_level_ranges(filter, own);
    while (kept != 0) {
        const std::size_t i = take_lowest(kept);
        if (!is_in_layers(objects.layers.count != 0 ? objects.layers[input.index_of(i)] : all_layers,
                          other.rules().layers))
            continue;
        ranges.finest[i] = std::min(ranges.finest[i], own.finest[i]);
        ranges.coarsest[i] = std::min(ranges.coarsest[i], own.coarsest[i]);
    }
}

} // namespace

Plan::Plan(Views views) : size_(views.size()) {
    assert(size_ <= max_views);
    for (std::size_t view = 0; view < size_; ++view) {
        views_[view] = ViewStages(views.frustum(view), views.rules(view));
        sharers_[view] = 0;
        for (std::size_t other = 0; other < view && views_[view].sets_levels(); ++other) {
            if (!share_levels(views_[view], views_[other]) || choose_alike(views_[view], views_[other])) continue;
            sharers_[view] |= 1U << other;
            sharers_[other] |= 1U << view;
        }
    }
}

Status Plan::status(bool needs_distances) const {
    for (std::size_t view = 0; view < size_; ++view) {
        if (views_[view].status() != Status::ok) return views_[view].status();
        if (needs_distances && views_[view].frustum().eyes.empty()) return Status::no_eye;
    }
    return Status::ok;
}

// Every view that shares the levels arrives at the same ranges, so the order in which they write does not matter.
bool Plan::set_levels(std::size_t view, const Objects& objects, Filter& filter, Word kept, RunLevels& chosen) const {
    LevelRanges ranges;
    find_level_ranges(filter, ranges);
    for (std::uint32_t rest = sharers_[view]; rest != 0;)
        take_finer_levels(views_[take_lowest(rest)], objects, filter.input, kept, ranges);

    const std::span<std::uint8_t> levels = views_[view].rules().lod.levels;
    const std::uint32_t id_mask = views_[view].rules().lod.id_mask;
    const FilterInput& input = filter.input;
    const std::uint32_t* const ids = objects.ids;
    bool fit = true;
    while (kept != 0) {
        const std::size_t i = take_lowest(kept);
        const std::size_t object = ids != nullptr ? ids[input.index_of(i)] & id_mask : input.index_of(i);
        if (object < levels.size()) [[likely]] {
            const std::uint32_t before = levels[object];
            const std::uint32_t level = std::max(std::min(before, ranges.coarsest[i]), ranges.finest[i]);
            chosen[i] = level;
            if (level != before) [[unlikely]]
                levels[object] = static_cast<std::uint8_t>(level);
        } else {
            chosen[i] = ranges.finest[i];
            fit = false;
        }
    }
    return fit;
}

} // namespace frusta::detail
