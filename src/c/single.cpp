// Testing one bound.
#include "c/convert.hpp"

using namespace frusta;
using namespace frusta::c;

namespace {

template <class Bound, class C>
bool intersects(const frusta_frustum* frustum, const C* bound) {
    return bound == nullptr || frustum_in(frustum).intersects(one_of<Bound>(bound));
}

template <class Bound, class C>
bool intersects_exact(const frusta_frustum* frustum, const C* bound) {
    return bound == nullptr || frustum_in(frustum).intersects_exact(one_of<Bound>(bound));
}

template <class Bound, class C>
frusta_containment classify(const frusta_frustum* frustum, const C* bound) {
    static_assert(static_cast<int>(Containment::inside) == FRUSTA_INSIDE);
    if (bound == nullptr) return FRUSTA_PARTIAL;
    return static_cast<frusta_containment>(frustum_in(frustum).classify(one_of<Bound>(bound)));
}

} // namespace

bool frusta_intersects_point(const frusta_frustum* frustum, const frusta_vec3* point) {
    return intersects<Vec3>(frustum, point);
}

bool frusta_intersects_sphere(const frusta_frustum* frustum, const frusta_sphere* sphere) {
    return intersects<Sphere>(frustum, sphere);
}

bool frusta_intersects_box(const frusta_frustum* frustum, const frusta_box* box) {
    return intersects<Box>(frustum, box);
}

bool frusta_intersects_centered_box(const frusta_frustum* frustum, const frusta_centered_box* box) {
    return intersects<CenteredBox>(frustum, box);
}

bool frusta_intersects_cube(const frusta_frustum* frustum, const frusta_cube* cube) {
    return intersects<Cube>(frustum, cube);
}

bool frusta_intersects_oriented_box(const frusta_frustum* frustum, const frusta_oriented_box* box) {
    return intersects<OrientedBox>(frustum, box);
}

bool frusta_intersects_sphere_exact(const frusta_frustum* frustum, const frusta_sphere* sphere) {
    return intersects_exact<Sphere>(frustum, sphere);
}

bool frusta_intersects_box_exact(const frusta_frustum* frustum, const frusta_box* box) {
    return intersects_exact<Box>(frustum, box);
}

bool frusta_intersects_centered_box_exact(const frusta_frustum* frustum, const frusta_centered_box* box) {
    return intersects_exact<CenteredBox>(frustum, box);
}

bool frusta_intersects_cube_exact(const frusta_frustum* frustum, const frusta_cube* cube) {
    return intersects_exact<Cube>(frustum, cube);
}

bool frusta_intersects_oriented_box_exact(const frusta_frustum* frustum, const frusta_oriented_box* box) {
    return intersects_exact<OrientedBox>(frustum, box);
}

frusta_containment frusta_classify_point(const frusta_frustum* frustum, const frusta_vec3* point) {
    return classify<Vec3>(frustum, point);
}

frusta_containment frusta_classify_sphere(const frusta_frustum* frustum, const frusta_sphere* sphere) {
    return classify<Sphere>(frustum, sphere);
}

frusta_containment frusta_classify_box(const frusta_frustum* frustum, const frusta_box* box) {
    return classify<Box>(frustum, box);
}

frusta_containment frusta_classify_centered_box(const frusta_frustum* frustum, const frusta_centered_box* box) {
    return classify<CenteredBox>(frustum, box);
}

frusta_containment frusta_classify_cube(const frusta_frustum* frustum, const frusta_cube* cube) {
    return classify<Cube>(frustum, cube);
}

frusta_containment frusta_classify_oriented_box(const frusta_frustum* frustum, const frusta_oriented_box* box) {
    return classify<OrientedBox>(frustum, box);
}
