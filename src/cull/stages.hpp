// The steps after the plane test and the layers. Arrays, scenes and explain() all run these, in this order.
#pragma once

#include "frusta/view.hpp"
#include "frustum/data.hpp"
#include "geometry/exact.hpp"
#include "kernels/kernels.hpp"

#include <cstdint>

namespace frusta::detail {

// At most a run of objects, in columns.
struct FilterInput {
    ColumnView columns;
    // Where they are in their source, if they are objects and not nodes: at `indices`, or else from `first` on.
    const Bounds* source = nullptr;
    const std::uint32_t* indices = nullptr;
    std::size_t first = 0;

    std::size_t index_of(std::size_t i) const { return indices != nullptr ? indices[i] : first + i; }
};

// `indices` ascend, and are read up to a whole number of vectors.
inline FilterInput gathered(const Bounds& bounds, const std::uint32_t* indices, std::size_t count,
                            Columns<run_size>& to) {
    if (indices[count - 1] - indices[0] == count - 1) {
        kernels().copy_columns(bounds, indices[0], count, to.values.data(), run_size);
    } else {
        kernels().gather(bounds, indices, count, to);
    }
    return {to.view(bounds.are_spheres(), count), &bounds, indices};
}

inline bool are_plain_columns(const Bounds& bounds) {
    return bounds.layout == Bounds::Layout::columns && is_plain(bounds.shape);
}

// Plain columns need no copy, if they can be read up to a whole number of vectors.
inline FilterInput in_place(const Bounds& bounds, std::size_t first) {
    FilterInput input = {
        {bounds.columns, std::min(run_size, bounds.count - first), bounds.are_spheres()}, &bounds, nullptr, first};
    for (const float*& column : input.columns.columns) column += column != nullptr ? first : 0;
    return input;
}

inline bool is_in_layers(std::uint32_t object_layers, std::uint32_t wanted) {
    return wanted == all_layers || (wanted & object_layers) != 0;
}

// The bevels of the view in hand, found once the exact test has cost about as much as that does.
class BevelCache {
public:
    // Empty until then.
    std::span<const Plane> for_more_boxes(const Volume& volume, std::size_t boxes);

private:
    const Volume* volume_ = nullptr;
    std::size_t boxes_ = 0;
    Bevels bevels_;
};

// A view, and which of the stages act on it.
class ViewStages {
public:
    ViewStages() = default;
    ViewStages(const Frustum& frustum, const Rules* rules);

    const FrustumData& frustum() const { return *frustum_; }
    const PlaneSet& planes() const { return frustum_->volume.outer_floats; }
    const Rules& rules() const { return *rules_; }

    // Names a rule that cannot act.
    Status status() const { return status_; }
    bool knows_sizes() const { return knows_sizes_; }
    // A bit for each layer of the occlusion that a bound has to be hidden in. 0 if nothing can be.
    std::uint32_t depth_layers() const { return depth_layers_; }
    bool sets_levels() const { return !rules_->lod.thresholds.empty(); }
    // Whether anything but the planes and the layers has to look at the bounds.
    bool reads_bounds() const { return active_ != 0 || sets_levels(); }

    // Whether passing_children() can drop any.
    bool prunes_nodes() const { return pruning_ != 0; }
    // Of a node's children, those that may hold something that the stages keep.
    std::uint32_t passing_children(const Node& node, std::uint32_t children) const;
    // Some of those that hold nothing for the stages to do.
    std::uint32_t untouched_children(const Node& node) const;

private:
    friend class Filter;

    const FrustumData* frustum_;
    const Rules* rules_;
    Status status_;
    std::uint8_t active_, pruning_; // a bit for each stage
    std::uint8_t depth_layers_;
    bool knows_sizes_;
};

// Takes some objects through the stages of one view, and measures them once for all the stages.
class Filter {
public:
    Filter(const ViewStages& stages, const FilterInput& objects, BevelCache* cache = nullptr)
        : view(stages), input(objects), bevels(cache) {}

    const ViewStages& view;
    const FilterInput& input;
    BevelCache* bevels; // may be null

    // Those of the objects that every stage keeps.
    Word keep(Word objects) { return keep(objects, view.active_); }
    Word keep(Word objects, std::uint32_t chosen);

    // Names the first stage that drops the first object.
    Verdict explain();

    const Measures<RunValues>& measures();
    const RunValues& pixels();

private:
    void measure(const ColumnView& columns, Measures<RunValues>& to) const;

    bool measured_ = false, sized_ = false;
    Measures<RunValues> measures_, measures_of_spheres_;
};

} // namespace frusta::detail
