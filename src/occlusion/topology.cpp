#include "occlusion/topology.hpp"

#include "frusta/occlusion.hpp"
#include "occlusion/hash.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace frusta::detail {

Status check_mesh(Strided<Vec3> positions, std::span<const std::uint32_t> indices) {
    if (indices.size() / 3 > max_occluder_triangles) return Status::too_many_triangles;
    if (indices.size() % 3 != 0) return Status::length_mismatch;
    if (!indices.empty() && std::ranges::max(indices) >= positions.count) return Status::bad_index;
    const auto finite = [&](std::uint32_t index) { return is_finite(widen(positions[index])); };
    return std::ranges::all_of(indices, finite) ? Status::ok : Status::not_finite;
}

Topology::Topology(Strided<Vec3> given_positions, std::span<const std::uint32_t> indices,
                   std::pmr::memory_resource* memory)
    : positions(memory), corners(memory), area_vectors(memory), neighbours(memory) {
    weld(given_positions, indices);
    find_neighbours();
}

void Topology::weld(Strided<Vec3> given_positions, std::span<const std::uint32_t> indices) {
    const std::size_t most_vertices = std::min(given_positions.count, indices.size());
    std::pmr::vector<std::uint32_t> table(std::bit_ceil(2 * most_vertices + 1), no_neighbour,
                                          positions.get_allocator());
    const auto vertex_at = [&](Vec3 position) {
        for (std::size_t slot = hash_of(widen(position));; ++slot) {
            std::uint32_t& vertex = table[slot & (table.size() - 1)];
            if (vertex == no_neighbour) {
                vertex = static_cast<std::uint32_t>(positions.size());
                positions.push_back(position);
            }
            if (widen(positions[vertex]) == widen(position)) return vertex;
        }
    };
    positions.reserve(most_vertices);
    corners.reserve(indices.size());
    area_vectors.reserve(indices.size() / 3);
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const std::uint32_t a = vertex_at(given_positions[indices[i]]);
        const std::uint32_t b = vertex_at(given_positions[indices[i + 1]]);
        const std::uint32_t c = vertex_at(given_positions[indices[i + 2]]);
        if (a == b || b == c || c == a) continue;
        for (const std::uint32_t corner : {a, b, c}) corners.push_back(corner);
        area_vectors.push_back(
            0.5 * cross(widen(positions[b]) - widen(positions[a]), widen(positions[c]) - widen(positions[a])));
    }
}

// Any pairing of opposite edges is safe, and so is leaving some unpaired.
void Topology::find_neighbours() {
    // An edge with no neighbour yet is listed at the end that fewer edges share, so the hub of a fan has no long list.
    std::pmr::vector<std::uint32_t> uses(positions.size(), 0, corners.get_allocator());
    for (const std::uint32_t vertex : corners) ++uses[vertex];
    std::pmr::vector<std::uint32_t> first(positions.size(), no_neighbour, corners.get_allocator());
    std::pmr::vector<std::uint32_t> next(corners.size(), corners.get_allocator());
    neighbours.assign(corners.size(), no_neighbour);
    // A mesh that is made two-sided by a copy of each triangle would else fall into pairs.
    const auto back_to_back = [this](std::uint32_t edge, std::uint32_t other) {
        const DVec3 a = area_vectors[edge / 3];
        const DVec3 b = area_vectors[other / 3];
        return dot(a, b) < 0 && dot(a, b) * dot(a, b) > 0.9999 * dot(a, a) * dot(b, b);
    };
    constexpr int longest_search = 32;
    for (std::uint32_t edge = 0; edge < corners.size(); ++edge) {
        const std::uint32_t from = corners[edge];
        const std::uint32_t to = end_of(edge);
        std::uint32_t& list = first[std::pair(uses[from], from) < std::pair(uses[to], to) ? from : to];
        std::uint32_t* link = &list;
        for (int step = 0; step < longest_search && *link != no_neighbour; ++step, link = &next[*link]) {
            if (corners[*link] != to || end_of(*link) != from || back_to_back(edge, *link)) continue;
            neighbours[edge] = *link / 3;
            neighbours[*link] = edge / 3;
            *link = next[*link];
            break;
        }
        if (neighbours[edge] == no_neighbour) next[edge] = std::exchange(list, edge);
    }
}

} // namespace frusta::detail
