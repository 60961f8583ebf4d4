#include "tools/gltf/meshes.hpp"

#include "tools/gltf/draco.hpp"

#include <numeric>

namespace frusta::tools::gltf {
namespace {

std::size_t count_triangles(Topology topology, std::size_t indices) {
    if (topology == Topology::triangles) return indices / 3;
    return topology > Topology::triangles && indices > 2 ? indices - 2 : 0;
}

glm::dvec3 skinned(const glm::dvec3& position, std::size_t vertex,
                   const std::vector<std::pair<Values, Values>>& influences,
                   const std::vector<glm::dmat4x3>& joint_matrices) {
    glm::dvec3 sum(0);
    for (const auto& [all_joints, all_weights] : influences) {
        const glm::dvec4 joints = all_joints.vector<4>(vertex);
        const glm::dvec4 weights = all_weights.vector<4>(vertex);
        for (int i = 0; i < 4; ++i) {
            if (weights[i] == 0) continue;
            if (!(joints[i] >= 0 && joints[i] < static_cast<double>(joint_matrices.size()))) {
                fail("joint {} is out of bounds in a skin of {}", joints[i], joint_matrices.size());
            }
            sum += weights[i] * (joint_matrices[static_cast<std::size_t>(joints[i])] * glm::dvec4(position, 1));
        }
    }
    return sum;
}

} // namespace

const std::vector<MeshMaker::Made>& MeshMaker::make(const Node& node, Index mesh) {
    const MeshEntry& entry = document_.meshes[mesh];
    posed_.clear();
    std::vector<Made>& result = node.skin || !node.weights.empty() ? posed_ : plain_[mesh];
    const std::vector<double>& weights = node.weights.empty() ? entry.weights : node.weights;
    for (std::size_t i = result.size(); i < entry.primitives.size(); ++i) {
        const Geometry& geometry = entry.primitives[i].geometry;
        within([&] { return fmt::format("meshes[{}]: primitives[{}]", mesh, i); },
               [&] {
                   budget_.spend(geometry.targets.size(), 32);
                   Pose pose;
                   if (!geometry.joints_and_weights.empty()) pose.skin = node.skin;
                   for (std::size_t t = 0; t < std::min(weights.size(), geometry.targets.size()); ++t) {
                       const OptionalIndex target = geometry.targets[t];
                       if (target && weights[t] != 0) pose.morphs.emplace_back(*target, weights[t]);
                   }
                   result.push_back(make(geometry, pose));
               });
    }
    return result;
}

MeshMaker::Made MeshMaker::make(const Geometry& geometry, const Pose& pose) {
    if (const auto known = made_.find(std::tie(geometry, pose)); known != made_.end()) return known->second;
    budget_.spend(1, 512);
    Made made;
    made.mesh = static_cast<std::uint32_t>(meshes_.size());
    made.skinned = pose.skin.has_value();
    if (!geometry.positions) {
        meshes_.emplace_back();
    } else if (std::optional<Mesh> mesh = from_vertices(geometry, *geometry.positions, pose)) {
        meshes_.push_back(std::move(*mesh));
    } else {
        meshes_.push_back(from_declared_bounds(geometry, *geometry.positions, pose));
        made.source = meshes_.back().extent.finite() ? Source::declared : Source::unknown;
    }
    made_.emplace(std::tuple(geometry, pose), made);
    return made;
}

std::optional<Mesh> MeshMaker::from_vertices(const Geometry& geometry, Index positions, const Pose& pose) {
    Mesh mesh;
    mesh.topology = geometry.topology;
    DracoMesh draco;
    std::optional<Values> indices;
    bool indices_missing = false;
    if (geometry.draco_view) {
        const std::optional<Bytes> bytes = storage_.view(*geometry.draco_view);
        if (!bytes) return {};
        draco = decode_draco(*bytes, geometry, document_, budget_);
        indices = draco.indices;
        mesh.topology = Topology::triangles;
    } else if (geometry.indices) {
        indices = storage_.accessor(*geometry.indices);
        indices_missing = !indices;
    }

    const auto read = [&](Index accessor) {
        const auto decoded = draco.attributes.find(accessor);
        return decoded != draco.attributes.end() ? decoded->second : storage_.accessor(accessor);
    };
    const std::optional<Values> base = read(positions);
    if (!base) return {};
    bool complete = true;
    const auto read_beside_base = [&](Index accessor) {
        const std::optional<Values> values = read(accessor);
        if (values && values->count != base->count) {
            fail("accessor {} has {} elements for {} vertices", accessor, values->count, base->count);
        }
        complete = complete && values;
        return values.value_or(Values{});
    };
    std::vector<std::pair<Values, double>> morphs;
    morphs.reserve(pose.morphs.size());
    for (const auto& [accessor, weight] : pose.morphs) morphs.emplace_back(read_beside_base(accessor), weight);
    std::vector<std::pair<Values, Values>> influences;
    std::vector<glm::dmat4x3> joints;
    if (pose.skin) {
        for (const auto& set : geometry.joints_and_weights) {
            influences.emplace_back(read_beside_base(set.first), read_beside_base(set.second));
        }
        auto matrices = joint_matrices(document_.skins[*pose.skin]);
        if (!matrices) return {};
        joints = std::move(*matrices);
    }
    if (!complete) return {};

    const std::vector<std::uint32_t> used = keep_used_vertices(indices, base->count, mesh);
    budget_.spend(used.size(), sizeof(glm::vec3) + morphs.size() + 4 * influences.size());
    mesh.positions.resize(used.size());
    bool finite = true;
    for (std::size_t i = 0; i < used.size(); ++i) {
        glm::dvec3 position = base->vector<3>(used[i]);
        for (const auto& [displacements, weight] : morphs) position += weight * displacements.vector<3>(used[i]);
        if (pose.skin) position = skinned(position, used[i], influences, joints);
        if (i == 0 && is_finite(position)) mesh.anchor = position;
        mesh.positions[i] = position - mesh.anchor;
        mesh.extent.add(mesh.positions[i]);
        finite = finite && is_finite(mesh.positions[i]);
    }
    if (!finite) mesh.extent = Extent::everything();
    mesh.triangles = count_triangles(mesh.topology, mesh.indices.size());
    if (indices_missing) { // the vertices still give the bounds, and are drawn as points
        mesh.topology = Topology::points;
        mesh.triangles = count_triangles(geometry.topology, document_.accessors[*geometry.indices].count);
    }
    return mesh;
}

// Primitives often share one vertex buffer, and each must be bounded by its own part of it, at the cost of that part.
// Fills the mesh's indices, and returns the file's index of each vertex that they now refer to.
std::vector<std::uint32_t> MeshMaker::keep_used_vertices(const std::optional<Values>& indices, std::size_t vertices,
                                                         Mesh& mesh) {
    const std::size_t count = indices ? indices->count : vertices;
    budget_.spend(count, indices ? sizeof(std::uint32_t) : 4 * sizeof(std::uint32_t));
    mesh.indices.resize(count);
    if (!indices) {
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
        return mesh.indices;
    }
    if (vertices > new_index_.size()) {
        budget_.spend(vertices - new_index_.size(), sizeof(std::uint32_t));
        new_index_.resize(vertices);
    }
    std::vector<std::uint32_t> used;
    used.reserve(std::min(count, vertices));
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t vertex = indices->index(i);
        if (vertex >= vertices) fail("vertex index {} is out of bounds: there are {} vertices", vertex, vertices);
        if (new_index_[vertex] == 0) {
            used.push_back(vertex);
            new_index_[vertex] = static_cast<std::uint32_t>(used.size());
        }
        mesh.indices[i] = new_index_[vertex] - 1;
    }
    for (const std::uint32_t vertex : used) new_index_[vertex] = 0;
    return used;
}

std::optional<std::vector<glm::dmat4x3>> MeshMaker::joint_matrices(const Skin& skin) {
    std::optional<Values> inverse_binds;
    if (skin.inverse_bind_matrices) {
        inverse_binds = storage_.accessor(*skin.inverse_bind_matrices);
        if (!inverse_binds) return {};
    }
    budget_.spend(skin.joints.size(), 16);
    std::vector<glm::dmat4x3> matrices;
    for (const Index joint : skin.joints) {
        glm::dmat4 inverse_bind(1);
        for (int column = 0; inverse_binds && column < 4; ++column) {
            inverse_bind[column] = inverse_binds->vector<4>(matrices.size(), 4 * column);
        }
        matrices.push_back(document_.nodes[joint].transform * inverse_bind);
    }
    return matrices;
}

Mesh MeshMaker::from_declared_bounds(const Geometry& geometry, Index positions, const Pose& pose) const {
    const auto declared = [&](Index index, double weight) {
        const Accessor& accessor = document_.accessors[index];
        if (!accessor.declared) fail("{}, and accessor {} declares no min and max", storage_.why_missing(), index);
        Extent extent;
        for (glm::dvec3 corner : {accessor.declared->min, accessor.declared->max}) {
            for (int i = 0; accessor.normalized && i < 3; ++i) corner[i] = normalize(corner[i], accessor.component);
            extent.add(weight * corner);
        }
        return extent;
    };
    Mesh mesh;
    mesh.extent = Extent::everything(); // no declared bound says where a skin takes the vertices
    if (!pose.skin) {
        Extent extent = declared(positions, 1);
        for (const auto& [accessor, weight] : pose.morphs) {
            const Extent displacement = declared(accessor, weight);
            extent = {extent.min + displacement.min, extent.max + displacement.max};
        }
        if (const glm::vec3 size(extent.max - extent.min); is_finite(size)) {
            mesh = box_edges({glm::dvec3(0), size}); // a solid box would hide all that is in it or behind it
            mesh.anchor = extent.min;
        }
    }
    mesh.triangles =
        count_triangles(geometry.topology, document_.accessors[geometry.indices.value_or(positions)].count);
    return mesh;
}

} // namespace frusta::tools::gltf
