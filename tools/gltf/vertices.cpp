#include "tools/gltf/vertices.hpp"

#include <glm/exponential.hpp>

namespace frusta::tools::gltf {

void read_positions(const Values& positions, UsedVertices used, Mesh& mesh) {
    if (!used.empty() && is_finite(positions.vector<3>(used[0]))) mesh.anchor = positions.vector<3>(used[0]);
    mesh.positions.resize(used.size());
    for (std::size_t i = 0; i < used.size(); ++i) mesh.positions[i] = positions.vector<3>(used[i]) - mesh.anchor;
    mesh.extent = extent_of(mesh.positions);
}

MorphTarget read_morph_target(std::size_t number, const Values& displacements, UsedVertices used) {
    MorphTarget target = {number, std::vector<glm::vec3>(used.size())};
    for (std::size_t i = 0; i < used.size(); ++i) target.displacements[i] = displacements.vector<3>(used[i]);
    target.bound = box_of(extent_of(target.displacements));
    return target;
}

Skinning read_skinning(std::span<const std::pair<Values, Values>> joints_and_weights, UsedVertices used) {
    Skinning skinning;
    const std::size_t count = 4 * joints_and_weights.size();
    skinning.influences.resize(used.size() * count);
    for (std::size_t vertex = 0; vertex < used.size(); ++vertex) {
        const std::span<Influence> own = std::span(skinning.influences).subspan(vertex * count, count);
        float sum = 0;
        for (std::size_t set = 0; set < joints_and_weights.size(); ++set) {
            const glm::dvec4 joints = joints_and_weights[set].first.vector<4>(used[vertex]);
            const glm::vec4 weights(joints_and_weights[set].second.vector<4>(used[vertex]));
            for (int i = 0; i < 4; ++i) {
                const bool fits = joints[i] >= 0 && joints[i] < UINT16_MAX;
                own[4 * set + i] = {static_cast<std::uint16_t>(fits ? joints[i] : UINT16_MAX), weights[i]};
                sum += std::abs(weights[i]);
            }
        }
        if (sum == 0) sum = own[0].weight = 1;
        for (Influence& influence : own) {
            if (influence.weight == 0) continue;
            influence.weight /= sum;
            skinning.joints = std::max<std::size_t>(skinning.joints, influence.joint + 1);
        }
    }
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
