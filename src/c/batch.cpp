#include "c/culling.hpp"

#include <algorithm>
#include <optional>

using namespace frusta;
using namespace frusta::c;

namespace {

template <class Bound>
frusta_status cull_array(const frusta_frustum* frustum, const void* first, std::size_t count, frusta_list* visible) {
    if (!is_array(first, count)) return FRUSTA_BAD_ARGUMENT;
    return cull_one(frustum, visible, [&](Views views, const Output& output) {
        return cull(views, Strided<Bound>(first, count), output);
    });
}

std::size_t stride_or(std::size_t stride, std::size_t packed) { return stride != 0 ? stride : packed; }

template <class Bound>
std::optional<Bounds> bounds_of(const frusta_bounds& given) {
    const Strided<Bound> structs(given.structs, given.count, stride_or(given.stride, sizeof(Bound)));
    if (given.matrices != nullptr) {
        const auto layout = static_cast<unsigned>(given.matrix_layout);
        if (!is_array(given.structs, given.count) || layout > FRUSTA_COLUMNS_4X3) return std::nullopt;
        static_assert(static_cast<int>(MatrixLayout::columns_4x3) == FRUSTA_COLUMNS_4X3);
        const std::size_t size = (layout == FRUSTA_COLUMNS_4X4 ? 16 : 12) * sizeof(float);
        return instances(
            given.one_local_bound ? Strided<Bound>(given.structs, given.count, 0) : structs,
            {given.matrices, given.count, stride_or(given.matrix_stride, size), static_cast<MatrixLayout>(layout)});
    }
    if (given.one_local_bound && given.count != 0) return std::nullopt;
    Bounds bounds = structs;
    if (is_array(given.structs, given.count)) return bounds;

    const auto columns = std::span(given.columns).first(sizeof(Bound) / sizeof(float));
    if (std::ranges::count(columns, nullptr) != 0) return std::nullopt;
    bounds.layout = Bounds::Layout::columns;
    std::ranges::copy(columns, bounds.columns.begin());
    return bounds;
}

std::optional<Bounds> any_bounds_of(const frusta_bounds& given) {
    switch (given.shape) {
    case FRUSTA_SPHERE: return bounds_of<Sphere>(given);
    case FRUSTA_BOX: return bounds_of<Box>(given);
    case FRUSTA_CENTERED_BOX: return bounds_of<CenteredBox>(given);
    }
    return std::nullopt;
}

} // namespace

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
    const std::optional<Bounds> converted = bounds != nullptr ? any_bounds_of(*bounds) : std::nullopt;
    if (!converted) return FRUSTA_BAD_ARGUMENT;
    const Threads threads(parallel);
    CullOptions options = {.parallel = threads.parallel_for()};
    if (bounds->layers != nullptr)
        options.layers = {bounds->layers, bounds->count, stride_or(bounds->layer_stride, sizeof(std::uint32_t))};
    return cull_views(views, view_count, output,
                      [&](Views all, const Output& results) { return cull(all, *converted, results, options); });
}
