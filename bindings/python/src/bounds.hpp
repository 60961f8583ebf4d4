// Arrays of points, spheres or boxes, as the library takes them.
#pragma once

#include "arrays.hpp"

#include <variant>
#include <vector>

namespace frusta::python {

inline constexpr DVec3 zero = {0, 0, 0};

inline Vec3 offset_from(DVec3 origin, DVec3 point) {
    return {static_cast<float>(point.x - origin.x), static_cast<float>(point.y - origin.y),
            static_cast<float>(point.z - origin.z)};
}

// Calls use(a span of Sphere or of Box). It copies only what is not such an array already.
template <class Use>
auto as_plain(const Bounds& bounds, Use use) {
    const auto as = [&]<class Bound>(std::vector<Bound> copy) {
        if (bounds.layout == Bounds::Layout::structs && bounds.shape != Bounds::Shape::point &&
            bounds.stride == sizeof(Bound) && reinterpret_cast<std::uintptr_t>(bounds.structs) % alignof(Bound) == 0)
            return use(std::span(reinterpret_cast<const Bound*>(bounds.structs), bounds.count));
        copy.resize(bounds.count);
        copy_bounds(bounds, copy);
        return use(std::span<const Bound>(copy));
    };
    return bounds.are_spheres() ? as(std::vector<Sphere>()) : as(std::vector<Box>());
}

// It refers to the caller's arrays. Only making and destroying it need the GIL.
class GivenBounds {
public:
    enum class Count { one, many };

    GivenBounds(nb::handle bounds, const char* name, Count count);
    // With matrices, the bounds are local: one for all, or one for each. `matrices` may be None.
    GivenBounds(nb::handle bounds, nb::handle matrices);

    std::size_t size() const { return matrices_.object().is_valid() ? world_.size() : table_.count; }
    bool in_doubles() const { return table_.doubles && !matrices_.object().is_valid(); }

    // Of one bound: a position that is near it.
    DVec3 first_position() const;

    // Relative to a point, which has to be 0, 0, 0 with matrices.
    Bounds about(DVec3 origin) const;

    // Some of those that have no matrices.
    Bounds piece(std::size_t first, std::size_t count, DVec3 origin) const;

    template <class Use>
    auto as_plain(DVec3 origin, Use use) const {
        return python::as_plain(about(origin), use);
    }

private:
    void read(Count count);
    void read_matrices(nb::handle matrices);

    Array values_, matrices_;
    BoundTable table_;
    Matrices world_;
    Bounds local_; // spheres or boxes of floats, in structs
    std::variant<std::vector<Sphere>, std::vector<Box>> local_copy_;
};

} // namespace frusta::python
