// The layouts in which a batch of bounds can be culled. None needs padding or alignment.
#pragma once

#include "frusta/export.h"
#include "frusta/matrix.hpp"
#include "frusta/shapes.hpp"
#include "frusta/status.hpp"
#include "frusta/strided.hpp"

#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <span>

namespace frusta {

template <class Range>
concept ShapeArray = BatchShape<ElementOf<Range>>;

template <class Range>
concept PointArray = ArrayOf<Range, Vec3> || ArrayOf<Range, DVec3>;

/// Separate arrays of `count` floats each.
struct PointColumns {
    const float *x, *y, *z;
    std::size_t count;
};

struct SphereColumns {
    const float *x, *y, *z, *radius;
    std::size_t count;
};

struct BoxColumns {
    const float *min_x, *min_y, *min_z, *max_x, *max_y, *max_z;
    std::size_t count;
};

struct CenteredBoxColumns {
    const float *x, *y, *z, *half_x, *half_y, *half_z;
    std::size_t count;
};

struct BoundTable;

/// Refers to the caller's data, which it does not own. Each layout converts to it.
struct Bounds {
    enum class Shape { sphere, box, centered_box, point };
    enum class Layout { structs, columns, instances, table };

    Shape shape = Shape::sphere;
    Layout layout = Layout::structs;
    std::size_t count = 0;
    const std::byte* structs = nullptr;
    std::size_t stride = 0;
    std::array<const float*, 6> columns = {};
    Matrices world;
    std::array<float, 6> shared_bound = {}; ///< The local bound of instances that have no `structs`.
    bool doubles = false;                   ///< Whether a table's `columns` point to doubles.
    DVec3 origin = {0, 0, 0};               ///< Of a table.

    Bounds() = default;

    /// A contiguous range of Sphere, Box or CenteredBox.
    template <ShapeArray Range>
    Bounds(const Range& bounds) : Bounds(Strided<ElementOf<Range>>(bounds)) {}

    template <BatchShape T>
    Bounds(Strided<T> bounds)
        : shape(std::same_as<T, Sphere> ? Shape::sphere
                : std::same_as<T, Box>  ? Shape::box
                                        : Shape::centered_box),
          count(bounds.count), structs(bounds.data), stride(bounds.stride) {}

    /// A contiguous range of Vec3 or DVec3.
    template <PointArray Range>
    Bounds(const Range& points) : Bounds(Strided<ElementOf<Range>>(points)) {}

    Bounds(Strided<Vec3> points)
        : shape(Shape::point), count(points.count), structs(points.data), stride(points.stride) {}

    /// `points_origin` is as in a BoundTable.
    FRUSTA_API Bounds(Strided<DVec3> points, DVec3 points_origin = {0, 0, 0});

    FRUSTA_API Bounds(const BoundTable& table);

    Bounds(const PointColumns& c)
        : shape(Shape::point), layout(Layout::columns), count(c.count), columns{c.x, c.y, c.z} {}

    Bounds(const SphereColumns& c) : layout(Layout::columns), count(c.count), columns{c.x, c.y, c.z, c.radius} {}

    Bounds(const BoxColumns& c)
        : shape(Shape::box), layout(Layout::columns),
          count(c.count), columns{c.min_x, c.min_y, c.min_z, c.max_x, c.max_y, c.max_z} {}

    Bounds(const CenteredBoxColumns& c)
        : shape(Shape::centered_box), layout(Layout::columns),
          count(c.count), columns{c.x, c.y, c.z, c.half_x, c.half_y, c.half_z} {}

    /// A point is culled as a sphere with no radius.
    bool are_spheres() const { return shape == Shape::sphere || shape == Shape::point; }
};

constexpr std::size_t values_in(Bounds::Shape shape) {
    return shape == Bounds::Shape::point ? 3 : shape == Bounds::Shape::sphere ? 4 : 6;
}

/// Floats or doubles with any strides, as NumPy and Eigen lay them out.
struct BoundTable {
    Bounds::Shape shape = Bounds::Shape::point;
    bool doubles = false;
    std::array<const void*, 6> first = {}; ///< Where each value of the first bound is, in the order of the shape's.
    std::size_t count = 0;
    std::ptrdiff_t stride = 0; ///< In bytes, from one bound to the next.
    /// It is subtracted from each position, which is then rounded outwards to float. Far from 0, 0, 0, pass the point
    /// that the views are relative_to(), to keep the margin small.
    DVec3 origin = {0, 0, 0};
};

/// Writes each bound as a plain one that holds it, as for a Scene. The status is `length_mismatch`, and nothing is
/// written, unless there is a sphere for each point or sphere, or a box for each box.
FRUSTA_API Status copy_bounds(const Bounds& bounds, std::span<Sphere> spheres);
FRUSTA_API Status copy_bounds(const Bounds& bounds, std::span<Box> boxes);

/// Local bounds, plain or strided, with one world matrix each. Each is culled as transformed() would give it.
template <ShapeArray Local>
Bounds instances(const Local& local, const Matrices& world) {
    return instances(Strided<ElementOf<Local>>(local), world);
}

template <BatchShape T>
Bounds instances(Strided<T> local, const Matrices& world) {
    Bounds bounds(local);
    bounds.layout = Bounds::Layout::instances;
    bounds.world = world;
    return bounds;
}

/// One local bound that all the instances share.
template <BatchShape T>
Bounds instances(const T& local, const Matrices& world) {
    return instances(Strided<T>(&local, world.size(), 0), world);
}

/// The same for a temporary, of which it keeps a copy.
template <BatchShape T>
Bounds instances(const T&& local, const Matrices& world) {
    Bounds bounds = instances(Strided<T>(nullptr, world.size(), 0), world);
    std::memcpy(bounds.shared_bound.data(), &local, sizeof local);
    return bounds;
}

} // namespace frusta
