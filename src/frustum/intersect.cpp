// Tests of one bound. They are not inline, so that a caller's -ffast-math cannot reach them.
#include "frusta/transform.hpp"
#include "frustum/data.hpp"
#include "frustum/gauge.hpp"
#include "geometry/exact.hpp"
#include "kernels/kernels.hpp"

#include <cmath>

namespace frusta {

using namespace detail;

namespace {

Sphere plain(const Vec3& point) { return {point, 0}; }

// As the batch kernels do it. The planes' margin covers the rounding.
Box plain(const CenteredBox& box) {
    const Vec3 c = box.center;
    const Vec3 h = {std::abs(box.half_extents.x), std::abs(box.half_extents.y), std::abs(box.half_extents.z)};
    return {{c.x - h.x, c.y - h.y, c.z - h.z}, {c.x + h.x, c.y + h.y, c.z + h.z}};
}

Box plain(const Cube& cube) {
    return plain(CenteredBox{cube.center, {cube.half_size, cube.half_size, cube.half_size}});
}

template <auto Test, class Bound>
HWY_NOINLINE bool first_test(const PlaneSet& planes, const Bound& bound) {
    return (kernels().*Test)(planes, bound);
}

// Both ways out are jumps, so this needs no stack frame.
template <auto Test, class Bound>
bool test(const PlaneSet& planes, const Bound& bound) {
    const Kernels* chosen = chosen_kernels.load(std::memory_order_relaxed);
    return chosen != nullptr ? (chosen->*Test)(planes, bound) : first_test<Test>(planes, bound);
}

bool passes(const PlaneSet& planes, const Sphere& sphere) { return test<&Kernels::intersects_sphere>(planes, sphere); }
bool passes(const PlaneSet& planes, const Box& box) { return test<&Kernels::intersects_box>(planes, box); }
bool passes(const PlaneSet& planes, const OrientedBox& box) { return test<&Kernels::intersects_oriented>(planes, box); }

bool holds(const PlaneSet& planes, const Sphere& sphere) { return kernels().contains_sphere(planes, sphere); }
bool holds(const PlaneSet& planes, const Box& box) { return kernels().contains_box(planes, box); }
bool holds(const PlaneSet& planes, const OrientedBox& box) { return kernels().contains_oriented(planes, box); }

Measures<float> measured(const Range& range, const Sphere& sphere) {
    return kernels().measure_sphere(gauge_of(range), sphere);
}
Measures<float> measured(const Range& range, const Box& box) { return kernels().measure_box(gauge_of(range), box); }
Measures<float> measured(const Range& range, const OrientedBox& box) { return measured(range, bounding_box(box)); }

template <class Bound>
HWY_NOINLINE bool reaches_in_range(const PlaneSet& planes, const Range& range, const Bound& bound) {
    return passes(planes, bound) && !(measured(range, bound).nearest > round_up(range.outer_radius));
}

template <class Bound>
HWY_INLINE bool reaches(const Frustum& frustum, const Bound& bound) {
    const Volume& volume = data_of(frustum).volume;
    if (volume.range) [[unlikely]]
        return reaches_in_range(volume.outer_floats, *volume.range, bound);
    return passes(volume.outer_floats, bound);
}

template <class Bound>
HWY_NOINLINE bool is_inside(const FrustumData& data, const Bound& bound) {
    const std::optional<Range>& range = data.volume.range;
    return data.status == Status::ok && holds(data.volume.inner_floats, bound) &&
           (!range || measured(*range, bound).farthest < range->inner_radius);
}

template <class Bound>
Containment containment(const Frustum& frustum, const Bound& bound) {
    if (!reaches(frustum, bound)) return Containment::outside;
    return is_inside(data_of(frustum), bound) ? Containment::inside : Containment::partial;
}

template <class Bound>
bool reaches_exactly(const Frustum& frustum, const Bound& bound) {
    return reaches(frustum, bound) && !parting_plane(data_of(frustum).volume, bound);
}

} // namespace

bool detail::lies_inside(const FrustumData& data, const Sphere& sphere) { return is_inside(data, sphere); }
bool detail::lies_inside(const FrustumData& data, const Box& box) { return is_inside(data, box); }

bool Frustum::intersects(const Vec3& point) const { return reaches(*this, plain(point)); }
bool Frustum::intersects(const Sphere& sphere) const { return reaches(*this, sphere); }
bool Frustum::intersects(const Box& box) const { return reaches(*this, box); }
bool Frustum::intersects(const CenteredBox& box) const { return reaches(*this, plain(box)); }
bool Frustum::intersects(const Cube& cube) const { return reaches(*this, plain(cube)); }
bool Frustum::intersects(const OrientedBox& box) const { return reaches(*this, box); }

Containment Frustum::classify(const Vec3& point) const { return containment(*this, plain(point)); }
Containment Frustum::classify(const Sphere& sphere) const { return containment(*this, sphere); }
Containment Frustum::classify(const Box& box) const { return containment(*this, box); }
Containment Frustum::classify(const CenteredBox& box) const { return containment(*this, plain(box)); }
Containment Frustum::classify(const Cube& cube) const { return containment(*this, plain(cube)); }
Containment Frustum::classify(const OrientedBox& box) const { return containment(*this, box); }

bool Frustum::intersects_exact(const Vec3& point) const { return intersects(point); }
bool Frustum::intersects_exact(const Sphere& sphere) const { return reaches_exactly(*this, sphere); }
bool Frustum::intersects_exact(const Box& box) const { return reaches_exactly(*this, box); }
bool Frustum::intersects_exact(const CenteredBox& box) const { return reaches_exactly(*this, plain(box)); }
bool Frustum::intersects_exact(const Cube& cube) const { return reaches_exactly(*this, plain(cube)); }
bool Frustum::intersects_exact(const OrientedBox& box) const { return reaches_exactly(*this, box); }

} // namespace frusta
