#include "tools/gltf/vertices.hpp"

#include <glm/exponential.hpp>

#include <utility>

namespace frusta::tools::gltf {

void read_positions(const Values& positions, UsedVertices used, Mesh& mesh) {
    if (!used.empty() && is_finite(positions.vector<3>(used[0]))) mesh.anchor = positions.vector<3>(used[0]);
    mesh.positions.resize(used.size());
    for (std::size_t i = 0; i < used.size(); ++i) mesh.positions[i] = positions.vector<3>(used[i]) - mesh.anchor;
    mesh.extent = extent_of(mesh.positions);
}

MorphTarget read_morph_target(std::size_t number, const Values& displacements, UsedVertices used) {
    MorphTarget target = {number, std::vector<glm::vec3>(used.size())};
    for (std::size_t i = 0; i < used.size(); ++i) target.displacements[i] = displacements.vector<3, float>(used[i]);
    target.bound = box_of(extent_of(target.displacements));
    return target;
}

Skinning read_skinning(std::span<const std::pair<Values, Values>> joints_and_weights, UsedVertices used) {
    Skinning skinning;
    const std::size_t count = 4 * joints_and_weights.size();
    skinning.influences.resize(used.size() * count);
    Influence* own = skinning.influences.data();
    int last_joint = -1;
    for (const std::uint32_t vertex : used) {
        float sum = 0;
        for (const auto& [joints, weights] : joints_and_weights)
            sum += glm::dot(glm::abs(weights.vector<4, float>(vertex)), glm::vec4(1));
        glm::vec4 otherwise = {1, 0, 0, 0};
        for (const auto& [all_joints, all_weights] : joints_and_weights) {
            const glm::vec4 joints = all_joints.vector<4, float>(vertex);
            const glm::vec4 weights =
                sum != 0 ? all_weights.vector<4, float>(vertex) / sum : std::exchange(otherwise, glm::vec4(0));
            for (int i = 0; i < 4; ++i) {
                const int joint = joints[i] >= 0 && joints[i] < UINT16_MAX ? static_cast<int>(joints[i]) : UINT16_MAX;
                *own++ = {static_cast<std::uint16_t>(joint), weights[i]};
                last_joint = std::max(last_joint, weights[i] != 0 ? joint : 0);
            }
        }
    }
    skinning.joints = last_joint + 1;
    return skinning;
}

Extent extent_of_splats(const Mesh& mesh, const Values& scales, const Values& rotations, UsedVertices used) {
    Extent extent;
    for (std::size_t i = 0; i < used.size(); ++i) {
        const glm::dmat4x3 axes =
            Trs{{}, glm::normalize(rotations.vector<4>(used[i])), scales.vector<3>(used[i])}.matrix();
        const glm::dvec3 reach = 3.0 * glm::sqrt(axes[0] * axes[0] + axes[1] * axes[1] + axes[2] * axes[2]);
        const glm::dvec3 center = mesh.positions[i];
        if (!is_finite(center + reach)) return Extent::everything();
        extent.add(center - reach);
        extent.add(center + reach);
    }
    return extent;
}

} // namespace frusta::tools::gltf
