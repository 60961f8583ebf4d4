#include "worlds/meshlets.hpp"

#include <meshoptimizer.h>

#include <bit>
#include <cmath>
#include <numbers>

namespace frusta::worlds {

MeshletMesh lumpy_ball(std::size_t meshlets) {
    constexpr std::size_t most_vertices = 64;
    constexpr std::size_t most_triangles = 124;
    const auto rows = static_cast<unsigned>(std::sqrt(22 * static_cast<double>(meshlets))) + 2;
    const unsigned columns = 2 * rows;
    std::vector<Vec3> points;
    std::vector<unsigned> indices;
    for (unsigned row = 0; row <= rows; ++row) {
        for (unsigned column = 0; column < columns; ++column) {
            const float down = std::numbers::pi_v<float> * static_cast<float>(row) / static_cast<float>(rows);
            const float around = std::numbers::pi_v<float> * static_cast<float>(column) / static_cast<float>(rows);
            const float radius = 1 + 0.06F * std::sin(7 * down) * std::sin(5 * around);
            points.push_back({radius * std::sin(down) * std::cos(around), radius * std::cos(down),
                              radius * std::sin(down) * std::sin(around)});
            const unsigned here = row * columns + column;
            const unsigned next = row * columns + (column + 1) % columns;
            if (row < rows)
                indices.insert(indices.end(), {here, next, next + columns, here, next + columns, here + columns});
        }
    }

    std::vector<meshopt_Meshlet> parts(meshopt_buildMeshletsBound(indices.size(), most_vertices, most_triangles));
    std::vector<unsigned> vertices(parts.size() * most_vertices);
    std::vector<unsigned char> corners(parts.size() * most_triangles * 3);
    parts.resize(meshopt_buildMeshlets(parts.data(), vertices.data(), corners.data(), indices.data(), indices.size(),
                                       &points[0].x, points.size(), sizeof(Vec3), most_vertices, most_triangles,
                                       0.25F));
    MeshletMesh mesh;
    for (const meshopt_Meshlet& part : parts) {
        const unsigned* own_vertices = &vertices[part.vertex_offset];
        const unsigned char* own_corners = &corners[part.triangle_offset];
        mesh.bounds.push_back(std::bit_cast<MeshletBounds>(meshopt_computeMeshletBounds(
            own_vertices, own_corners, part.triangle_count, &points[0].x, points.size(), sizeof(Vec3))));
        auto& triangles = mesh.triangles.emplace_back(part.triangle_count);
        for (std::size_t i = 0; i < 3 * triangles.size(); ++i)
            triangles[i / 3][i % 3] = points[own_vertices[own_corners[i]]];
    }
    return mesh;
}

} // namespace frusta::worlds
