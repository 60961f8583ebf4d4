// Views in and results out, for arrays and scenes alike. `objects` is a number or a Scene, which a bad argument keeps
// all of. `cull` takes (Views, Output) and returns a CullResult, and is called only if all the arguments are good.
#pragma once

#include "c/convert.hpp"
#include "c/memory.hpp"
#include "cull/mistakes.hpp"

#include <array>

struct frusta_occlusion : frusta::c::Owner<frusta::Occlusion> {};

namespace frusta::c {

inline Rules rules_of(const frusta_rules& rules) {
    return {.layers = rules.layers == 0 ? all_layers : rules.layers,
            .exact = rules.exact,
            .min_distance = rules.min_distance,
            .max_distance = rules.max_distance == 0 ? infinity : rules.max_distance,
            .viewport_height = rules.viewport_height,
            .min_pixels = rules.min_pixels,
            .lod = {{rules.lod_thresholds, rules.lod_threshold_count},
                    {rules.lod_levels, rules.lod_level_count},
                    rules.lod_hysteresis,
                    rules.lod_id_mask == 0 ? UINT32_MAX : rules.lod_id_mask},
            .occlusion = rules.occlusion != nullptr ? &rules.occlusion->value : nullptr};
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

template <class Objects, class Cull>
frusta_status cull_one(const Objects& objects, bool good_objects, const frusta_frustum* frustum, frusta_list* list,
                       Cull cull) {
    if (!good_objects || frustum == nullptr || !is_whole(list)) {
        if (list != nullptr) fill_with_everything(objects, *list);
        return FRUSTA_BAD_ARGUMENT;
    }
    IndexBuffer buffer = {{list->indices, list->capacity}};
    const CullResult result = cull(frustum_in(frustum), buffer);
    list->count = buffer.count;
    return to_c(result.status);
}

template <class Cull>
frusta_status cull_whole_views(std::span<const frusta_view> views, frusta_output& output, Cull cull) {
    std::array<Rules, max_views> rules;
    std::array<ViewRef, max_views> refs;
    for (std::size_t i = 0; i < views.size(); ++i) {
        refs[i].frustum = &frustum_in(views[i].frustum);
        if (views[i].rules != nullptr) refs[i].rules = &(rules[i] = rules_of(*views[i].rules));
    }
    const std::span lists(output.lists, output.lists != nullptr ? views.size() : 0);
    std::array<IndexBuffer, max_views> buffers;
    for (std::size_t i = 0; i < lists.size(); ++i) buffers[i].indices = {lists[i].indices, lists[i].capacity};
    const CullResult result =
        cull(std::span(refs).first(views.size()), output.bits != nullptr ? Output(BitMask{{output.bits, output.length}})
                                                  : output.view_masks != nullptr
                                                      ? Output(ViewMasks{{output.view_masks, output.length}})
                                                      : Output(std::span(buffers).first(lists.size())));
    for (std::size_t i = 0; i < lists.size(); ++i) lists[i].count = buffers[i].count;
    output.visible = result.visible;
    return to_c(result.status);
}

template <class Objects, class Cull>
frusta_status cull_views(const Objects& objects, bool good_objects, const frusta_view* first, std::size_t count,
                         frusta_output* output, Cull cull) {
    const std::span views(first, first != nullptr ? count : 0);
    const auto whole = [](const frusta_view& view) { return is_whole(view); };
    const bool good = good_objects && views.size() == count && std::ranges::all_of(views, whole);
    if (count <= max_views && good && is_whole(output, count)) return cull_whole_views(views, *output, cull);

    if (output != nullptr) fill_with_everything(objects, count, *output);
    for (const frusta_view& view : views) {
        if (is_whole(view) && view.rules != nullptr) detail::set_finest_levels(rules_of(*view.rules));
    }
    return count > max_views ? FRUSTA_TOO_MANY_VIEWS : FRUSTA_BAD_ARGUMENT;
}

} // namespace frusta::c
