#include "tools/model/mesh.hpp"

namespace frusta::tools {
namespace {

std::span<const Influence> influences_on(const Mesh& mesh, std::size_t vertex) {
    const std::size_t count = mesh.skinning.influences.size() / mesh.positions.size();
    return std::span(mesh.skinning.influences).subspan(vertex * count, count);
}

const SkinBounds& skin_bounds(Mesh& mesh) {
    if (mesh.skinning.bounds) return *mesh.skinning.bounds;
    SkinBounds& bounds = mesh.skinning.bounds.emplace();
    for (std::size_t i = 0; i < mesh.positions.size(); ++i)
        bounds.add(to_floats(mesh.positions[i]), influences_on(mesh, i));
    return bounds;
}

} // namespace

void append_as_list(Topology topology, std::span<const std::uint32_t> indices, std::vector<std::uint32_t>& list) {
    using enum Topology;
    const std::size_t count = indices.size();
    if (topology == line_strip || topology == line_loop) {
        for (std::size_t i = 0; i + (topology == line_strip ? 1 : 0) < count; ++i)
            list.insert(list.end(), {indices[i], indices[(i + 1) % count]});
    } else if (topology > triangles) {
        for (std::size_t i = 0; i + 2 < count; ++i) {
            const bool fan = topology == triangle_fan;
            const std::size_t turned = fan ? 0 : i % 2; // every other triangle of a strip runs the other way
            list.insert(list.end(), {indices[fan ? 0 : i], indices[i + 1 + turned], indices[i + 2 - turned]});
        }
    } else {
        const std::span whole = indices.first(count - count % (topology == triangles ? 3 : topology == lines ? 2 : 1));
        list.insert(list.end(), whole.begin(), whole.end());
    }
}

Mesh solid_box(const Extent& extent) {
    Mesh mesh;
    for (unsigned i = 0; i < 8; ++i) mesh.positions.emplace_back(extent.corner(i));
    mesh.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                    2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    mesh.triangles = 12;
    mesh.extent = extent;
    return mesh;
}

Mesh box_edges(const Extent& extent) {
    Mesh mesh = solid_box(extent);
    mesh.topology = Topology::lines;
    mesh.indices = {0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7};
    mesh.triangles = 0;
    return mesh;
}

Extent extent_of(const std::vector<glm::vec3>& points) {
    if (points.empty()) return {};
    glm::vec3 low = points[0];
    glm::vec3 high = points[0];
    glm::vec3 zeros(0); // or NaN, once a point is not finite
    for (const glm::vec3& point : points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
        zeros += point * 0.0F;
    }
    return is_finite(zeros) ? Extent{low, high} : Extent::everything();
}

void deform(const Mesh& mesh, const Pose& pose, std::vector<glm::vec3>& positions) {
    positions = mesh.positions;
    for (std::size_t target = 0; target < mesh.targets.size(); ++target) {
        const float weight = pose.weights[target];
        for (std::size_t i = 0; weight != 0 && i < positions.size(); ++i)
            positions[i] += weight * mesh.targets[target].displacements[i];
    }
    if (!mesh.is_skinned()) return;
    const std::size_t count = mesh.skinning.influences.size() / positions.size();
    const Influence* influence = mesh.skinning.influences.data();
    for (glm::vec3& position : positions) {
        const glm::vec4 at_rest(position, 1);
        glm::vec4 sum(0);
        for (const Influence* const end = influence + count; influence != end; ++influence) {
            if (influence->weight != 0) sum += influence->weight * (pose.joints[influence->joint] * at_rest);
        }
        position = sum;
    }
}

Extent deformed_extent(Mesh& mesh, const Pose& pose) {
    if (!mesh.extent.finite()) return mesh.extent;
    std::vector<Box> displacements(mesh.targets.size());
    for (std::size_t i = 0; i < displacements.size(); ++i) displacements[i] = mesh.targets[i].bound;
    const Extent extent =
        extent_of(mesh.is_skinned() ? skin_bounds(mesh).posed(pose.joints, morphed({}, displacements, pose.weights))
                                    : morphed(box_of(mesh.extent), displacements, pose.weights));
    return extent.finite() ? extent : Extent::everything();
}

} // namespace frusta::tools
