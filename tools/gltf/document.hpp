// The parts of a glTF file's JSON that place geometry. Every index and range in a Document has been checked.
#pragma once

#include "tools/model/model.hpp"
#include "tools/model/progress.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace frusta::tools::gltf {

using Index = std::uint32_t;
using OptionalIndex = std::optional<Index>;

struct Buffer {
    std::optional<std::string> uri;
    std::size_t length = 0;
    bool fallback = false; ///< Only for readers that cannot decompress.
};

struct Range {
    Index buffer = 0;
    std::size_t offset = 0, length = 0;
};

struct Meshopt {
    enum class Mode { attributes, triangles, indices };
    enum class Filter { none, octahedral, quaternion, exponential, color };

    std::size_t count = 0, stride = 0;
    Mode mode = Mode::attributes;
    Filter filter = Filter::none;
};

struct BufferView {
    Range range;            ///< The compressed bytes, under `meshopt`.
    std::size_t length = 0; ///< Once decompressed.
    std::size_t stride = 0; ///< 0 where tightly packed.
    std::optional<Meshopt> meshopt;
};

enum class Component { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

constexpr std::size_t size_of(Component component) {
    return component <= Component::uint8 ? 1 : component <= Component::uint16 ? 2 : 4;
}

enum class Type { scalar, vec2, vec3, vec4, mat2, mat3, mat4 };

struct Slice {
    Index view = 0;
    std::size_t offset = 0;
};

struct Sparse {
    std::size_t count = 0;
    Slice indices, values;
    Component index_component = Component::uint32;
};

struct Accessor {
    Type type = Type::scalar;
    Component component = Component::float32;
    bool normalized = false;
    std::size_t count = 0, element_size = 0;
    std::optional<Slice> data; ///< Zeros without it.
    std::optional<Sparse> sparse;
    std::optional<Extent> declared; ///< The min and max of a vec3, before normalisation.
};

/// All that decides a primitive's vertices. Its indices name accessors.
struct Geometry {
    Topology topology = Topology::triangles;
    OptionalIndex positions, indices;
    std::vector<OptionalIndex> targets;
    std::vector<std::pair<Index, Index>> joints_and_weights;
    bool splats = false;
    OptionalIndex splat_scales, splat_rotations;
    OptionalIndex draco_view;
    std::map<Index, std::uint32_t> draco_ids;

    auto operator<=>(const Geometry&) const = default; // NOLINT(modernize-use-nullptr): the 0 is implicit
};

struct Primitive {
    Geometry geometry;
    Material material;
};

struct MeshEntry {
    std::vector<Primitive> primitives;
    std::vector<double> weights;
    std::string name;
};

struct Skin {
    std::vector<Index> joints;
    OptionalIndex inverse_bind_matrices;
};

struct Instancing {
    std::uint32_t count = 1;
    OptionalIndex translations, rotations, scales;
};

/// Translation times rotation times scale.
struct Trs {
    glm::dvec3 translation{0};
    glm::dvec4 rotation{0, 0, 0, 1}; ///< A quaternion in x, y, z, w order.
    glm::dvec3 scale{1};

    glm::dmat4x3 matrix() const;
};

struct Node {
    glm::dmat4x3 transform{1}; ///< Local, until make_global().
    std::vector<Index> children;
    OptionalIndex parent, mesh, skin, camera, instancing;
    std::vector<double> weights; ///< Empty where the mesh's apply.
    Index number = 0;            ///< In the file. A copy has that of its original.
    bool in_scene = false, visible = true;
    bool moves = false, morphs = false, blinks = false; ///< What a clip does to it.

    OptionalIndex drawn_mesh() const { return in_scene && visible ? mesh : std::nullopt; }
};

struct Channel {
    enum class Path { translation, rotation, scale, weights, visible };
    enum class Interpolation { linear, step, cubic };

    Index node = 0, times = 0, values = 0;
    Path path = Path::translation;
    Interpolation interpolation = Interpolation::linear;
};

struct Animation {
    Clip clip;
    std::vector<Channel> channels;
};

struct CameraEntry {
    Viewpoint lens; ///< At the origin.
    std::string name;
};

struct Document {
    std::vector<Buffer> buffers;
    std::vector<BufferView> views;
    std::vector<Accessor> accessors;
    std::vector<MeshEntry> meshes;
    std::vector<Skin> skins;
    std::vector<CameraEntry> cameras;
    std::vector<Instancing> instancings;
    std::vector<Node> nodes;
    std::vector<Index> camera_nodes;
    std::vector<std::string> node_names;     ///< A mesh's stands in.
    std::optional<std::vector<Index>> roots; ///< Of the default scene, or else the first.
    glm::dvec3 center{0};                    ///< Added to everything.
    std::vector<Animation> animations;
    std::map<Index, Trs> at_rest; ///< Of the nodes that a channel moves.

    Instancing instancing_of(const Node& node) const {
        return node.instancing ? instancings[*node.instancing] : Instancing();
    }
    const std::vector<double>& weights_of(const Node& node) const {
        return node.weights.empty() && node.mesh ? meshes[*node.mesh].weights : node.weights;
    }
};

/// `json` must lie in a Blob, for its padding. Without `channels`, animations have only their names.
Document parse_document(std::string_view json, bool channels, const Progress& progress);

} // namespace frusta::tools::gltf
