// Tables of values as bounds, and bounds of any layout as plain arrays.
#include "frusta/bounds.hpp"

#include "geometry/vector.hpp"
#include "kernels/kernels.hpp"

#include <algorithm>

namespace frusta {

using namespace detail;

namespace {

BoundTable table_of(Strided<DVec3> points, DVec3 origin) {
    BoundTable table = {.doubles = true, .count = points.count, .stride = static_cast<std::ptrdiff_t>(points.stride)};
    for (std::size_t i = 0; i < 3 && points.count != 0; ++i) table.first[i] = points.data + i * sizeof(double);
    table.origin = origin;
    return table;
}

template <class Bound>
Status copy_to(const Bounds& bounds, std::span<Bound> to) {
    if (bounds.are_spheres() != std::same_as<Bound, Sphere> || bounds.count != to.size() || !has_its_matrices(bounds))
        return Status::length_mismatch;
    for (std::size_t first = 0; first < bounds.count; first += run_size) {
        Columns<run_size> columns;
        kernels().fetch(bounds, first + 4 * run_size, run_size);
        const ColumnView run = kernels().copy_columns(bounds, first, std::min(run_size, bounds.count - first),
                                                      columns.values.data(), run_size);
        for (std::size_t i = 0; i < run.count; ++i) to[first + i] = run.at<Bound>(i);
    }
    return Status::ok;
}

} // namespace

Bounds::Bounds(Strided<DVec3> points, DVec3 points_origin) : Bounds(table_of(points, points_origin)) {}

// It takes one of the quicker layouts where it can.
Bounds::Bounds(const BoundTable& table)
    : shape(table.shape), layout(Layout::table), count(table.count), stride(static_cast<std::size_t>(table.stride)),
      doubles(table.doubles), origin(table.origin) {
    const std::size_t size = doubles ? sizeof(double) : sizeof(float);
    const auto address = [&table](std::size_t i) { return reinterpret_cast<std::uintptr_t>(table.first[i]); };
    bool in_structs = table.stride > 0;
    for (std::size_t i = 0; i < values_in(shape); ++i) {
        columns[i] = static_cast<const float*>(table.first[i]);
        in_structs &= address(i) == address(0) + i * size;
    }
    if (in_structs) structs = static_cast<const std::byte*>(table.first[0]);
    if (doubles || origin != DVec3{0, 0, 0}) return;
    if (in_structs) layout = Layout::structs;
    if (stride == size) layout = Layout::columns;
}

Status copy_bounds(const Bounds& bounds, std::span<Sphere> spheres) { return copy_to(bounds, spheres); }

Status copy_bounds(const Bounds& bounds, std::span<Box> boxes) {
    const Status status = copy_to(bounds, boxes);
    if (status != Status::ok || bounds.shape != Bounds::Shape::centered_box) return status;
    // The kernels round the corners of such a box to nearest.
    for (Box& box : boxes) {
        const DVec3 low = widen(box.min);
        const DVec3 high = widen(box.max);
        box = {round_down(low - rounding_room(absolute(low))), round_up(high + rounding_room(absolute(high)))};
    }
    return status;
}

} // namespace frusta
