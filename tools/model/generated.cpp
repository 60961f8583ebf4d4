#include "tools/model/generated.hpp"

#include "worlds/city.hpp"
#include "worlds/random.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace frusta::tools {
namespace {

struct Look {
    const char* name;
    std::array<std::uint32_t, 4> colors;
};

// In the order of City::Kind.
constexpr std::array<Look, 11> city_looks = {{
    {"street", {0x555a66, 0x555a66, 0x555a66, 0x555a66}},
    {"pavement", {0xaaa69f, 0xaaa69f, 0xaaa69f, 0xaaa69f}},
    {"lawn", {0x8db563, 0x8db563, 0x8db563, 0x8db563}},
    {"water", {0x4a8fbd, 0x4a8fbd, 0x4a8fbd, 0x4a8fbd}},
    {"house", {0xeee3d0, 0xe3c9a4, 0xf3efe8, 0xd3a588}},
    {"tower", {0xeef0f2, 0x9fbdd4, 0x7395b3, 0xded6c8}},
    {"roof", {0xb9694c, 0xc98560, 0x8b8d94, 0xb5b0a8}},
    {"car", {0xd8402f, 0xf5c431, 0xf4f4f4, 0x2f66b3}},
    {"trunk", {0x6b4f38, 0x6b4f38, 0x6b4f38, 0x6b4f38}},
    {"foliage", {0x4d8745, 0x5f984a, 0x3f7746, 0x7ba74c}},
    {"furniture", {0x9a9ea6, 0x9a9ea6, 0x9a9ea6, 0x9a9ea6}},
}};

glm::dvec3 to_glm(DVec3 v) { return {v.x, v.y, v.z}; }

Viewpoint viewpoint_of(const Camera& camera) {
    return {.eye = to_glm(camera.position),
            .forward = to_glm(camera.direction),
            .up = to_glm(camera.up),
            .half_height = std::tan(camera.vertical_fov / 2),
            .aspect = camera.aspect,
            .near_distance = camera.near_distance,
            .far_distance = camera.far_distance};
}

Mesh unit_sphere() {
    constexpr std::uint32_t rings = 10;
    constexpr std::uint32_t sectors = 16;
    Mesh mesh;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        for (std::uint32_t sector = 0; sector < sectors; ++sector) {
            const double down = std::numbers::pi * ring / rings;
            const double around = 2 * std::numbers::pi * sector / sectors;
            mesh.positions.emplace_back(std::sin(down) * std::cos(around), std::cos(down),
                                        std::sin(down) * std::sin(around));
            const std::uint32_t a = ring * sectors + sector;
            const std::uint32_t b = ring * sectors + (sector + 1) % sectors;
            if (ring < rings) mesh.indices.insert(mesh.indices.end(), {a, b, b + sectors, a, b + sectors, a + sectors});
        }
    }
    mesh.triangles = mesh.indices.size() / 3;
    mesh.extent = Extent::unit_cube();
    return mesh;
}

} // namespace

Model city_model(std::size_t objects) {
    worlds::City city = worlds::city(objects);
    Model model;
    model.instanced = true;
    model.meshes = {solid_box(Extent::unit_cube())};
    for (const Look& look : city_looks) model.node_names.emplace_back(look.name);
    model.boxes = std::move(city.boxes);
    model.objects.reserve(objects);
    model.transforms.reserve(objects);

    worlds::Random random(1);
    std::array<std::uint32_t, city_looks.size()> instances = {};
    std::uint32_t color = 0;
    for (std::size_t i = 0; i < objects; ++i) {
        const auto kind = static_cast<std::uint32_t>(city.kinds[i]);
        const bool same_tower =
            i > 0 && city.kinds[i] == worlds::City::Kind::tower && city.kinds[i - 1] == city.kinds[i];
        if (!same_tower) color = city_looks[kind].colors[random.below(4)];
        model.objects.push_back({.material = {color}, .node = kind, .instance = instances[kind]++});
        model.transforms.push_back(cube_onto(model.boxes[i]));
    }
    model.cameras = {{viewpoint_of(city.camera), "air"}, {viewpoint_of(city.on_foot), "street"}};
    model.measure();
    return model;
}

Model sphere_field(std::size_t spheres) {
    constexpr std::array<std::uint32_t, 5> colors = {0xe4572e, 0xf3a712, 0x29a19c, 0x4a6fdc, 0xf0ebe1};
    Model model;
    model.meshes = {unit_sphere()};
    model.node_names = {"sphere"};
    worlds::Random random(1);
    for (std::uint32_t i = 0; i < spheres; ++i) {
        const double y = random.uniform(-1, 1);
        const double around = random.uniform(0, 2 * std::numbers::pi);
        const double level = std::sqrt(1 - y * y);
        const glm::vec3 c(4 * std::cbrt(i + 20.0) * glm::dvec3(level * std::cos(around), y, level * std::sin(around)));
        const auto r = static_cast<float>(random.uniform(0.4, 1.2));
        model.objects.push_back({.material = {colors[random.below(colors.size())]}, .instance = i});
        model.spheres.push_back({{c.x, c.y, c.z}, r});
        model.boxes.push_back({{c.x - r, c.y - r, c.z - r}, {c.x + r, c.y + r, c.z + r}});
        model.transforms.push_back({{r, 0, 0}, {0, r, 0}, {0, 0, r}, c});
    }
    model.cameras = {{Viewpoint{.half_height = 0.5}, "middle"}};
    model.measure();
    return model;
}

} // namespace frusta::tools
