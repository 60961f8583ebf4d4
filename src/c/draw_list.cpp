#include "c/culling.hpp"

#include <utility>

using namespace frusta;
using namespace frusta::c;

struct frusta_draw_list : Owner<DrawList> {};

namespace {

static_assert(static_cast<int>(Order::far_to_near) == FRUSTA_FAR_TO_NEAR);

bool are_different_lists(std::span<frusta_draw_list* const> lists) {
    return std::ranges::all_of(lists, [lists](const frusta_draw_list* list) {
        return list != nullptr && std::ranges::count(lists, list) == 1;
    });
}

template <class Objects, class Cull>
frusta_status cull_draw_lists(const Objects& objects, bool good_objects, const frusta_view* first, std::size_t count,
                              frusta_draw_list* const* given, Cull cull) {
    const GivenViews views(first, count);
    const std::span lists(given, given != nullptr ? count : 0);
    const bool good = good_objects && views.good() && lists.size() == count && are_different_lists(lists);
    // A cull takes its lists side by side, so they are lent to an array.
    std::array<DrawList, max_views> lent;
    const auto exchange = [&] {
        for (std::size_t i = 0; i < count && good; ++i) std::swap(lent[i], lists[i]->value);
    };
    exchange();
    const frusta_status status = allocating([&] {
        if (good) return views.converted([&](Views all) { return cull(all, std::span(lent).first(count)); }).status;
        for (frusta_draw_list* list : lists)
            if (list != nullptr) detail::keep_everything(objects, 1, list->value);
        return Status::ok;
    });
    exchange();
    if (status != FRUSTA_OUT_OF_MEMORY) return good ? status : views.refuse();
    for (frusta_draw_list* list : lists)
        if (list != nullptr) list->value.clear();
    return status;
}

} // namespace

frusta_status frusta_draw_list_create(frusta_draw_list** out, const frusta_allocator* allocator) {
    return create(out, allocator);
}

void frusta_draw_list_destroy(frusta_draw_list* list) { destroy(list); }

frusta_status frusta_draw_list_reserve(frusta_draw_list* list, size_t results) {
    if (list == nullptr) return FRUSTA_BAD_ARGUMENT;
    if (results > max_objects) return FRUSTA_TOO_MANY_OBJECTS;
    return allocating([&] {
        list->value.reserve(results);
        return Status::ok;
    });
}

frusta_status frusta_cull_draw_lists(const frusta_view* views, size_t view_count, const frusta_bounds* bounds,
                                     frusta_draw_list* const* lists, const frusta_parallel* parallel) {
    const std::optional<Bounds> converted = bounds_of(bounds);
    const Threads threads(parallel);
    return cull_draw_lists(objects_of(bounds), converted.has_value(), views, view_count, lists,
                           [&](Views all, const Output& results) {
                               return cull(all, *converted, results, {layers_of(*bounds), threads.parallel_for()});
                           });
}

frusta_status frusta_scene_cull_draw_lists(const frusta_scene* scene, const frusta_view* views, size_t view_count,
                                           frusta_draw_list* const* lists, const frusta_parallel* parallel) {
    const Threads threads(parallel);
    return cull_draw_lists(
        objects_of(scene), scene != nullptr, views, view_count, lists,
        [&](Views all, const Output& results) { return scene->value.cull(all, results, threads.parallel_for()); });
}

frusta_status frusta_draw_list_sort(frusta_draw_list* list, frusta_order order) {
    if (list == nullptr || number_of(order) > FRUSTA_FAR_TO_NEAR) return FRUSTA_BAD_ARGUMENT;
    list->value.sort(static_cast<Order>(order));
    return FRUSTA_OK;
}

frusta_status frusta_draw_list_group(frusta_draw_list* list, const uint32_t* keys, size_t key_count, size_t key_stride,
                                     frusta_order order, uint32_t id_mask) {
    if (list == nullptr || !is_array(keys, key_count) || number_of(order) > FRUSTA_FAR_TO_NEAR)
        return FRUSTA_BAD_ARGUMENT;
    return to_c(list->value.group({keys, key_count, stride_or(key_stride, sizeof(uint32_t))}, static_cast<Order>(order),
                                  mask_or_all(id_mask)));
}

frusta_status frusta_draw_list_get(frusta_draws* out, const frusta_draw_list* list) {
    return store_value(out, list != nullptr, [&] {
        const DrawList& from = list->value;
        const auto ranges = span_of<const frusta_draw_range>(from.ranges().data(), from.ranges().size());
        return frusta_draws{from.size(),         from.ids().data(), from.distances().data(), from.levels().data(),
                            from.faces().data(), ranges.size(),     ranges.data(),           {}};
    });
}
