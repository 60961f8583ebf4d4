// Occlusion, from the camera to the list, against the cull without it.
#include "harness.hpp"
#include "worlds/city.hpp"
#include "worlds/random.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace frusta::bench {
namespace {

// A camera in a street, turned any way.
Camera camera_at(double height, double pitch, worlds::Random& random) {
    const double turn = random.uniform(0, 6.283);
    const DVec3 position = {80 * std::round(random.uniform(-8, 8)) + 40, height, random.uniform(-600, 600)};
    return {position, {std::cos(turn), pitch, std::sin(turn)}, {0, 1, 0}, 1.047, 16.0 / 9, 0.1, 10000};
}

// Ends the program unless the first box on each of some lines of sight is kept.
void expect_seen_boxes(const Camera& camera, std::span<const Box> boxes, const IndexList& in_view,
                       const IndexList& kept) {
    worlds::Random random(1);
    for (int line = 0; line < 32; ++line) {
        const auto [x, y, z] = camera.direction;
        const double across = random.uniform(-0.9, 0.9);
        const std::array direction = {x - across * z, y + random.uniform(-0.1, 0.1), z + across * x};
        const std::array eye = {camera.position.x, camera.position.y, camera.position.z};
        std::pair<double, std::uint32_t> first = {infinity, 0};
        for (const std::uint32_t i : in_view) {
            const Strided<float> sides(&boxes[i], 6);
            double entry = 0;
            double exit = infinity;
            for (std::size_t k = 0; k < 3; ++k) {
                const auto [in, out] =
                    std::minmax({(sides[k] - eye[k]) / direction[k], (sides[k + 3] - eye[k]) / direction[k]});
                entry = std::max(entry, in);
                exit = std::min(exit, out);
            }
            if (entry <= exit) first = std::min(first, {entry, i});
        }
        expect(first.first == infinity || std::ranges::binary_search(kept, first.second), "occlusion lost a box");
    }
}

struct World {
    std::vector<Box> boxes;
    Scene scene;
    Occluders occluders;

    explicit World(std::vector<Box> all) : boxes(std::move(all)) {
        for (std::uint32_t i = 0; i < boxes.size(); ++i) scene.add(boxes[i], i);
        scene.optimize();
    }
};

// Means over some views. The times are in nanoseconds.
struct Means {
    double in_view = 0, kept = 0;
    double draw = 0, scene = 0, array = 0, plain_scene = 0, plain_array = 0, test = 0;

    Means(const World& world, double height, double pitch, int views) {
        worlds::Random random(1);
        Occlusion occlusion;
        for (int i = 0; i < views; ++i) {
            const Camera camera = camera_at(height, pitch, random);
            const View view = {Frustum::from_camera(camera), {.occlusion = &occlusion}};
            IndexList all;
            IndexList from_array;
            IndexList from_scene;
            IndexList other;
            cull(view.frustum, world.boxes, all);
            std::vector<Box> passed;
            for (const std::uint32_t index : all) passed.push_back(world.boxes[index]);
            const auto times = race(
                {[&] { occlusion.draw(view.frustum, world.occluders); }, [&] { world.scene.cull(view, from_scene); },
                 [&] { cull(view, world.boxes, from_array); }, [&] { world.scene.cull(view.frustum, other); },
                 [&] { cull(view.frustum, world.boxes, all); }, [&] { cull(view, passed, other); }});
            expect_alike(from_scene, from_array, "the array");
            expect_seen_boxes(camera, world.boxes, all, from_array);
            const std::array sums = {&draw, &scene, &array, &plain_scene, &plain_array, &test};
            for (std::size_t k = 0; k < sums.size(); ++k) *sums[k] += times[k] / views;
            in_view += static_cast<double>(all.size()) / views;
            kept += static_cast<double>(from_array.size()) / views;
        }
    }
};

void print(const char* label, const Means& means, const std::string& ratio) {
    row({label, figure(means.in_view), figure(means.kept), figure(means.draw / 1e3), figure(means.scene / 1e3),
         figure(means.array / 1e3), figure(means.test / means.in_view), ratio});
}

void city() {
    World world(worlds::city(1000000).boxes);
    for (const Box& box : world.boxes) world.occluders.add(box);
    const Means on_foot(world, 1.7, 0.02, 10);
    print("The city, on foot", on_foot,
          at_most((on_foot.draw + on_foot.scene) / on_foot.plain_array, 1) + " of a flat scan");
    const Means above(world, 100, -0.2, 4);
    print("The city, from 100 m up", above,
          figure((above.draw + above.scene) / above.plain_array) + "x of a flat scan");
}

void open_field() {
    worlds::Random random(1);
    std::vector<Box> tufts(1000000);
    for (Box& tuft : tufts) {
        const Vec3 foot = {static_cast<float>(random.uniform(-2000, 2000)), 0,
                           static_cast<float>(random.uniform(-2000, 2000))};
        tuft = {foot, {foot.x + 0.3F, 0.5F, foot.z + 0.3F}};
    }
    World world(std::move(tufts));
    world.occluders.add(Box{{-2000, -1, -2000}, {2000, 0, 2000}});
    const Means field(world, 1.7, 0, 4);
    print("An open field", field,
          at_most((field.draw + field.scene) / field.plain_scene, 2) + " of the plain cull; as an array, " +
              at_most((field.draw + field.array) / field.plain_array, 2));
}

void preparing(std::uint32_t side) {
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t line = 0; line < side; ++line) {
        for (std::uint32_t column = 0; column < side; ++column) {
            const std::uint32_t i = line * side + column;
            const auto x = static_cast<float>(column);
            const auto z = static_cast<float>(line);
            positions.push_back({x, 8 * std::sin(x / 25) * std::cos(z / 20) + std::sin(x + z / 2) / 4, z});
            if (column + 1 < side && line + 1 < side)
                indices.insert(indices.end(), {i, i + side, i + 1, i + 1, i + side, i + side + 1});
        }
    }
    const std::size_t triangles = indices.size() / 3;
    const double time = race({[&] { keep(OccluderMesh(positions, indices).valid()); }})[0];
    row({count_name(triangles), figure(time / static_cast<double>(triangles))});
}

} // namespace

void occlusion() {
    heading("Occlusion among a million boxes",
            {"World", "In the frustum", "Kept", "Drawing, microseconds", "Then a scene", "Or an array",
             "An array in view, ns a box", "Drawing and the scene"});
    city();
    open_field();
    heading("Preparing a terrain as an occluder", {"Triangles", "Nanoseconds each"});
    for (const std::uint32_t side : {24, 225, 1500}) preparing(side);
}

} // namespace frusta::bench
