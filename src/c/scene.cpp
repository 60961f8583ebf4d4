#include "c/culling.hpp"
#include "c/memory.hpp"

using namespace frusta;
using namespace frusta::c;

namespace {

template <class Bound, class C>
frusta_status add(frusta_scene* scene, const C* bounds, const uint32_t* ids, size_t count, frusta_handle* out) {
    if (scene == nullptr || !is_array(bounds, count) || !is_array(ids, count) || !is_array(out, count))
        return FRUSTA_BAD_ARGUMENT;
    return allocating([&] {
        return scene->value.add(span_of<const Bound>(bounds, count), {ids, count}, span_of<Handle>(out, count)).status;
    });
}

template <class Bound, class C>
frusta_status move(frusta_scene* scene, const frusta_handle* handles, const C* bounds, size_t count) {
    if (scene == nullptr || !is_array(handles, count) || !is_array(bounds, count)) return FRUSTA_BAD_ARGUMENT;
    return to_c(scene->value.move(span_of<const Handle>(handles, count), span_of<const Bound>(bounds, count)).status);
}

template <class Bound, class C>
frusta_status add_one(frusta_scene* scene, const C* bound, uint32_t id, uint32_t layers, frusta_handle* out) {
    if (scene == nullptr || bound == nullptr || out == nullptr) return FRUSTA_BAD_ARGUMENT;
    return allocating([&] {
        const Handle handle = scene->value.add(one_of<Bound>(bound), id, layers);
        *out = std::bit_cast<frusta_handle>(handle);
        return handle == Handle() ? Status::too_many_objects : Status::ok;
    });
}

template <class Bound, class C>
frusta_status move_one(frusta_scene* scene, frusta_handle handle, const C* bound) {
    if (scene == nullptr || bound == nullptr) return FRUSTA_BAD_ARGUMENT;
    return scene->value.move(std::bit_cast<Handle>(handle), one_of<Bound>(bound)) ? FRUSTA_OK : FRUSTA_STALE_HANDLE;
}

} // namespace

const Scene& c::objects_of(const frusta_scene* scene) {
    static const Scene none;
    return scene != nullptr ? scene->value : none;
}

frusta_status frusta_scene_create(frusta_scene** out, const frusta_allocator* allocator) {
    return create(out, allocator);
}

void frusta_scene_destroy(frusta_scene* scene) { destroy(scene); }

frusta_status frusta_scene_reserve(frusta_scene* scene, size_t objects) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    if (objects > max_objects) return FRUSTA_TOO_MANY_OBJECTS;
    return allocating([&] {
        scene->value.reserve(objects);
        return Status::ok;
    });
}

frusta_status frusta_scene_add_spheres(frusta_scene* scene, const frusta_sphere* spheres, const uint32_t* ids,
                                       size_t count, frusta_handle* out) {
    return add<Sphere>(scene, spheres, ids, count, out);
}

frusta_status frusta_scene_add_boxes(frusta_scene* scene, const frusta_box* boxes, const uint32_t* ids, size_t count,
                                     frusta_handle* out) {
    return add<Box>(scene, boxes, ids, count, out);
}

frusta_status frusta_scene_move_spheres(frusta_scene* scene, const frusta_handle* handles, const frusta_sphere* spheres,
                                        size_t count) {
    return move<Sphere>(scene, handles, spheres, count);
}

frusta_status frusta_scene_move_boxes(frusta_scene* scene, const frusta_handle* handles, const frusta_box* boxes,
                                      size_t count) {
    return move<Box>(scene, handles, boxes, count);
}

frusta_status frusta_scene_remove(frusta_scene* scene, const frusta_handle* handles, size_t count) {
    if (scene == nullptr || !is_array(handles, count)) return FRUSTA_BAD_ARGUMENT;
    return to_c(scene->value.remove(span_of<const Handle>(handles, count)).status);
}

frusta_status frusta_scene_add_sphere(frusta_scene* scene, const frusta_sphere* sphere, uint32_t id, uint32_t layers,
                                      frusta_handle* out) {
    return add_one<Sphere>(scene, sphere, id, layers, out);
}

frusta_status frusta_scene_add_box(frusta_scene* scene, const frusta_box* box, uint32_t id, uint32_t layers,
                                   frusta_handle* out) {
    return add_one<Box>(scene, box, id, layers, out);
}

frusta_status frusta_scene_move_sphere(frusta_scene* scene, frusta_handle handle, const frusta_sphere* sphere) {
    return move_one<Sphere>(scene, handle, sphere);
}

frusta_status frusta_scene_move_box(frusta_scene* scene, frusta_handle handle, const frusta_box* box) {
    return move_one<Box>(scene, handle, box);
}

frusta_status frusta_scene_set_layers(frusta_scene* scene, frusta_handle handle, uint32_t layers) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    return allocating([&] {
        return scene->value.set_layers(std::bit_cast<Handle>(handle), layers) ? Status::ok : Status::stale_handle;
    });
}

frusta_status frusta_scene_clear(frusta_scene* scene) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    scene->value.clear();
    return FRUSTA_OK;
}

bool frusta_scene_contains(const frusta_scene* scene, frusta_handle handle) {
    return objects_of(scene).contains(std::bit_cast<Handle>(handle));
}

size_t frusta_scene_size(const frusta_scene* scene) { return objects_of(scene).size(); }

bool frusta_scene_get_sphere(frusta_sphere* out, const frusta_scene* scene, frusta_handle handle) {
    return store_if_present(out, objects_of(scene).sphere(std::bit_cast<Handle>(handle)));
}

bool frusta_scene_get_box(frusta_box* out, const frusta_scene* scene, frusta_handle handle) {
    return store_if_present(out, objects_of(scene).box(std::bit_cast<Handle>(handle)));
}

frusta_status frusta_scene_get_stats(frusta_scene_stats* out, const frusta_scene* scene) {
    return store_value(out, scene != nullptr, [&] {
        const SceneStats stats = scene->value.stats();
        return frusta_scene_stats{stats.resting, stats.moving, stats.bytes, {}};
    });
}

const char* frusta_scene_validate(const frusta_scene* scene) { return objects_of(scene).validate(); }

frusta_status frusta_scene_shrink_to_fit(frusta_scene* scene) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    return allocating([&] {
        scene->value.shrink_to_fit();
        return Status::ok;
    });
}

frusta_status frusta_scene_optimize(frusta_scene* scene, const frusta_parallel* parallel) {
    return frusta_scene_optimize_within(scene, parallel, max_objects);
}

frusta_status frusta_scene_optimize_within(frusta_scene* scene, const frusta_parallel* parallel, size_t budget) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    const Threads threads(parallel);
    return allocating([&] {
        scene->value.optimize(threads.parallel_for(), budget);
        return Status::ok;
    });
}

frusta_status frusta_scene_cull(const frusta_scene* scene, const frusta_frustum* frustum, frusta_list* visible) {
    return cull_one(objects_of(scene), scene != nullptr, frustum, visible,
                    [&](Views views, const Output& output) { return scene->value.cull(views, output); });
}

frusta_status frusta_scene_cull_views(const frusta_scene* scene, const frusta_view* views, size_t view_count,
                                      frusta_output* output, const frusta_parallel* parallel) {
    const Threads threads(parallel);
    return cull_views(
        objects_of(scene), scene != nullptr, views, view_count, output,
        [&](Views all, const Output& results) { return scene->value.cull(all, results, threads.parallel_for()); });
}
