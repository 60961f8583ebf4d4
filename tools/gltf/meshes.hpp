#pragma once

#include "tools/gltf/document.hpp"
#include "tools/gltf/poser.hpp"
#include "tools/gltf/storage.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace frusta::tools::gltf {

/// Turns primitives into the meshes of a Model. Equal ones share a mesh, whatever their poses.
class MeshMaker {
public:
    /// How the vertices of a mesh were had.
    enum class Source : std::uint8_t { vertices, declared, unknown };

    struct Made {
        std::uint32_t mesh = 0;
        Source source = Source::vertices;
    };

    MeshMaker(const Document& document, Storage& storage, Budget& budget, Poser& poser, std::vector<Mesh>& meshes)
        : document_(document), storage_(storage), budget_(budget), poser_(poser), meshes_(meshes),
          plain_(document.meshes.size()) {
        meshes.reserve(document.meshes.size());
    }

    /// One for each primitive of the node's mesh. It lasts until the next call.
    const std::vector<Made>& make(const Node& node, Index mesh);

private:
    /// The parts of a primitive that a node makes use of.
    struct Use {
        std::vector<std::pair<std::size_t, Index>> targets; ///< Their numbers, and the accessors of displacements.
        bool skinned = false;

        auto operator<=>(const Use&) const = default; // NOLINT(modernize-use-nullptr): the 0 is implicit
    };

    Made make(const Geometry& geometry, const Node& node);
    OptionalIndex shared_mesh(const Geometry& geometry, const Use& use);
    Index add(Mesh mesh);
    std::optional<Mesh> from_vertices(const Geometry& geometry, Index positions, const Use& use);
    Mesh from_declared_bounds(const Geometry& geometry, Index positions, const Use& use, const Node& node) const;
    std::vector<std::uint32_t> keep_used_vertices(const std::optional<Values>& indices, std::size_t vertices,
                                                  Mesh& mesh);

    const Document& document_;
    Storage& storage_;
    Budget& budget_;
    Poser& poser_;
    std::vector<Mesh>& meshes_;
    std::map<std::tuple<Geometry, Use>, OptionalIndex, std::less<>> made_; // absent where a buffer is
    std::vector<std::vector<Made>> plain_; // for each mesh, as the nodes with no skin or weights have it
    std::vector<Made> posed_;
    std::vector<std::uint32_t> new_index_; // one more than each vertex's place in the mesh being made; else 0
};

} // namespace frusta::tools::gltf
