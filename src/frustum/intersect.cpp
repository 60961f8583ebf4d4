// The calls on one bound that go to the kernels. They are not inline, so that a caller's -ffast-math cannot reach them.
#include "frusta/frustum.hpp"
#include "frusta/transform.hpp"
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

Containment containment(bool inside) { return inside ? Containment::inside : Containment::partial; }

} // namespace

Box transformed_by_floats(const Box& box, const float* matrix) { return kernels().transform_box(box, matrix); }
Box transformed(const Box& box, const Matrix& matrix) {
    return kernels().transform_box_in_double(box, matrix.elements.data());
}

bool Frustum::intersects(const Vec3& point) const { return intersects(plain(point)); }
bool Frustum::intersects(const Sphere& sphere) const {
    return test<&Kernels::intersects_sphere>(culling_planes(), sphere);
}
bool Frustum::intersects(const Box& box) const { return test<&Kernels::intersects_box>(culling_planes(), box); }
bool Frustum::intersects(const CenteredBox& box) const { return intersects(plain(box)); }
bool Frustum::intersects(const Cube& cube) const { return intersects(plain(cube)); }
bool Frustum::intersects(const OrientedBox& box) const {
    return test<&Kernels::intersects_oriented>(culling_planes(), box);
}

Containment Frustum::classify(const Vec3& point) const { return classify(plain(point)); }
Containment Frustum::classify(const CenteredBox& box) const { return classify(plain(box)); }
Containment Frustum::classify(const Cube& cube) const { return classify(plain(cube)); }

Containment Frustum::classify(const Sphere& sphere) const {
    if (!intersects(sphere)) return Containment::outside;
    return containment(valid() && test<&Kernels::contains_sphere>(volume_.inner_floats, sphere));
}

Containment Frustum::classify(const Box& box) const {
    if (!intersects(box)) return Containment::outside;
    return containment(valid() && test<&Kernels::contains_box>(volume_.inner_floats, box));
}

Containment Frustum::classify(const OrientedBox& box) const {
    if (!intersects(box)) return Containment::outside;
    return containment(valid() && test<&Kernels::contains_oriented>(volume_.inner_floats, box));
}

bool Frustum::intersects_exact(const Vec3& point) const { return intersects(point); }
bool Frustum::intersects_exact(const Sphere& sphere) const {
    return intersects(sphere) && !parting_plane(volume_, sphere);
}
bool Frustum::intersects_exact(const Box& box) const { return intersects(box) && !parting_plane(volume_, box); }
bool Frustum::intersects_exact(const CenteredBox& box) const { return intersects_exact(plain(box)); }
bool Frustum::intersects_exact(const Cube& cube) const { return intersects_exact(plain(cube)); }
bool Frustum::intersects_exact(const OrientedBox& box) const {
    return intersects(box) && !parting_plane(volume_, solid(box));
}

} // namespace frusta
