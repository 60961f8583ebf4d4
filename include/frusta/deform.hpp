// Bounds for skinned and morphed meshes. Vertices are read once, at load; a pose costs a step for each joint or target.
#pragma once

#include "frusta/export.h"
#include "frusta/matrix.hpp"
#include "frusta/shapes.hpp"
#include "frusta/status.hpp"

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace frusta {

/// Holds base + sum(weights[i] * deltas[i]) for any weights, where deltas[i] is the bounding_box() of target i's
/// displacements. Unequal lengths give a box that is always kept.
FRUSTA_API Box morphed(const Box& base, std::span<const Box> deltas, std::span<const float> weights);

struct Influence {
    std::uint16_t joint;
    float weight;
};

/// A mesh under linear blend skinning.
class SkinBounds {
public:
    explicit SkinBounds(std::pmr::memory_resource* memory = std::pmr::get_default_resource()) : joints_(memory) {}

    /// Adds one vertex in its bind pose. The weights may have any sign and any sum, and the shader may
    /// normalise them.
    FRUSTA_API void add(Vec3 position, std::span<const Influence> influences);

    /// Holds every vertex, under the matrices that the shader gets: joint world times inverse bind. For a mesh that
    /// morphs too, `displacement` is morphed({}, deltas, weights). Too few matrices give a box that is always kept.
    FRUSTA_API Box posed(const Matrices& joint_matrices, const Box& displacement = {}) const;

private:
    std::pmr::vector<Box> joints_; // the vertices that each joint moves
    double least_sum_ = 1;         // the range of a vertex's sum of weights
    double greatest_sum_ = 1;
    double greatest_negative_sum_ = 0;
};

} // namespace frusta
