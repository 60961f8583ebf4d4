#include "c/culling.hpp"

using namespace frusta;
using namespace frusta::c;

struct frusta_meshlets : LateOwner<Meshlets> {};

frusta_status frusta_meshlets_create(frusta_meshlets** out, const void* bounds, size_t count, size_t stride,
                                     const frusta_allocator* allocator) {
    return create_from(out, allocator, is_array(bounds, count), [&](frusta_meshlets& made) {
        if (count > max_objects) return Status::too_many_objects;
        made.value.emplace(Strided<MeshletBounds>(bounds, count, stride_or(stride, sizeof(MeshletBounds))),
                           &made.memory);
        return Status::ok;
    });
}

void frusta_meshlets_destroy(frusta_meshlets* meshlets) { destroy(meshlets); }

frusta_status frusta_meshlets_cull(const frusta_meshlets* meshlets, const frusta_view* views, size_t view_count,
                                   const float world[16], frusta_output* output) {
    return cull_views(meshlets != nullptr ? meshlets->value->size() : 0, meshlets != nullptr && world != nullptr, views,
                      view_count, output, [&](Views all, const Output& results) {
                          return meshlets->value->cull(all, Matrix::from_pointer(world), results);
                      });
}
