// Views in and results out, for arrays and scenes alike. `objects` is a number or a Scene, which a bad argument keeps
// all of. `cull` takes (Views, Output) and returns a CullResult, and is called only if all the arguments are good.
#pragma once

#include "c/convert.hpp"
#include "c/memory.hpp"
#include "cull/mistakes.hpp"

#include <array>

struct frusta_occlusion : frusta::c::Owner<frusta::Occlusion> {};
struct frusta_scene : frusta::c::Owner<frusta::Scene> {};

namespace frusta::c {

// An empty scene stands in for one that is missing.
const Scene& objects_of(const frusta_scene* scene);
inline std::size_t objects_of(const frusta_bounds* bounds) { return bounds != nullptr ? bounds->count : 0; }

// Absent if they are not good.
std::optional<Bounds> bounds_of(const frusta_bounds* given);
Strided<std::uint32_t> layers_of(const frusta_bounds& given);

inline std::uint32_t mask_or_all(std::uint32_t mask) { return mask == 0 ? UINT32_MAX : mask; }
inline float limit_or_none(float limit) { return limit == 0 ? infinity : limit; }

inline Rules rules_of(const frusta_rules& rules) {
    return {.layers = mask_or_all(rules.layers),
            .exact = rules.exact,
            .min_distance = rules.min_distance,
            .max_distance = limit_or_none(rules.max_distance),
            .viewport_height = rules.viewport_height,
            .min_pixels = rules.min_pixels,
            .lod = {{rules.lod_thresholds, rules.lod_threshold_count},
                    {rules.lod_levels, rules.lod_level_count},
                    rules.lod_hysteresis,
                    mask_or_all(rules.lod_id_mask)},
            .occlusion = rules.occlusion != nullptr ? &rules.occlusion->value : nullptr,
            .wholly_inside = rules.wholly_inside != 0};
}

inline bool is_whole(const frusta_list* list) { return list != nullptr && is_array(list->indices, list->capacity); }

inline bool is_whole(const frusta_view& view) {
    const frusta_rules* rules = view.rules;
    return view.frustum != nullptr &&
           (rules == nullptr || (is_understood(*rules) && is_array(rules->lod_thresholds, rules->lod_threshold_count) &&
                                 is_array(rules->lod_levels, rules->lod_level_count)));
}

inline bool is_whole(const frusta_output* output, std::size_t views) {
    if (output == nullptr || !is_understood(*output)) return false;
    const std::span lists(output->lists, output->lists != nullptr ? views : 0);
    return int{output->lists != nullptr} + int{output->bits != nullptr} + int{output->view_masks != nullptr} == 1 &&
           std::ranges::all_of(lists, [](const frusta_list& list) { return is_whole(&list); });
}

template <class Objects>
std::size_t fill_with_everything(const Objects& objects, frusta_list& list) {
    IndexBuffer buffer = {{list.indices, is_whole(&list) ? list.capacity : 0}};
    const std::size_t visible = detail::keep_everything(objects, 1, buffer);
    list.count = buffer.count;
    return visible;
}

template <class Objects>
void fill_with_everything(const Objects& objects, std::size_t views, frusta_output& output) {
    if (output.lists != nullptr) output.visible = 0;
    for (std::size_t i = 0; i < views && output.lists != nullptr; ++i)
        output.visible += fill_with_everything(objects, output.lists[i]);
    // With both set, `length` may be true of only one.
    if (output.bits != nullptr && output.view_masks == nullptr)
        output.visible = detail::keep_everything(objects, views, BitMask{{output.bits, output.length}});
    if (output.view_masks != nullptr && output.bits == nullptr)
        output.visible = detail::keep_everything(objects, views, ViewMasks{{output.view_masks, output.length}});
}

// This `fill` takes only the Output.
template <class Objects, class Fill>
frusta_status fill_list(const Objects& objects, bool good_arguments, frusta_list* list, Fill fill) {
    if (!good_arguments || !is_whole(list)) {
        if (list != nullptr) fill_with_everything(objects, *list);
        return FRUSTA_BAD_ARGUMENT;
    }
    IndexBuffer buffer = {{list->indices, list->capacity}};
    const CullResult result = fill(buffer);
    list->count = buffer.count;
    return to_c(result.status);
}

template <class Objects, class Cull>
frusta_status cull_one(const Objects& objects, bool good_objects, const frusta_frustum* frustum, frusta_list* list,
                       Cull cull) {
    return fill_list(objects, good_objects && frustum != nullptr, list,
                     [&](const Output& output) { return cull(frustum_in(frustum), output); });
}

class GivenViews {
public:
    GivenViews(const frusta_view* first, std::size_t count)
        : views_(first, first != nullptr ? count : 0), count_(count) {}

    bool good() const {
        return views_.size() == count_ && count_ <= max_views &&
               std::ranges::all_of(views_, [](const frusta_view& view) { return is_whole(view); });
    }

    // Calls use(Views), for views that are good.
    template <class Use>
    CullResult converted(Use use) const {
        std::array<Rules, max_views> rules;
        std::array<ViewRef, max_views> refs;
        for (std::size_t i = 0; i < count_; ++i) {
            refs[i].frustum = &frustum_in(views_[i].frustum);
            if (views_[i].rules != nullptr) refs[i].rules = &(rules[i] = rules_of(*views_[i].rules));
        }
        return use(std::span(refs).first(count_));
    }

    // For a call that keeps everything, since an argument is bad.
    frusta_status refuse() const {
        for (const frusta_view& view : views_)
            if (is_whole(view) && view.rules != nullptr) detail::set_finest_levels(rules_of(*view.rules));
        return count_ > max_views ? FRUSTA_TOO_MANY_VIEWS : FRUSTA_BAD_ARGUMENT;
    }

private:
    std::span<const frusta_view> views_;
    std::size_t count_;
};

template <class Objects, class Cull>
frusta_status cull_views(const Objects& objects, bool good_objects, const frusta_view* first, std::size_t count,
                         frusta_output* output, Cull cull) {
    const GivenViews views(first, count);
    if (!good_objects || !views.good() || !is_whole(output, count)) {
        if (output != nullptr) fill_with_everything(objects, count, *output);
        return views.refuse();
    }
    const std::span lists(output->lists, output->lists != nullptr ? count : 0);
    std::array<IndexBuffer, max_views> buffers;
    for (std::size_t i = 0; i < lists.size(); ++i) buffers[i].indices = {lists[i].indices, lists[i].capacity};
    const Output to = output->bits != nullptr         ? Output(BitMask{{output->bits, output->length}})
                      : output->view_masks != nullptr ? Output(ViewMasks{{output->view_masks, output->length}})
                                                      : Output(std::span(buffers).first(lists.size()));
    const CullResult result = views.converted([&](Views all) { return cull(all, to); });
    for (std::size_t i = 0; i < lists.size(); ++i) lists[i].count = buffers[i].count;
    output->visible = result.visible;
    return to_c(result.status);
}

} // namespace frusta::c
