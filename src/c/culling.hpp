// Views in and results out, for batches and scenes alike. `cull` takes (Views, Output) and returns a CullResult.
#pragma once

#include "c/convert.hpp"

#include <array>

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
                    rules.lod_hysteresis}};
}

inline bool is_whole(const frusta_list* list) { return list != nullptr && is_array(list->indices, list->capacity); }

inline IndexBuffer buffer_of(const frusta_list& list) { return {{list.indices, list.capacity}, list.count}; }

template <class Cull>
frusta_status cull_one(const frusta_frustum* frustum, frusta_list* list, Cull cull) {
    if (frustum == nullptr || !is_whole(list)) return FRUSTA_BAD_ARGUMENT;
    IndexBuffer buffer = buffer_of(*list);
    const CullResult result = cull(frustum_in(frustum), buffer);
    list->count = buffer.count;
    return to_c(result.status);
}

template <class Cull>
frusta_status cull_into(frusta_output* output, Views views, Cull cull) {
    if (output == nullptr ||
        int{output->lists != nullptr} + int{output->bits != nullptr} + int{output->view_masks != nullptr} != 1)
        return FRUSTA_BAD_ARGUMENT;
    const std::span lists(output->lists, output->lists != nullptr ? views.size() : 0);
    std::array<IndexBuffer, max_views> buffers;
    for (std::size_t i = 0; i < lists.size(); ++i) {
        if (!is_whole(&lists[i])) return FRUSTA_BAD_ARGUMENT;
        buffers[i] = buffer_of(lists[i]);
    }
    const CullResult result =
        cull(views, output->bits != nullptr         ? Output(BitMask{{output->bits, output->length}})
                    : output->view_masks != nullptr ? Output(ViewMasks{{output->view_masks, output->length}})
                                                    : Output(std::span(buffers).first(lists.size())));
    for (std::size_t i = 0; i < lists.size(); ++i) lists[i].count = buffers[i].count;
    output->visible = result.visible;
    return to_c(result.status);
}

template <class Cull>
frusta_status cull_views(const frusta_view* views, std::size_t count, frusta_output* output, Cull cull) {
    if (!is_array(views, count)) return FRUSTA_BAD_ARGUMENT;
    if (count > max_views) return FRUSTA_TOO_MANY_VIEWS;
    std::array<Rules, max_views> rules;
    std::array<ViewRef, max_views> refs;
    for (std::size_t i = 0; i < count; ++i) {
        if (views[i].frustum == nullptr) return FRUSTA_BAD_ARGUMENT;
        refs[i].frustum = &frustum_in(views[i].frustum);
        if (const frusta_rules* given = views[i].rules) {
            if (!is_array(given->lod_thresholds, given->lod_threshold_count) ||
                !is_array(given->lod_levels, given->lod_level_count))
                return FRUSTA_BAD_ARGUMENT;
            rules[i] = rules_of(*given);
            refs[i].rules = &rules[i];
        }
    }
    return cull_into(output, std::span(refs).first(count), cull);
}

} // namespace frusta::c
