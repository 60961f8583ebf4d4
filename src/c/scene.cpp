#include "c/culling.hpp"

#include <algorithm>
#include <exception>
#include <memory_resource>

using namespace frusta;
using namespace frusta::c;

namespace {

// Without exceptions, a memory resource has no way to report a failure.
[[noreturn]] void fail_to_allocate() {
#ifdef __cpp_exceptions
    throw std::bad_alloc();
#else
    std::terminate();
#endif
}

template <class Work>
frusta_status allocating(Work work) noexcept {
#ifdef __cpp_exceptions
    try {
        return to_c(work());
    } catch (const std::exception&) { // bad_alloc, or length_error for a size that no address space holds
        return FRUSTA_OUT_OF_MEMORY;
    }
#else
    return to_c(work());
#endif
}

constexpr frusta_allocator heap = {[](void* /*context*/, std::size_t size, std::size_t alignment) {
                                       return operator new (size, std::align_val_t{alignment}, std::nothrow);
                                   },
                                   [](void* /*context*/, void* memory, std::size_t /*size*/, std::size_t alignment) {
                                       operator delete (memory, std::align_val_t{alignment});
                                   },
                                   nullptr};

class Memory final : public std::pmr::memory_resource {
public:
    explicit Memory(const frusta_allocator& allocator) : allocator_(allocator) {}

    const frusta_allocator& allocator() const { return allocator_; }

private:
    // As aligned_alloc wants it.
    static std::size_t rounded(std::size_t size, std::size_t alignment) {
        return std::max((size + alignment - 1) / alignment, std::size_t{1}) * alignment;
    }

    void* do_allocate(std::size_t size, std::size_t alignment) override {
        alignment = std::max(alignment, sizeof(void*));
        void* memory = allocator_.allocate(allocator_.context, rounded(size, alignment), alignment);
        if (memory == nullptr) fail_to_allocate();
        return memory;
    }
    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override {
        alignment = std::max(alignment, sizeof(void*));
        allocator_.deallocate(allocator_.context, memory, rounded(size, alignment), alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    frusta_allocator allocator_;
};

} // namespace

struct frusta_scene {
    Memory memory;
    Scene objects{&memory};
};

namespace {

template <class Bound, class C>
frusta_status add(frusta_scene* scene, const C* bounds, const uint32_t* ids, size_t count, frusta_handle* out) {
    if (scene == nullptr || !is_array(bounds, count) || !is_array(ids, count) || !is_array(out, count))
        return FRUSTA_BAD_ARGUMENT;
    return allocating([&] {
        return scene->objects.add(span_of<const Bound>(bounds, count), {ids, count}, span_of<Handle>(out, count))
            .status;
    });
}

template <class Bound, class C>
frusta_status move(frusta_scene* scene, const frusta_handle* handles, const C* bounds, size_t count) {
    if (scene == nullptr || !is_array(handles, count) || !is_array(bounds, count)) return FRUSTA_BAD_ARGUMENT;
    return to_c(scene->objects.move(span_of<const Handle>(handles, count), span_of<const Bound>(bounds, count)).status);
}

} // namespace

frusta_status frusta_scene_create(frusta_scene** out, const frusta_allocator* allocator) {
    if (out == nullptr) return FRUSTA_BAD_ARGUMENT;
    *out = nullptr;
    const frusta_allocator& from = allocator != nullptr ? *allocator : heap;
    if (from.allocate == nullptr || from.deallocate == nullptr) return FRUSTA_BAD_ARGUMENT;
    void* memory = from.allocate(from.context, sizeof(frusta_scene), alignof(frusta_scene));
    if (memory == nullptr) return FRUSTA_OUT_OF_MEMORY;
    *out = new (memory) frusta_scene{Memory(from)};
    return FRUSTA_OK;
}

void frusta_scene_destroy(frusta_scene* scene) {
    if (scene == nullptr) return;
    const frusta_allocator from = scene->memory.allocator();
    scene->~frusta_scene();
    from.deallocate(from.context, scene, sizeof(frusta_scene), alignof(frusta_scene));
}

frusta_status frusta_scene_reserve(frusta_scene* scene, size_t objects) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    if (objects > max_objects) return FRUSTA_TOO_MANY_OBJECTS;
    return allocating([&] {
        scene->objects.reserve(objects);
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
    return to_c(scene->objects.remove(span_of<const Handle>(handles, count)).status);
}

frusta_status frusta_scene_set_layers(frusta_scene* scene, frusta_handle handle, uint32_t layers) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    return allocating([&] {
        return scene->objects.set_layers(std::bit_cast<Handle>(handle), layers) ? Status::ok : Status::stale_handle;
    });
}

frusta_status frusta_scene_clear(frusta_scene* scene) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    scene->objects.clear();
    return FRUSTA_OK;
}

bool frusta_scene_contains(const frusta_scene* scene, frusta_handle handle) {
    return scene != nullptr && scene->objects.contains(std::bit_cast<Handle>(handle));
}

size_t frusta_scene_size(const frusta_scene* scene) { return scene != nullptr ? scene->objects.size() : 0; }

frusta_status frusta_scene_optimize(frusta_scene* scene, const frusta_parallel* parallel) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    const Threads threads(parallel);
    return allocating([&] {
        scene->objects.optimize(threads.parallel_for());
        return Status::ok;
    });
}

frusta_status frusta_scene_cull(const frusta_scene* scene, const frusta_frustum* frustum, frusta_list* visible) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    return cull_one(frustum, visible,
                    [&](Views views, const Output& output) { return scene->objects.cull(views, output); });
}

frusta_status frusta_scene_cull_views(const frusta_scene* scene, const frusta_view* views, size_t view_count,
                                      frusta_output* output, const frusta_parallel* parallel) {
    if (scene == nullptr) return FRUSTA_BAD_ARGUMENT;
    const Threads threads(parallel);
    return cull_views(views, view_count, output, [&](Views all, const Output& results) {
        return scene->objects.cull(all, results, threads.parallel_for());
    });
}
