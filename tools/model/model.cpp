#include "tools/model/model.hpp"

#include <fmt/core.h>

namespace frusta::tools {

Mesh solid_box(const Extent& extent) {
    Mesh mesh;
    for (unsigned i = 0; i < 8; ++i) mesh.positions.emplace_back(extent.corner(i));
    mesh.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                    2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    mesh.triangles = 12;
    mesh.extent = extent;
    return mesh;
}

Mesh box_edges(const Extent& extent) {
    Mesh mesh = solid_box(extent);
    mesh.topology = Topology::lines;
    mesh.indices = {0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7};
    mesh.triangles = 0;
    return mesh;
}

std::string Model::describe(std::uint32_t object) const {
    const Object& source = objects[object];
    return fmt::format("object {} '{}' (node {}, primitive {}, instance {})", object, name(object), source.node,
                       source.primitive, source.instance);
}

bool Model::has_points_or_lines() const {
    return std::ranges::any_of(meshes, [](const Mesh& mesh) { return mesh.topology < Topology::triangles; });
}

void Model::measure() {
    Extent all;
    for (const Box& box : boxes) all.add_if_finite(extent_of(box));
    if (all.empty()) all.add(glm::dvec3(0));
    extent = all.radius() > 1e-20 ? all : Extent{all.min - 1.0, all.max + 1.0};
}

glm::mat4x3 cube_onto(const Box& box) {
    const Extent extent = extent_of(box);
    const glm::vec3 half((extent.max - extent.min) / 2.0);
    return {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}, glm::vec3(extent.center())};
}

} // namespace frusta::tools
