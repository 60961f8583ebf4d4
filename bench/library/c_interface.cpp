// Each kind of call through the C interface, against the same in C++.
#include "harness.hpp"
#include "worlds/cloud.hpp"

#include <fmt/format.h>
#include <frusta/frusta.h>

#include <numeric>

namespace frusta::bench {
namespace {

// A cloud and a view of it, in the types of both languages.
struct World {
    std::vector<Box> boxes;
    std::vector<Sphere> spheres;
    const frusta_box* c_boxes;
    Frustum frustum;
    frusta_frustum c_frustum;
    IndexList list;
    std::vector<std::uint32_t> indices;
    frusta_list c_list;

    World(std::size_t count, double share)
        : boxes(worlds::cloud(count)), spheres(worlds::spheres_around(boxes)),
          c_boxes(reinterpret_cast<const frusta_box*>(boxes.data())), indices(count), c_list{indices.data(), count, 0} {
        const Frustum camera = Frustum::from_camera(worlds::cloud_camera(share, boxes));
        std::array<Plane, 6> planes;
        for (std::size_t i = 0; i < 6; ++i) planes[i] = camera.plane(static_cast<Side>(i)).value_or(Plane{});
        frustum = Frustum::from_planes(planes);
        frusta_from_planes(&c_frustum, reinterpret_cast<const frusta_plane*>(planes.data()), planes.size());
    }

    void check() const { expect_alike(list, {indices.data(), c_list.count}, "the C interface"); }
};

void compare(const std::string& label, std::size_t calls, const Job& in_c, const Job& in_cpp, double limit = 0) {
    const auto times = race({in_c, in_cpp});
    row({label, figure(times[0] / static_cast<double>(calls)),
         limit > 0 ? at_most(times[0] / times[1], limit) : figure(times[0] / times[1]) + "x"});
}

void batches(std::size_t count, int percent) {
    World w(count, percent / 100.0);
    const auto label = [&](const char* kind) {
        return fmt::format("{} {}, {}%, each", count_name(count), kind, percent);
    };
    const auto* c_spheres = reinterpret_cast<const frusta_sphere*>(w.spheres.data());
    compare(
        label("spheres"), count, [&] { frusta_cull_spheres(&w.c_frustum, c_spheres, count, &w.c_list); },
        [&] { cull(w.frustum, w.spheres, w.list); }, 1.05);
    w.check();
    compare(
        label("boxes"), count, [&] { frusta_cull_boxes(&w.c_frustum, w.c_boxes, count, &w.c_list); },
        [&] { cull(w.frustum, w.boxes, w.list); }, 1.05);
    w.check();
}

void small_calls() {
    World w(1000, 0.1);
    const auto each = [&w](auto call) -> Job {
        return [&w, call] {
            for (std::size_t i = 0; i < w.boxes.size(); ++i) keep(call(i));
        };
    };
    const std::array<float, 16> matrix = {0.8F, 0.2F,  0.5F,    0.5F,  0, 1.6F, -0.3F, -0.3F,
                                          0.5F, -0.4F, -0.801F, -0.8F, 3, 4,    4.5F,  5};
    compare("Testing one box", 1000,
            each([&](std::size_t i) { return frusta_intersects_box(&w.c_frustum, &w.c_boxes[i]); }),
            each([&](std::size_t i) { return w.frustum.intersects(w.boxes[i]); }));
    const std::array<float, 16> world = {0.6F, 0, -0.8F, 0, 0, 1, 0, 0, 0.8F, 0, 0.6F, 0, 1, 2, 3, 1};
    frusta_box moved;
    compare("Transforming one box", 1000,
            each([&](std::size_t i) { return frusta_transform_box(&moved, &w.c_boxes[i], world.data()); }),
            each([&](std::size_t i) { return transformed(w.boxes[i], world).min.x; }));
    frusta_frustum made;
    compare(
        "Making a frustum", 1, [&] { frusta_from_matrix(&made, matrix.data(), FRUSTA_DEPTH_ZERO_TO_ONE); },
        [&] { keep(Frustum::from_matrix(matrix, Depth::zero_to_one).valid()); });

    const frusta_rules rules = [] {
        frusta_rules exact = {};
        exact.exact = true;
        return exact;
    }();
    const frusta_view c_view = {&w.c_frustum, &rules};
    frusta_bounds bounds = {};
    bounds.shape = FRUSTA_BOX;
    bounds.count = w.boxes.size();
    bounds.structs = w.c_boxes;
    frusta_output output = {&w.c_list, nullptr, nullptr, 0, 0, {}};
    const View view = {w.frustum, {.exact = true}};
    compare(
        "1k boxes with a rule, each", 1000, [&] { frusta_cull(&c_view, 1, &bounds, &output, nullptr); },
        [&] { cull(view, w.boxes, w.list); });
    w.check();
}

void scene_calls(std::size_t count) {
    World w(count, 0.1);
    std::vector<std::uint32_t> ids(count);
    std::iota(ids.begin(), ids.end(), 0);
    Scene scene;
    std::vector<Handle> handles(count);
    frusta_scene* c_scene = nullptr;
    frusta_scene_create(&c_scene, nullptr);
    std::vector<frusta_handle> c_handles(count);
    const auto label = [&](const char* work) { return fmt::format("A scene of {}: {}", count_name(count), work); };

    compare(
        label("adding one"), count,
        [&] {
            frusta_scene_clear(c_scene);
            for (std::size_t i = 0; i < count; ++i)
                frusta_scene_add_boxes(c_scene, &w.c_boxes[i], &ids[i], 1, &c_handles[i]);
        },
        [&] {
            scene.clear();
            for (std::size_t i = 0; i < count; ++i) handles[i] = scene.add(w.boxes[i], ids[i]);
        });
    frusta_scene_optimize(c_scene, nullptr);
    scene.optimize();
    compare(
        label("a query at rest"), 1, [&] { frusta_scene_cull(c_scene, &w.c_frustum, &w.c_list); },
        [&] { scene.cull(w.frustum, w.list); });
    w.check();
    compare(
        label("moving all, each"), count, [&] { frusta_scene_move_boxes(c_scene, c_handles.data(), w.c_boxes, count); },
        [&] { scene.move(handles, w.boxes); });
    compare(
        label("moving one"), count,
        [&] {
            for (std::size_t i = 0; i < count; ++i) frusta_scene_move_boxes(c_scene, &c_handles[i], &w.c_boxes[i], 1);
        },
        [&] {
            for (std::size_t i = 0; i < count; ++i) scene.move(handles[i], w.boxes[i]);
        });
    frusta_scene_destroy(c_scene);
}

} // namespace

void c_interface() {
    heading("From C: time, and over that of the same in C++", {"Work", "Nanoseconds", "Ratio"});
    for (const std::size_t count : {1000, 1000000})
        for (const int percent : {10, 90}) batches(count, percent);
    small_calls();
    for (const std::size_t count : {100, 100000}) scene_calls(count);
}

} // namespace frusta::bench
