#include "support/ray_caster.hpp"

#include <limits>

namespace frusta::test {

void TriangleMesh::add_quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    const auto first = static_cast<std::uint32_t>(positions.size());
    positions.insert(positions.end(), {a, b, c, d});
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) indices.push_back(first + corner);
}

TriangleMesh wall(float left, float right, float bottom, float top, float z, int quads) {
    const auto at = [&](int i, int j) {
        const auto share = [quads](int k) { return static_cast<float>(k) / static_cast<float>(quads); };
        return Vec3{std::lerp(left, right, share(i)), std::lerp(bottom, top, share(j)), z};
    };
    TriangleMesh mesh;
    for (int i = 0; i < quads; ++i)
        for (int j = 0; j < quads; ++j) mesh.add_quad(at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1));
    return mesh;
}

TriangleMesh surface_of(const Box& box) {
    const auto at = [&box](int i) {
        return Vec3{(i & 1) != 0 ? box.max.x : box.min.x, (i & 2) != 0 ? box.max.y : box.min.y,
                    (i & 4) != 0 ? box.max.z : box.min.z};
    };
    TriangleMesh mesh;
    for (const auto& [a, b, c, d] :
         {std::array{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}})
        mesh.add_quad(at(a), at(b), at(c), at(d));
    return mesh;
}

void RayCaster::add(const TriangleMesh& mesh, const Mat4& world) {
    const auto row = [&world](std::size_t i) { return world.blend(i, 1, 0).normal; };
    const Real determinant = dot(row(0), cross(row(1), row(2)));
    const bool flattens = std::abs(determinant) <= 1e-14L * length(row(0)) * length(row(1)) * length(row(2));
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return world * precise(mesh.positions[mesh.indices[i + k]]); };
        if (determinant > 0 || flattens || mesh.faces == Faces::both)
            triangles.push_back({corner(0), corner(1), corner(2)});
        if (determinant < 0 || flattens || mesh.faces == Faces::both)
            triangles.push_back({corner(0), corner(2), corner(1)});
    }
}

Real RayCaster::end_of(const Sight& sight) const {
    constexpr Real rounding = 64 * std::numeric_limits<Real>::epsilon();
    const auto size = [](Point p) { return std::abs(p.x) + std::abs(p.y) + std::abs(p.z); };
    Real end = sight.to;
    for (const Triangle& triangle : triangles) {
        const std::array corners = {triangle[0] - sight.base, triangle[1] - sight.base, triangle[2] - sight.base};
        const Real reach = size(corners[0]) + size(corners[1]) + size(corners[2]);
        const Real error = rounding * reach * (reach + size(sight.base));
        // Each corner's weight is the area across the line that the other two span with it.
        std::array<Real, 3> weights;
        for (std::size_t i = 0; i < 3; ++i)
            weights[i] = dot(sight.direction, cross(corners[(i + 2) % 3], corners[(i + 1) % 3]));
        if (std::ranges::min(weights) < -error) continue;
        const Real sum = weights[0] + weights[1] + weights[2];
        if (sum <= 8 * error) {
            end = std::min(end, std::max(sight.from, -reach));
            continue;
        }
        const Real distance =
            dot(sight.direction, weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2]) / sum;
        const Real doubt = 8 * error / sum * reach;
        if (distance + doubt >= sight.from) end = std::min(end, std::max(sight.from, distance - doubt));
    }
    return end;
}

} // namespace frusta::test
