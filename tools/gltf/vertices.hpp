// Reads the attributes of the vertices that a primitive uses.
#pragma once

#include "tools/gltf/values.hpp"

#include <span>

namespace frusta::tools::gltf {

using UsedVertices = std::span<const std::uint32_t>;

/// Sets the anchor and the extent too.
void read_positions(const Values& positions, UsedVertices used, Mesh& mesh);

MorphTarget read_morph_target(std::size_t number, const Values& displacements, UsedVertices used);

/// As viewers do, it scales a vertex's weights to a sum of 1, and gives a vertex with none to its first joint.
Skinning read_skinning(std::span<const std::pair<Values, Values>> joints_and_weights, UsedVertices used);

/// Holds each Gaussian to three standard deviations.
Extent extent_of_splats(const Mesh& mesh, const Values& scales, const Values& rotations, UsedVertices used);

} // namespace frusta::tools::gltf
