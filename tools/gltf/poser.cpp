#include "tools/gltf/poser.hpp"

namespace frusta::tools::gltf {

bool Poser::read_skin(const Document& document, Index skin, Storage& storage, Budget& budget) {
    if (inverse_binds_.contains(skin)) return true;
    const Skin& entry = document.skins[skin];
    std::optional<Values> stored;
    if (entry.inverse_bind_matrices) stored = storage.accessor(*entry.inverse_bind_matrices);
    if (entry.inverse_bind_matrices && !stored) return false;
    budget.spend(entry.joints.size(), sizeof(glm::dmat4x3));
    std::vector<glm::dmat4x3>& matrices = inverse_binds_[skin];
    matrices.resize(entry.joints.size(), glm::dmat4x3(1));
    for (std::size_t joint = 0; stored && joint < matrices.size(); ++joint) {
        for (int column = 0; column < 4; ++column) matrices[joint][column] = stored->vector<3>(joint, 4 * column);
    }
    return true;
}

void Poser::pose(const Document& document, const Node& node, const Mesh& mesh, Pose& pose) const {
    const std::vector<double>& weights = document.weights_of(node);
    pose.weights.clear();
    for (const MorphTarget& target : mesh.targets)
        pose.weights.push_back(target.number < weights.size() ? static_cast<float>(weights[target.number]) : 0);
    pose.anchor = mesh.anchor;
    if (!mesh.is_skinned() || !node.skin) return;

    const std::vector<Index>& joints = document.skins[*node.skin].joints;
    const std::vector<glm::dmat4x3>& inverse_binds = inverse_binds_.at(*node.skin);
    const auto from_anchor = [&](std::size_t joint) {
        glm::dmat4x3 matrix = document.nodes[joints[joint]].transform * glm::dmat4(inverse_binds[joint]);
        matrix[3] = matrix * glm::dvec4(mesh.anchor, 1);
        return matrix;
    };
    pose.anchor = from_anchor(mesh.skinning.joints - 1)[3];
    pose.joints.resize(mesh.skinning.joints);
    for (std::size_t joint = 0; joint < pose.joints.size(); ++joint) {
        glm::dmat4x3 matrix = from_anchor(joint);
        matrix[3] -= pose.anchor;
        pose.joints[joint] = glm::dmat4(matrix);
    }
}

} // namespace frusta::tools::gltf
