#include "c/culling.hpp"
#include "c/memory.hpp"

using namespace frusta;
using namespace frusta::c;

struct frusta_occluder_mesh : LateOwner<OccluderMesh> {};
struct frusta_occluders : Owner<Occluders> {};

namespace {

template <class Add>
frusta_status add(frusta_occluders* occluders, bool good_arguments, frusta_handle* out, Add add_one) {
    if (occluders == nullptr || !good_arguments || out == nullptr) return FRUSTA_BAD_ARGUMENT;
    return allocating([&] {
        const Handle handle = add_one(occluders->value);
        *out = std::bit_cast<frusta_handle>(handle);
        return handle == Handle() ? Status::too_many_objects : Status::ok;
    });
}

template <class Edit>
frusta_status edit(frusta_occluders* occluders, bool good_arguments, Edit edit_one) {
    if (occluders == nullptr || !good_arguments) return FRUSTA_BAD_ARGUMENT;
    return allocating([&] { return edit_one(occluders->value) ? Status::ok : Status::stale_handle; });
}

Matrix matrix_of(const float* matrix) { return matrix != nullptr ? Matrix::from_pointer(matrix) : Matrix(); }

} // namespace

frusta_status frusta_occluder_mesh_create(frusta_occluder_mesh** out, const void* positions, size_t position_count,
                                          size_t stride, const uint32_t* indices, size_t index_count,
                                          frusta_faces faces, const frusta_allocator* allocator) {
    const bool good =
        is_array(positions, position_count) && is_array(indices, index_count) && number_of(faces) <= FRUSTA_BOTH_FACES;
    return create_from(out, allocator, good, [&](frusta_occluder_mesh& made) {
        const Strided<Vec3> points(positions, position_count, stride_or(stride, sizeof(Vec3)));
        return made.value.emplace(points, std::span(indices, index_count), static_cast<Faces>(faces), &made.memory)
            .status();
    });
}

void frusta_occluder_mesh_destroy(frusta_occluder_mesh* mesh) { destroy(mesh); }

frusta_status frusta_occluders_create(frusta_occluders** out, const frusta_allocator* allocator) {
    return create(out, allocator);
}

void frusta_occluders_destroy(frusta_occluders* occluders) { destroy(occluders); }

frusta_status frusta_occluders_add_mesh(frusta_occluders* occluders, const frusta_occluder_mesh* mesh,
                                        const float world[16], frusta_handle* out) {
    return add(occluders, mesh != nullptr, out,
               [&](Occluders& all) { return all.add(*mesh->value, matrix_of(world)); });
}

frusta_status frusta_occluders_add_box(frusta_occluders* occluders, const frusta_box* box, frusta_handle* out) {
    return add(occluders, box != nullptr, out, [&](Occluders& all) { return all.add(one_of<Box>(box)); });
}

frusta_status frusta_occluders_move(frusta_occluders* occluders, frusta_handle handle, const float world[16]) {
    return edit(occluders, true,
                [&](Occluders& all) { return all.move(std::bit_cast<Handle>(handle), matrix_of(world)); });
}

frusta_status frusta_occluders_move_box(frusta_occluders* occluders, frusta_handle handle, const frusta_box* box) {
    return edit(occluders, box != nullptr,
                [&](Occluders& all) { return all.move(std::bit_cast<Handle>(handle), one_of<Box>(box)); });
}

frusta_status frusta_occluders_remove(frusta_occluders* occluders, frusta_handle handle) {
    return edit(occluders, true, [&](Occluders& all) { return all.remove(std::bit_cast<Handle>(handle)); });
}

frusta_status frusta_occluders_clear(frusta_occluders* occluders) {
    if (occluders == nullptr) return FRUSTA_BAD_ARGUMENT;
    occluders->value.clear();
    return FRUSTA_OK;
}

bool frusta_occluders_contains(const frusta_occluders* occluders, frusta_handle handle) {
    return occluders != nullptr && occluders->value.contains(std::bit_cast<Handle>(handle));
}

size_t frusta_occluders_size(const frusta_occluders* occluders) {
    return occluders != nullptr ? occluders->value.size() : 0;
}

frusta_status frusta_occlusion_create(frusta_occlusion** out, const frusta_allocator* allocator) {
    return create(out, allocator);
}

void frusta_occlusion_destroy(frusta_occlusion* occlusion) { destroy(occlusion); }

frusta_status frusta_occlusion_set_options(frusta_occlusion* occlusion, const frusta_occlusion_options* options) {
    if (occlusion == nullptr || options == nullptr || !is_understood(*options)) return FRUSTA_BAD_ARGUMENT;
    occlusion->value.set_options({options->width, options->height,
                                  options->budget != 0 ? options->budget : OcclusionOptions().budget,
                                  options->objects});
    return FRUSTA_OK;
}

frusta_status frusta_occlusion_draw(frusta_occlusion* occlusion, const frusta_frustum* view,
                                    const frusta_occluders* occluders) {
    if (occlusion == nullptr) return FRUSTA_BAD_ARGUMENT;
    // A bad argument must not leave the last frame's drawing in place.
    const bool good = view != nullptr && occluders != nullptr;
    const frusta_status status = allocating([&] {
        static const Occluders none;
        return occlusion->value.draw(frustum_in(good ? view : nullptr), good ? occluders->value : none);
    });
    return good ? status : FRUSTA_BAD_ARGUMENT;
}

bool frusta_occlusion_hides_sphere(const frusta_occlusion* occlusion, const frusta_sphere* sphere) {
    return occlusion != nullptr && sphere != nullptr && occlusion->value.hides(one_of<Sphere>(sphere));
}

bool frusta_occlusion_hides_box(const frusta_occlusion* occlusion, const frusta_box* box) {
    return occlusion != nullptr && box != nullptr && occlusion->value.hides(one_of<Box>(box));
}

frusta_status frusta_occlusion_get_stats(frusta_occlusion_stats* out, const frusta_occlusion* occlusion) {
    if (out == nullptr || occlusion == nullptr) return FRUSTA_BAD_ARGUMENT;
    const auto [occluders, work, width, height] = occlusion->value.stats();
    *out = {occluders, work, width, height, {}};
    return FRUSTA_OK;
}

frusta_status frusta_occlusion_read_depths(const frusta_occlusion* occlusion, float* depths, size_t count) {
    if (occlusion == nullptr || !is_array(depths, count)) return FRUSTA_BAD_ARGUMENT;
    return to_c(occlusion->value.read_depths({depths, count}));
}
