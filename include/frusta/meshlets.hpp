// Culling the meshlets of one instance by their spheres and their cones of normals.
#pragma once

#include "frusta/cull.hpp"
#include "frusta/export.h"
#include "frusta/matrix.hpp"
#include "frusta/shapes.hpp"
#include "frusta/strided.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace frusta {

/// The layout of meshoptimizer's meshopt_Bounds. Every triangle faces away from an eye for which
/// dot(normalize(cone_apex - eye), cone_axis) >= cone_cutoff.
struct MeshletBounds {
    Sphere sphere;
    Vec3 cone_apex, cone_axis;
    float cone_cutoff;
    std::uint32_t unused;
};

namespace detail {
inline constexpr std::size_t meshlets_in_group = 16;
struct alignas(64) MeshletGroup {
    std::array<float, meshlets_in_group> x, y, z, radius, apex_x, apex_y, apex_z, axis_x, axis_y, axis_z,
        cutoff_squared, error;
};
} // namespace detail

/// A copy of one mesh's meshlets, for any number of instances and threads.
class FRUSTA_API Meshlets {
public:
    Meshlets() = default;
    explicit Meshlets(Strided<MeshletBounds> bounds,
                      std::pmr::memory_resource* memory = std::pmr::get_default_resource());

    std::size_t size() const { return spheres_.size(); }

    /// Replaces the output with the indices of the meshlets that each view keeps of an instance, ascending. It also
    /// drops those whose triangles all face away from every eye of the view. A front is as for an OccluderMesh, and
    /// follows a mirroring matrix.
    ///
    /// Cones drop nothing from shadow casters, from a volume that is widened by a distance or does not know which way
    /// it looks, or under a matrix that is flat or projective.
    CullResult cull(Views views, const Matrix& world, const Output& output) const;

private:
    std::pmr::vector<Sphere> spheres_;
    std::pmr::vector<detail::MeshletGroup> groups_;
    Sphere around_all_ = {};
};

} // namespace frusta
