// Making and reading frusta.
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

bool is_known(const frusta_depth& depth) {
    return number_of(depth) == FRUSTA_DEPTH_ZERO_TO_ONE || number_of(depth) == FRUSTA_DEPTH_MINUS_ONE_TO_ONE;
}

bool is_known(const frusta_side& side) {
    static_assert(static_cast<int>(Side::far_plane) == FRUSTA_FAR);
    return number_of(side) <= FRUSTA_FAR;
}

double far_or_endless(double distance) { return distance == 0 ? static_cast<double>(infinity) : distance; }

Depth depth_of(frusta_depth depth) {
    return depth == FRUSTA_DEPTH_ZERO_TO_ONE ? Depth::zero_to_one : Depth::minus_one_to_one;
}

template <class Light>
frusta_status store_casters(frusta_frustum* out, const frusta_frustum* frustum, const Light& light) {
    return store(out, frustum != nullptr, [&] { return frustum_in(frustum).shadow_casters(light); });
}

} // namespace

const Frustum& c::never_made() {
    static const Frustum keeps_everything;
    return keeps_everything;
}

frusta_status frusta_from_matrix(frusta_frustum* out, const float view_projection[16], frusta_depth depth) {
    return store(out, view_projection != nullptr && is_known(depth),
                 [&] { return Frustum::from_matrix(Matrix::from_pointer(view_projection), depth_of(depth)); });
}

frusta_status frusta_from_double_matrix(frusta_frustum* out, const double view_projection[16], frusta_depth depth) {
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
    return store(out, view != nullptr && projection != nullptr && is_known(depth), [&] {
        const Matrix first = Matrix::from_pointer(view);
        const Matrix second = Matrix::from_pointer(projection);
        return origin != nullptr ? Frustum::from_matrices(first, second, depth_of(depth), point_at(origin))
                                 : Frustum::from_matrices(first, second, depth_of(depth));
    });
}

frusta_status frusta_from_camera(frusta_frustum* out, const frusta_camera* camera) {
    return store(out, camera != nullptr && is_understood(*camera), [&] {
        return Frustum::from_camera({point_at(camera->position), point_at(camera->direction), point_at(camera->up),
                                     camera->vertical_fov, camera->aspect, camera->near_distance,
                                     far_or_endless(camera->far_distance)});
    });
}

frusta_status frusta_from_intrinsics(frusta_frustum* out, const frusta_intrinsics* camera,
                                     const double world_to_camera[16]) {
    return store(out, camera != nullptr && is_understood(*camera) && world_to_camera != nullptr, [&] {
        return Frustum::from_intrinsics({camera->fx, camera->fy, camera->cx, camera->cy, camera->width, camera->height,
                                         std::to_array(camera->distortion), camera->skew},
                                        Matrix::from_pointer(world_to_camera), camera->near_depth,
                                        far_or_endless(camera->far_depth));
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

frusta_status frusta_widened_by_pixels(frusta_frustum* out, const frusta_frustum* frustum, float pixels,
                                       float viewport_width, float viewport_height) {
    return store(out, frustum != nullptr,
                 [&] { return frustum_in(frustum).widened_by_pixels(pixels, viewport_width, viewport_height); });
}

frusta_status frusta_relative_to(frusta_frustum* out, const frusta_frustum* frustum, const double origin[3]) {
    return store(out, frustum != nullptr && origin != nullptr,
                 [&] { return frustum_in(frustum).relative_to(point_at(origin)); });
}

frusta_status frusta_seen_from(frusta_frustum* out, const frusta_frustum* frustum, frusta_vec3 position,
                               frusta_vec3 direction) {
    return store(out, frustum != nullptr, [&] {
        return frustum_in(frustum).seen_from(std::bit_cast<Vec3>(position), std::bit_cast<Vec3>(direction));
    });
}

frusta_status frusta_seen_from_camera(frusta_frustum* out, const frusta_frustum* frustum,
                                      const frusta_frustum* camera) {
    return store(out, frustum != nullptr && camera != nullptr,
                 [&] { return frustum_in(frustum).seen_from(frustum_in(camera)); });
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

frusta_status frusta_cube_casters(frusta_frustum* out, const frusta_frustum* frustum, frusta_vec3 position,
                                  float range) {
    return store(out, frustum != nullptr, [&] {
        return frustum_in(frustum).cube_casters({std::bit_cast<Vec3>(position), range});
    });
}

uint32_t frusta_cube_faces(const frusta_frustum* casters) { return frustum_in(casters).cube_faces(); }

frusta_status frusta_narrowed(frusta_frustum* out, const frusta_frustum* frustum, float left, float bottom, float right,
                              float top) {
    return store(out, frustum != nullptr, [&] { return frustum_in(frustum).narrowed({left, bottom, right, top}); });
}

frusta_status frusta_frustum_status(const frusta_frustum* frustum) {
    return frustum != nullptr ? to_c(frustum_in(frustum).status()) : FRUSTA_BAD_ARGUMENT;
}

bool frusta_is_empty(const frusta_frustum* frustum) { return frustum_in(frustum).empty(); }

frusta_status frusta_get_origin(double out[3], const frusta_frustum* frustum) {
    if (out == nullptr || frustum == nullptr) return FRUSTA_BAD_ARGUMENT;
    std::ranges::copy(std::bit_cast<std::array<double, 3>>(frustum_in(frustum).origin()), out);
    return FRUSTA_OK;
}

bool frusta_get_eye(double out[3], const frusta_frustum* frustum) {
    return store_if_present(reinterpret_cast<std::array<double, 3>*>(out), frustum_in(frustum).eye());
}

bool frusta_get_plane(frusta_plane* out, const frusta_frustum* frustum, frusta_side side, frusta_facing facing) {
    static_assert(static_cast<int>(Facing::outwards) == FRUSTA_OUTWARDS);
    return is_known(side) && number_of(facing) <= FRUSTA_OUTWARDS &&
           store_if_present(out, frustum_in(frustum).plane(static_cast<Side>(side), static_cast<Facing>(facing)));
}

bool frusta_get_corner(frusta_vec3* out, const frusta_frustum* frustum, frusta_side a, frusta_side b, frusta_side c) {
    return is_known(a) && is_known(b) && is_known(c) &&
           store_if_present(
               out, frustum_in(frustum).corner(static_cast<Side>(a), static_cast<Side>(b), static_cast<Side>(c)));
}

frusta_status frusta_get_culling_planes(frusta_plane_set* out, const frusta_frustum* frustum) {
    return store_value(out, frustum != nullptr, [&] { return frustum_in(frustum).culling_planes(); });
}

bool frusta_get_culling_sphere(frusta_sphere* out, const frusta_frustum* frustum) {
    return store_if_present(out, frustum_in(frustum).culling_sphere());
}
