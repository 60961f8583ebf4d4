// A mesh of meshlets under a hard matrix, and which of them truly show a front.
#pragma once

#include "support/cameras.hpp"
#include "worlds/meshlets.hpp"

#include <vector>

namespace frusta::test {

struct MeshletTrial {
    std::array<float, 16> world;
    Rig rig;
    // Those that have a triangle which faces the eye and has a corner in view.
    std::vector<std::uint32_t> seen;

    MeshletTrial(const worlds::MeshletMesh& mesh, Random& random) {
        Mat4 matrix = random_affine(random);
        if (random.below(3) == 0)
            matrix = Rig{.eye = log_uniform(random, 1, 1e4) * random_direction(random),
                         .direction = random_direction(random)}
                         .view();
        world = matrix.as<float>();
        matrix = Mat4(world);

        // The eye is just in front of the plane of one triangle.
        const auto& some = mesh.triangles[random.below(mesh.triangles.size())];
        const auto [corner, normal] = face_of(some[random.below(some.size())], Mat4());
        const Point aside = unit(cross(length(normal) > 0 ? normal : corner, random_direction(random))) +
                            log_uniform(random, 1e-5, 3) * normal;
        rig.eye = matrix * (corner + log_uniform(random, 0.05, 50) * aside);
        const Real distance = length(matrix * corner - rig.eye);
        rig.direction = unit(matrix * corner - rig.eye);
        rig.up = random_direction(random);
        rig.orthographic = random.below(4) == 0;
        rig.right = rig.top = log_uniform(random, 0.05, 2) * (rig.orthographic ? distance : 1);
        rig.left = rig.bottom = -rig.top;
        rig.near_distance = distance / 50;
        rig.far_distance = distance * 4;

        const auto planes = TrueView(rig).planes();
        for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
            const auto shows = [&](const worlds::MeshletMesh::Triangle& triangle) {
                const auto [point, front] = face_of(triangle, matrix);
                return dot(front, rig.sight_to(point)) < 0 &&
                       std::ranges::all_of(planes, [p = point](const HalfSpace& plane) { return plane.at(p) >= 0; });
            };
            if (std::ranges::any_of(mesh.triangles[i], shows)) seen.push_back(i);
        }
    }

private:
    // A corner and the unit normal of the front. A triangle with no area has none.
    static std::pair<Point, Point> face_of(const worlds::MeshletMesh::Triangle& triangle, const Mat4& matrix) {
        const auto [a, b, c] =
            std::array{matrix * precise(triangle[0]), matrix * precise(triangle[1]), matrix * precise(triangle[2])};
        const Real mirror =
            dot(matrix.blend(0, 1, 0).normal, cross(matrix.blend(1, 1, 0).normal, matrix.blend(2, 1, 0).normal));
        const Point normal = cross(b - a, c - a);
        return {a, length(normal) > 0 ? (mirror < 0 ? -1 : 1) * unit(normal) : Point{0, 0, 0}};
    }
};

} // namespace frusta::test
