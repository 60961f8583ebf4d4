// Batches through the C interface, against the same in C++.
#include "harness.hpp"
#include "worlds/cloud.hpp"

#include <fmt/core.h>
#include <frusta/frusta.h>

namespace frusta::bench {

void c_interface() {
    heading("Batches from C: time over the same in C++", {"Work", "Spheres", "Boxes"});
    for (const std::size_t count : {1000, 30000, 1000000}) {
        const std::vector<Box> boxes = worlds::cloud(count);
        const std::vector<Sphere> spheres = worlds::spheres_around(boxes);
        for (const int percent : {10, 90}) {
            const Frustum camera = Frustum::from_camera(worlds::cloud_camera(percent / 100.0, boxes));
            std::array<Plane, 6> planes;
            for (std::size_t i = 0; i < 6; ++i) planes[i] = camera.plane(static_cast<Side>(i)).value_or(Plane{});
            const Frustum frustum = Frustum::from_planes(planes);
            frusta_frustum c_frustum;
            frusta_from_planes(&c_frustum, reinterpret_cast<const frusta_plane*>(planes.data()), planes.size());

            IndexList list;
            std::vector<std::uint32_t> indices(count);
            frusta_list c_list = {indices.data(), count, 0};
            const auto compare = [&](const auto& bounds, const auto* c_bounds, auto c_cull) {
                const auto times =
                    race({[&] { c_cull(&c_frustum, c_bounds, count, &c_list); }, [&] { cull(frustum, bounds, list); }});
                expect_alike(list, {indices.data(), c_list.count}, "the C interface");
                return at_most(times[0] / times[1], 1.05);
            };
            row({fmt::format("{}, {}%", count_name(count), percent),
                 compare(spheres, reinterpret_cast<const frusta_sphere*>(spheres.data()), frusta_cull_spheres),
                 compare(boxes, reinterpret_cast<const frusta_box*>(boxes.data()), frusta_cull_boxes)});
        }
    }
}

} // namespace frusta::bench
