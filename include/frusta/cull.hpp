// Culling a batch: any views, any layout of bounds, any form of output.
#pragma once

#include "frusta/bounds.hpp"
#include "frusta/draw_list.hpp"
#include "frusta/export.h"
#include "frusta/frustum.hpp"
#include "frusta/index_list.hpp"
#include "frusta/parallel.hpp"
#include "frusta/status.hpp"
#include "frusta/view.hpp"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>

namespace frusta {

inline constexpr std::size_t max_views = 32;
inline constexpr std::size_t max_objects = std::size_t{1} << 30;

/// A frustum and its rules, if any, where they already lie.
struct ViewRef {
    const Frustum* frustum = nullptr;
    const Rules* rules = nullptr;
};

/// Refers to one Frustum or View, or to a contiguous range of either or of ViewRef.
class Views {
public:
    Views(const Frustum& frustum) : frusta_(&frustum) {}
    Views(const View& view) : views_(&view) {}
    template <ArrayOf<Frustum> Range>
    Views(const Range& frusta) : frusta_(std::ranges::data(frusta)), count_(std::ranges::size(frusta)) {}
    template <ArrayOf<View> Range>
    Views(const Range& views) : views_(std::ranges::data(views)), count_(std::ranges::size(views)) {}
    template <ArrayOf<ViewRef> Range>
    Views(const Range& refs) : refs_(std::ranges::data(refs)), count_(std::ranges::size(refs)) {}

    std::size_t size() const { return count_; }
    const Frustum& frustum(std::size_t view) const { return *at(view).frustum; }
    /// Null for a bare frustum.
    const Rules* rules(std::size_t view) const { return at(view).rules; }

private:
    ViewRef at(std::size_t view) const {
        if (frusta_ != nullptr) return {&frusta_[view]};
        return views_ != nullptr ? ViewRef{&views_[view].frustum, &views_[view].rules} : refs_[view];
    }

    const Frustum* frusta_ = nullptr;
    const View* views_ = nullptr;
    const ViewRef* refs_ = nullptr;
    std::size_t count_ = 1;
};

/// The caller's own memory for one view's list. Entries past `count` may be overwritten.
struct IndexBuffer {
    std::span<std::uint32_t> indices;
    std::size_t count = 0; ///< Set by the cull: how many were written.
};

/// One view: bit i % 64 of words[i / 64] tells whether object i is kept. All the words are written.
struct BitMask {
    std::span<std::uint64_t> words;
};

/// Bit v of masks[i] tells whether view v keeps object i. All the masks are written.
struct ViewMasks {
    std::span<std::uint32_t> masks;
};

template <class Range>
concept ListArray = ArrayOf<Range, IndexList> || ArrayOf<Range, IndexBuffer> || ArrayOf<Range, DrawList>;

/// Refers to where results go: an IndexList, IndexBuffer or DrawList for each view, a BitMask, or ViewMasks.
struct Output {
    enum class Form { lists, buffers, bit_mask, view_masks, draw_lists };

    Form form;
    std::span<IndexList> lists = {};
    std::span<IndexBuffer> buffers = {};
    std::span<std::uint64_t> words = {};
    std::span<std::uint32_t> masks = {};
    std::span<DrawList> draw_lists = {};

    Output(IndexList& list) : form(Form::lists), lists(&list, 1) {}
    Output(IndexBuffer& buffer) : form(Form::buffers), buffers(&buffer, 1) {}
    Output(std::span<IndexList> range) : form(Form::lists), lists(range) {}
    Output(std::span<IndexBuffer> range) : form(Form::buffers), buffers(range) {}
    Output(DrawList& list) : form(Form::draw_lists), draw_lists(&list, 1) {}
    Output(std::span<DrawList> range) : form(Form::draw_lists), draw_lists(range) {}
    template <ListArray Range>
    Output(Range& range) : Output(std::span<ElementOf<Range>>(range)) {}
    Output(BitMask mask) : form(Form::bit_mask), words(mask.words) {}
    Output(ViewMasks mask) : form(Form::view_masks), masks(mask.masks) {}
};

struct CullOptions {
    Strided<std::uint32_t> layers = {}; ///< One mask for each bound. Without them, every object is in every layer.
    ParallelFor parallel = {};
};

struct CullResult {
    /// Whatever it is, the output is safe to draw. After `output_too_small` it holds what fits. If a rule cannot act,
    /// the other rules still do. If the arguments do not go together, it holds every object.
    Status status = Status::ok;
    /// How many objects were kept, summed over the views, whether or not they fitted.
    std::size_t visible = 0;
};

/// Replaces the output with the indices of the bounds that each view keeps, ascending. Views share one pass over the
/// bounds, except those with the `exact` rule.
FRUSTA_API CullResult cull(Views views, const Bounds& bounds, const Output& output, const CullOptions& options = {});

} // namespace frusta
