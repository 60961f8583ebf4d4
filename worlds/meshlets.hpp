// A lumpy ball, cut into meshlets by meshoptimizer.
#pragma once

#include <frusta/meshlets.hpp>

#include <array>
#include <cstddef>
#include <vector>

namespace frusta::worlds {

struct MeshletMesh {
    using Triangle = std::array<Vec3, 3>;

    std::vector<MeshletBounds> bounds;
    std::vector<std::vector<Triangle>> triangles; ///< Of each meshlet.
};

/// About 1 in radius, with about so many meshlets.
MeshletMesh lumpy_ball(std::size_t meshlets);

} // namespace frusta::worlds
