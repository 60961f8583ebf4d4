// Which triangles of a mesh meet at which edges.
#pragma once

#include "frusta/status.hpp"
#include "frusta/strided.hpp"
#include "geometry/vector.hpp"

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace frusta::detail {

inline constexpr std::uint32_t no_neighbour = UINT32_MAX;

// Edge e runs from corner e to the next corner of triangle e / 3.
struct Topology {
    std::pmr::vector<Vec3> positions;           // each once
    std::pmr::vector<std::uint32_t> corners;    // three for each triangle that has three different ones
    std::pmr::vector<DVec3> area_vectors;       // for each triangle: its normal, as long as its area is large
    std::pmr::vector<std::uint32_t> neighbours; // for each edge, a triangle that has the same edge the other way round

    // The input has to pass check_mesh().
    Topology(Strided<Vec3> given_positions, std::span<const std::uint32_t> indices, std::pmr::memory_resource* memory);

    std::uint32_t triangle_count() const { return static_cast<std::uint32_t>(area_vectors.size()); }
    std::uint32_t end_of(std::uint32_t edge) const { return corners[edge % 3 == 2 ? edge - 2 : edge + 1]; }

private:
    void weld(Strided<Vec3> given_positions, std::span<const std::uint32_t> indices);
    void find_neighbours();
};

Status check_mesh(Strided<Vec3> positions, std::span<const std::uint32_t> indices);

} // namespace frusta::detail
