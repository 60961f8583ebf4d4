// Making bounds.
#include "c/memory.hpp"

using namespace frusta;
using namespace frusta::c;

struct frusta_skin : Owner<SkinBounds> {};

namespace {

template <class Scalar>
frusta_status transpose(Scalar* out, const Scalar* matrix) {
    if (out == nullptr || matrix == nullptr) return FRUSTA_BAD_ARGUMENT;
    const Matrix transposed = Matrix::from_transposed(Matrix::from_pointer(matrix));
    std::ranges::transform(transposed.elements, out, [](double entry) { return static_cast<Scalar>(entry); });
    return FRUSTA_OK;
}

template <class Bound, class C, class Scalar>
frusta_status transform(C* out, const C* bound, const Scalar* matrix) {
    return store_value(out, bound != nullptr && matrix != nullptr, [&] {
        return transformed(one_of<Bound>(bound), *reinterpret_cast<const std::array<Scalar, 16>*>(matrix));
    });
}

template <class Bound>
frusta_status transform_untyped(void* out, const void* bound, const double* matrix) {
    return transform<Bound>(static_cast<Bound*>(out), static_cast<const Bound*>(bound), matrix);
}

template <class Bound, class C>
frusta_status merge(C* out, const C* a, const C* b) {
    return store_value(out, a != nullptr && b != nullptr, [&] { return merged(one_of<Bound>(a), one_of<Bound>(b)); });
}

template <class Bound, class C>
frusta_status box_of(frusta_box* out, const C* bound) {
    return store_value(out, bound != nullptr, [&] { return bounding_box(one_of<Bound>(bound)); });
}

Strided<Vec3> points_at(const void* first, std::size_t count, std::size_t stride) {
    return {first, count, stride_or(stride, sizeof(Vec3))};
}

} // namespace

frusta_status frusta_transpose(float out[16], const float matrix[16]) { return transpose(out, matrix); }

frusta_status frusta_transpose_double(double out[16], const double matrix[16]) { return transpose(out, matrix); }

frusta_status frusta_transform_sphere(frusta_sphere* out, const frusta_sphere* sphere, const float matrix[16]) {
    return transform<Sphere>(out, sphere, matrix);
}

frusta_status frusta_transform_box(frusta_box* out, const frusta_box* box, const float matrix[16]) {
    return transform<Box>(out, box, matrix);
}

frusta_status frusta_transform_centered_box(frusta_centered_box* out, const frusta_centered_box* box,
                                            const float matrix[16]) {
    return transform<CenteredBox>(out, box, matrix);
}

frusta_status frusta_transform_cube(frusta_cube* out, const frusta_cube* cube, const float matrix[16]) {
    return transform<Cube>(out, cube, matrix);
}

frusta_status frusta_transform_oriented_box(frusta_oriented_box* out, const frusta_oriented_box* box,
                                            const float matrix[16]) {
    return transform<OrientedBox>(out, box, matrix);
}

frusta_status frusta_transform_double(frusta_shape shape, void* out, const void* bound, const double matrix[16]) {
    switch (number_of(shape)) {
    case FRUSTA_SPHERE: return transform_untyped<Sphere>(out, bound, matrix);
    case FRUSTA_BOX: return transform_untyped<Box>(out, bound, matrix);
    case FRUSTA_CENTERED_BOX: return transform_untyped<CenteredBox>(out, bound, matrix);
    case FRUSTA_CUBE: return transform_untyped<Cube>(out, bound, matrix);
    case FRUSTA_ORIENTED_BOX: return transform_untyped<OrientedBox>(out, bound, matrix);
    default: return FRUSTA_BAD_ARGUMENT;
    }
}

frusta_status frusta_merge_spheres(frusta_sphere* out, const frusta_sphere* a, const frusta_sphere* b) {
    return merge<Sphere>(out, a, b);
}

frusta_status frusta_merge_boxes(frusta_box* out, const frusta_box* a, const frusta_box* b) {
    return merge<Box>(out, a, b);
}

frusta_status frusta_box_of_sphere(frusta_box* out, const frusta_sphere* sphere) { return box_of<Sphere>(out, sphere); }

frusta_status frusta_box_of_centered_box(frusta_box* out, const frusta_centered_box* box) {
    return box_of<CenteredBox>(out, box);
}

frusta_status frusta_box_of_oriented_box(frusta_box* out, const frusta_oriented_box* box) {
    return box_of<OrientedBox>(out, box);
}

frusta_box frusta_empty_box() { return std::bit_cast<frusta_box>(Box::empty()); }

bool frusta_is_empty_box(const frusta_box* box) { return box != nullptr && is_empty(one_of<Box>(box)); }

frusta_status frusta_box_of_points(frusta_box* out, const void* points, size_t count, size_t stride) {
    return store_value(out, is_array(points, count), [&] { return bounding_box(points_at(points, count, stride)); });
}

frusta_status frusta_sphere_of_points(frusta_sphere* out, const void* points, size_t count, size_t stride) {
    return store_value(out, is_array(points, count), [&] { return bounding_sphere(points_at(points, count, stride)); });
}

frusta_status frusta_radius_about_origin(float* out, const void* points, size_t count, size_t stride,
                                         frusta_vec3 scale) {
    return store_value(out, is_array(points, count), [&] {
        return radius_about_origin(points_at(points, count, stride), std::bit_cast<Vec3>(scale));
    });
}

frusta_status frusta_morph(frusta_box* out, const frusta_box* base, const frusta_box* deltas, const float* weights,
                           size_t count) {
    return store_value(out, base != nullptr && is_array(deltas, count) && is_array(weights, count), [&] {
        return morphed(one_of<Box>(base), span_of<const Box>(deltas, count), {weights, count});
    });
}

frusta_status frusta_skin_create(frusta_skin** out, const frusta_allocator* allocator) {
    return create(out, allocator);
}

void frusta_skin_destroy(frusta_skin* skin) { destroy(skin); }

frusta_status frusta_skin_add(frusta_skin* skin, frusta_vec3 position, const frusta_influence* influences,
                              size_t count) {
    if (skin == nullptr || !is_array(influences, count)) return FRUSTA_BAD_ARGUMENT;
    return allocating([&] {
        skin->value.add(std::bit_cast<Vec3>(position), span_of<const Influence>(influences, count));
        return Status::ok;
    });
}

frusta_status frusta_skin_pose(frusta_box* out, const frusta_skin* skin, const void* matrices, size_t count,
                               size_t stride, frusta_matrix_layout layout, const frusta_box* displacement) {
    const std::optional<Matrices> joints = matrices_of(matrices, count, stride, layout);
    return store_value(out, skin != nullptr && joints, [&] {
        return skin->value.posed(*joints, displacement != nullptr ? one_of<Box>(displacement) : Box{});
    });
}
