// Follows lines of sight to the triangles that stop them. It shares nothing with the library's occlusion.
#pragma once

#include "support/cameras.hpp"

#include <vector>

namespace frusta::test {

struct TriangleMesh {
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> indices;
    Faces faces = Faces::front;

    // Anticlockwise, seen from the front.
    void add_quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
};

// A rectangle at some z that faces +Z, of so many quads each way.
TriangleMesh wall(float left, float right, float bottom, float top, float z, int quads = 1);
TriangleMesh surface_of(const Box& box);

class RayCaster {
public:
    using Triangle = std::array<Point, 3>;

    void add(const TriangleMesh& mesh, const Mat4& world);

    // Where the line first meets a face, or its end. What rounding leaves in doubt counts as met.
    Real end_of(const Sight& sight) const;

    // A two-sided triangle is here twice.
    std::vector<Triangle> triangles;
};

} // namespace frusta::test
