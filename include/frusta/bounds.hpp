// The layouts in which a batch of bounds can be culled. None needs padding or alignment.
#pragma once

#include "frusta/matrix.hpp"
#include "frusta/shapes.hpp"
#include "frusta/strided.hpp"

#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>

namespace frusta {

template <class Range>
concept ShapeArray = BatchShape<ElementOf<Range>>;

/// Separate arrays of `count` floats each.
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

/// Refers to the caller's data, which it does not own. Each layout converts to it.
struct Bounds {
    enum class Shape { sphere, box, centered_box };
    enum class Layout { structs, columns, instances };

    Shape shape = Shape::sphere;
    Layout layout = Layout::structs;
    std::size_t count = 0;
    const std::byte* structs = nullptr;
    std::size_t stride = 0;
    std::array<const float*, 6> columns = {};
    Matrices world;
    std::array<float, 6> shared_bound = {}; ///< The local bound of instances that have no `structs`.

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

    Bounds(const SphereColumns& c) : layout(Layout::columns), count(c.count), columns{c.x, c.y, c.z, c.radius} {}

    Bounds(const BoxColumns& c)
        : shape(Shape::box), layout(Layout::columns),
          count(c.count), columns{c.min_x, c.min_y, c.min_z, c.max_x, c.max_y, c.max_z} {}

    Bounds(const CenteredBoxColumns& c)
        : shape(Shape::centered_box), layout(Layout::columns),
          count(c.count), columns{c.x, c.y, c.z, c.half_x, c.half_y, c.half_z} {}
};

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
