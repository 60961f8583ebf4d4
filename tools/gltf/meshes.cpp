#include "tools/gltf/meshes.hpp"

#include "tools/gltf/draco.hpp"
#include "tools/gltf/vertices.hpp"

#include <numeric>

namespace frusta::tools::gltf {
namespace {

std::size_t count_triangles(Topology topology, std::size_t indices) {
    if (topology == Topology::triangles) return indices / 3;
    return topology > Topology::triangles && indices > 2 ? indices - 2 : 0;
}

constexpr std::uint32_t restart = UINT32_MAX;

bool is_strip(Topology topology) { return topology > Topology::lines && topology != Topology::triangles; }

// In a browser, the greatest index of its type ends one strip and starts the next.
bool restarts(std::uint32_t index, const Values& indices, Topology topology) {
    return is_strip(topology) && index == UINT32_MAX >> (32 - 8 * size_of(indices.component));
}

void join_strips(Mesh& mesh) {
    std::vector<std::uint32_t> list;
    for (auto start = mesh.indices.begin(); start != mesh.indices.end();) {
        const auto end = std::find(start, mesh.indices.end(), restart);
        append_as_list(mesh.topology, {start, end}, list);
        start = end == mesh.indices.end() ? end : end + 1;
    }
    mesh.indices = std::move(list);
    mesh.topology = mesh.topology < Topology::triangles ? Topology::lines : Topology::triangles;
}

} // namespace

const std::vector<MeshMaker::Made>& MeshMaker::make(const Node& node, Index mesh) {
    const MeshEntry& entry = document_.meshes[mesh];
    posed_.clear();
    std::vector<Made>& result = node.skin || !node.weights.empty() || node.morphs ? posed_ : plain_[mesh];
    for (std::size_t i = result.size(); i < entry.primitives.size(); ++i) {
        within([&] { return fmt::format("meshes[{}]: primitives[{}]", mesh, i); },
               [&] { result.push_back(make(entry.primitives[i].geometry, node)); });
    }
    return result;
}

MeshMaker::Made MeshMaker::make(const Geometry& geometry, const Node& node) {
    budget_.spend(geometry.targets.size(), 32);
    const std::vector<double>& weights = document_.weights_of(node);
    Use use = {{}, node.skin && !geometry.joints_and_weights.empty()};
    for (std::size_t number = 0; number < geometry.targets.size(); ++number) {
        const OptionalIndex target = geometry.targets[number];
        if (target && (node.morphs || (number < weights.size() && weights[number] != 0)))
            use.targets.emplace_back(number, *target);
    }
    const OptionalIndex mesh = shared_mesh(geometry, use);
    if (mesh && !meshes_[*mesh].is_skinned()) return {*mesh};
    if (mesh && node.skin && poser_.read_skin(document_, *node.skin, storage_, budget_)) {
        const std::size_t needed = meshes_[*mesh].skinning.joints;
        const std::size_t joints = std::min<std::size_t>(document_.skins[*node.skin].joints.size(), UINT16_MAX);
        if (needed > joints) fail("joint {} is out of bounds in a skin of {}", needed - 1, joints);
        return {*mesh};
    }
    const Index stand_in = add(from_declared_bounds(geometry, geometry.positions.value_or(0), use, node));
    return {stand_in, meshes_[stand_in].extent.finite() ? Source::declared : Source::unknown};
}

OptionalIndex MeshMaker::shared_mesh(const Geometry& geometry, const Use& use) {
    if (const auto known = made_.find(std::tie(geometry, use)); known != made_.end()) return known->second;
    std::optional<Mesh> mesh = geometry.positions ? from_vertices(geometry, *geometry.positions, use) : Mesh();
    return made_[{geometry, use}] = mesh ? OptionalIndex(add(std::move(*mesh))) : std::nullopt;
}

Index MeshMaker::add(Mesh mesh) {
    budget_.spend(1, 1024);
    meshes_.push_back(std::move(mesh));
    return static_cast<Index>(meshes_.size() - 1);
}

std::optional<Mesh> MeshMaker::from_vertices(const Geometry& geometry, Index positions, const Use& use) {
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
        if (values && values->count < base->count) {
            fail("accessor {} has {} elements for {} vertices", accessor, values->count, base->count);
        }
        complete = complete && values;
        return values.value_or(Values{});
    };
    std::vector<Values> displacements(use.targets.size());
    for (std::size_t i = 0; i < displacements.size(); ++i) displacements[i] = read_beside_base(use.targets[i].second);
    std::vector<std::pair<Values, Values>> influences(use.skinned ? geometry.joints_and_weights.size() : 0);
    for (std::size_t i = 0; i < influences.size(); ++i) {
        const auto [joints, weights] = geometry.joints_and_weights[i];
        influences[i] = {read_beside_base(joints), read_beside_base(weights)};
    }
    std::optional<std::pair<Values, Values>> splats;
    if (geometry.splat_scales && geometry.splat_rotations)
        splats = {read_beside_base(*geometry.splat_scales), read_beside_base(*geometry.splat_rotations)};
    if (!complete) return {};

    const std::vector<std::uint32_t> used = keep_used_vertices(indices, base->count, mesh);
    budget_.spend(used.size(),
                  sizeof(glm::vec3) * (1 + displacements.size()) + 4 * sizeof(Influence) * influences.size());
    read_positions(*base, used, mesh);
    if (geometry.splats) {
        const bool is_rigid = displacements.empty() && influences.empty();
        mesh.splats = true;
        mesh.extent =
            splats && is_rigid ? extent_of_splats(mesh, splats->first, splats->second, used) : Extent::everything();
    } else {
        for (std::size_t i = 0; i < displacements.size(); ++i)
            mesh.targets.push_back(read_morph_target(use.targets[i].first, displacements[i], used));
        if (use.skinned) mesh.skinning = read_skinning(influences, used);
    }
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
    bool has_restarts = false;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t vertex = indices->index(i);
        if (vertex >= vertices) {
            if (!restarts(vertex, *indices, mesh.topology))
                fail("vertex index {} is out of bounds: there are {} vertices", vertex, vertices);
            mesh.indices[i] = restart;
            has_restarts = true;
            continue;
        }
        if (new_index_[vertex] == 0) {
            used.push_back(vertex);
            new_index_[vertex] = static_cast<std::uint32_t>(used.size());
        }
        mesh.indices[i] = new_index_[vertex] - 1;
    }
    for (const std::uint32_t vertex : used) new_index_[vertex] = 0;
    if (has_restarts) join_strips(mesh);
    return used;
}

Mesh MeshMaker::from_declared_bounds(const Geometry& geometry, Index positions, const Use& use,
                                     const Node& node) const {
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
    mesh.extent = Extent::everything(); // no declared bound says where a skin, a clip or a splat reaches
    if (!use.skinned && !node.morphs && !geometry.splats) {
        Extent extent = declared(positions, 1);
        for (const auto& [number, accessor] : use.targets) {
            const Extent displacement = declared(accessor, document_.weights_of(node)[number]);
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
