#include "c/culling.hpp"

using namespace frusta;
using namespace frusta::c;

namespace {

template <class Shape, class C>
frusta_status in_array(const C* shape, const frusta_bounds* bounds, uint32_t layers, frusta_list* list) {
    const std::optional<Bounds> converted = bounds_of(bounds);
    return fill_list(objects_of(bounds), converted && shape != nullptr, list, [&](const Output& output) {
        return overlapping(one_of<Shape>(shape), *converted, output, mask_or_all(layers), layers_of(*bounds));
    });
}

template <class Shape, class C>
frusta_status in_scene(const frusta_scene* scene, const C* shape, uint32_t layers, frusta_list* list) {
    return fill_list(objects_of(scene), scene != nullptr && shape != nullptr, list, [&](const Output& output) {
        return scene->value.overlapping(one_of<Shape>(shape), output, mask_or_all(layers));
    });
}

} // namespace

frusta_status frusta_overlapping_sphere(const frusta_sphere* sphere, const frusta_bounds* bounds, uint32_t layers,
                                        frusta_list* touching) {
    return in_array<Sphere>(sphere, bounds, layers, touching);
}

frusta_status frusta_overlapping_box(const frusta_box* box, const frusta_bounds* bounds, uint32_t layers,
                                     frusta_list* touching) {
    return in_array<Box>(box, bounds, layers, touching);
}

frusta_status frusta_scene_overlapping_sphere(const frusta_scene* scene, const frusta_sphere* sphere, uint32_t layers,
                                              frusta_list* touching) {
    return in_scene<Sphere>(scene, sphere, layers, touching);
}

frusta_status frusta_scene_overlapping_box(const frusta_scene* scene, const frusta_box* box, uint32_t layers,
                                           frusta_list* touching) {
    return in_scene<Box>(scene, box, layers, touching);
}

bool frusta_scene_raycast(frusta_hit* out, const frusta_scene* scene, const frusta_ray* ray, uint32_t layers,
                          frusta_ray_test test, void* context) {
    if (ray == nullptr) return false;
    const Ray converted = {std::bit_cast<Vec3>(ray->origin), std::bit_cast<Vec3>(ray->direction),
                           limit_or_none(ray->max_distance)};
    const auto exact = [&](Hit bound) { return test(context, std::bit_cast<frusta_hit>(bound)); };
    return store_if_present(out, test != nullptr ? objects_of(scene).raycast(converted, exact, mask_or_all(layers))
                                                 : objects_of(scene).raycast(converted, mask_or_all(layers)));
}
