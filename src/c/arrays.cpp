#include "c/culling.hpp"

#include <algorithm>
#include <optional>

using namespace frusta;
using namespace frusta::c;

namespace {

template <class Bound>
frusta_status cull_array(const frusta_frustum* frustum, const void* first, std::size_t count, frusta_list* visible) {
    return cull_one(count, is_array(first, count), frustum, visible, [&](Views views, const Output& output) {
        return cull(views, Strided<Bound>(first, count), output);
    });
}

std::optional<Bounds> bounds_in_table(const frusta_table& given, Bounds::Shape shape, std::size_t count) {
    const BoundTable table = {shape, given.doubles, std::to_array(given.first),
                              count, given.stride,  point_at(given.origin)};
    const auto is_there = [count](const void* first) { return is_array(first, count); };
    if (!is_understood(given) || !std::ranges::all_of(std::span(given.first).first(values_in(shape)), is_there))
        return std::nullopt;
    return table;
}

template <class Bound>
std::optional<Bounds> bounds_with_shape(const frusta_bounds& given) {
    const Strided<Bound> structs(given.structs, given.count, stride_or(given.stride, sizeof(Bound)));
    if constexpr (BatchShape<Bound>) {
        if (given.matrices != nullptr && given.table == nullptr) {
            const auto world = matrices_of(given.matrices, given.count, given.matrix_stride, given.matrix_layout);
            if (!world || !is_array(given.structs, given.count)) return std::nullopt;
            return instances(given.one_local_bound ? Strided<Bound>(given.structs, given.count, 0) : structs, *world);
        }
    }
    if (given.matrices != nullptr || (given.one_local_bound && given.count != 0)) return std::nullopt;
    Bounds bounds = structs;
    if (given.table != nullptr) return bounds_in_table(*given.table, bounds.shape, given.count);
    if (is_array(given.structs, given.count)) return bounds;

    const auto columns = std::span(given.columns).first(sizeof(Bound) / sizeof(float));
    if (std::ranges::count(columns, nullptr) != 0) return std::nullopt;
    bounds.layout = Bounds::Layout::columns;
    std::ranges::copy(columns, bounds.columns.begin());
    return bounds;
}

} // namespace

std::optional<Bounds> c::bounds_of(const frusta_bounds* given) {
    if (given == nullptr || !is_understood(*given)) return std::nullopt;
    switch (number_of(given->shape)) {
    case FRUSTA_SPHERE: return bounds_with_shape<Sphere>(*given);
    case FRUSTA_BOX: return bounds_with_shape<Box>(*given);
    case FRUSTA_CENTERED_BOX: return bounds_with_shape<CenteredBox>(*given);
    case FRUSTA_POINT: return bounds_with_shape<Vec3>(*given);
    default: return std::nullopt;
    }
}

Strided<std::uint32_t> c::layers_of(const frusta_bounds& given) {
    return {given.layers, given.layers != nullptr ? given.count : 0,
            stride_or(given.layer_stride, sizeof(std::uint32_t))};
}

frusta_status frusta_copy_bounds(void* out, const frusta_bounds* bounds) {
    const std::optional<Bounds> from = bounds_of(bounds);
    if (!from || !is_array(out, from->count)) return FRUSTA_BAD_ARGUMENT;
    return to_c(from->are_spheres() ? copy_bounds(*from, std::span(static_cast<Sphere*>(out), from->count))
                                    : copy_bounds(*from, std::span(static_cast<Box*>(out), from->count)));
}

frusta_status frusta_cull_spheres(const frusta_frustum* frustum, const frusta_sphere* spheres, size_t count,
                                  frusta_list* visible) {
    return cull_array<Sphere>(frustum, spheres, count, visible);
}

frusta_status frusta_cull_boxes(const frusta_frustum* frustum, const frusta_box* boxes, size_t count,
                                frusta_list* visible) {
    return cull_array<Box>(frustum, boxes, count, visible);
}

frusta_status frusta_cull(const frusta_view* views, size_t view_count, const frusta_bounds* bounds,
                          frusta_output* output, const frusta_parallel* parallel) {
    const std::optional<Bounds> converted = bounds_of(bounds);
    const Threads threads(parallel);
    return cull_views(objects_of(bounds), converted.has_value(), views, view_count, output,
                      [&](Views all, const Output& results) {
                          return cull(all, *converted, results, {layers_of(*bounds), threads.parallel_for()});
                      });
}
