// Making frusta.
#include "c/convert.hpp"

using namespace frusta;
using namespace frusta::c;

namespace {

// `make` runs only if the arguments are good. Otherwise `out` is left keeping everything.
template <class Make>
frusta_status store(frusta_frustum* out, bool good_arguments, Make make) {
    if (out == nullptr) return FRUSTA_BAD_ARGUMENT;
    const Frustum frustum = good_arguments ? make() : Frustum(); // apart from `out`, which `make` may read
    new (out) StoredFrustum{true, frustum};
    return good_arguments ? to_c(frustum.status()) : FRUSTA_BAD_ARGUMENT;
}

bool is_known(frusta_depth depth) {
    return depth == FRUSTA_DEPTH_ZERO_TO_ONE || depth == FRUSTA_DEPTH_MINUS_ONE_TO_ONE;
}

Depth depth_of(frusta_depth depth) {
    return depth == FRUSTA_DEPTH_ZERO_TO_ONE ? Depth::zero_to_one : Depth::minus_one_to_one;
}

template <class Light>
frusta_status store_casters(frusta_frustum* out, const frusta_frustum* frustum, const Light& light) {
    return store(out, frustum != nullptr, [&] { return frustum_in(frustum).shadow_casters(light); });
}

} // namespace

frusta_status frusta_from_matrix(frusta_frustum* out, const float view_projection[16], frusta_depth depth) {
    return store(out, view_projection != nullptr && is_known(depth),
                 [&] { return Frustum::from_matrix(Matrix::from_pointer(view_projection), depth_of(depth)); });
}

frusta_status frusta_from_matrices(frusta_frustum* out, const float view[16], const float projection[16],
                                   frusta_depth depth) {
    return store(out, view != nullptr && projection != nullptr && is_known(depth), [&] {
        return Frustum::from_matrices(Matrix::from_pointer(view), Matrix::from_pointer(projection), depth_of(depth));
    });
}

frusta_status frusta_from_double_matrices(frusta_frustum* out, const double view[16], const double projection[16],
                                          frusta_depth depth, const double origin[3]) {
    return store(out, view != nullptr && projection != nullptr && origin != nullptr && is_known(depth), [&] {
        return Frustum::from_matrices(Matrix::from_pointer(view), Matrix::from_pointer(projection), depth_of(depth),
                                      {origin[0], origin[1], origin[2]});
    });
}

frusta_status frusta_from_planes(frusta_frustum* out, const frusta_plane* planes, size_t count) {
    return store(out, is_array(planes, count),
                 [&] { return Frustum::from_planes(span_of<const Plane>(planes, count)); });
}

frusta_status frusta_enclosing(frusta_frustum* out, const frusta_frustum* a, const frusta_frustum* b) {
    return store(out, a != nullptr && b != nullptr, [&] { return Frustum::enclosing(frustum_in(a), frustum_in(b)); });
}

frusta_status frusta_slice(frusta_frustum* out, const frusta_frustum* frustum, float near_depth, float far_depth) {
    return store(out, frustum != nullptr, [&] { return frustum_in(frustum).slice(near_depth, far_depth); });
}

frusta_status frusta_through(frusta_frustum* out, const frusta_frustum* frustum, const frusta_vec3* polygon,
                             size_t count) {
    return store(out, frustum != nullptr && is_array(polygon, count),
                 [&] { return frustum_in(frustum).through(span_of<const Vec3>(polygon, count)); });
}

frusta_status frusta_clipped(frusta_frustum* out, const frusta_frustum* frustum, frusta_plane plane) {
    return store(out, frustum != nullptr, [&] { return frustum_in(frustum).clipped(std::bit_cast<Plane>(plane)); });
}

frusta_status frusta_widened(frusta_frustum* out, const frusta_frustum* frustum, float distance) {
    return store(out, frustum != nullptr, [&] { return frustum_in(frustum).widened(distance); });
}

frusta_status frusta_directional_light_casters(frusta_frustum* out, const frusta_frustum* frustum,
                                               frusta_vec3 direction) {
    return store_casters(out, frustum, DirectionalLight{std::bit_cast<Vec3>(direction)});
}

frusta_status frusta_point_light_casters(frusta_frustum* out, const frusta_frustum* frustum, frusta_vec3 position,
                                         float range) {
    return store_casters(out, frustum, PointLight{std::bit_cast<Vec3>(position), range});
}

frusta_status frusta_spot_light_casters(frusta_frustum* out, const frusta_frustum* frustum, frusta_vec3 position,
                                        frusta_vec3 direction, float half_angle, float range) {
    return store_casters(out, frustum,
                         SpotLight{std::bit_cast<Vec3>(position), std::bit_cast<Vec3>(direction), half_angle, range});
}
