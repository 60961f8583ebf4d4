#pragma once

#include "tools/gltf/document.hpp"
#include "tools/gltf/storage.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace frusta::tools::gltf {

/// Turns primitives into the meshes of a Model, in their default pose. Equal ones share a mesh.
class MeshMaker {
public:
    /// How the vertices of a mesh were had.
    enum class Source : std::uint8_t { vertices, declared, unknown };

    struct Made {
        std::uint32_t mesh = 0;
        Source source = Source::vertices;
        bool skinned = false; ///< Then it is already in the world, and its node's transform is ignored.
    };

    /// The document's nodes must have their global transforms.
    MeshMaker(const Document& document, Storage& storage, Budget& budget, std::vector<Mesh>& meshes)
        : document_(document), storage_(storage), budget_(budget), meshes_(meshes), plain_(document.meshes.size()) {}

    /// One for each primitive of the node's mesh. It lasts until the next call.
    const std::vector<Made>& make(const Node& node, Index mesh);

private:
    struct Pose {
        std::vector<std::pair<Index, double>> morphs; ///< The accessors of displacements, with their weights.
        OptionalIndex skin;

        auto operator<=>(const Pose&) const = default; // NOLINT(modernize-use-nullptr): the 0 is implicit
    };

    Made make(const Geometry& geometry, const Pose& pose);
    std::optional<Mesh> from_vertices(const Geometry& geometry, Index positions, const Pose& pose);
    Mesh from_declared_bounds(const Geometry& geometry, Index positions, const Pose& pose) const;
    std::vector<std::uint32_t> keep_used_vertices(const std::optional<Values>& indices, std::size_t vertices,
                                                  Mesh& mesh);
    std::optional<std::vector<glm::dmat4x3>> joint_matrices(const Skin& skin);

    const Document& document_;
    Storage& storage_;
    Budget& budget_;
    std::vector<Mesh>& meshes_;
    std::map<std::tuple<Geometry, Pose>, Made, std::less<>> made_;
    std::vector<std::vector<Made>> plain_; // for each mesh, as the nodes with no skin or weights have it
    std::vector<Made> posed_;
    std::vector<std::uint32_t> new_index_; // one more than each vertex's place in the mesh being made; else 0
};

} // namespace frusta::tools::gltf
