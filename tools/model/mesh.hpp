#pragma once

#include "tools/model/extent.hpp"

#include <frusta/deform.hpp>

#include <glm/mat4x4.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace frusta::tools {

/// The values are glTF's and OpenGL's.
enum class Topology : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

/// Where the vertices of a mesh or of a pose lie.
struct Shape {
    glm::dvec3 anchor{0}; ///< A point among them, which they are relative to, so that floats stay small.
    Extent extent;        ///< Everything, if that is all that is known.
};

struct MorphTarget {
    std::size_t number = 0; ///< Which of a node's weights it follows.
    std::vector<glm::vec3> displacements;
    Box bound = Box::empty();
};

struct Skinning {
    std::vector<Influence> influences; ///< Equally many for each vertex.
    std::size_t joints = 0;            ///< One more than the last that moves a vertex.
    std::optional<SkinBounds> bounds;  ///< Made when first needed.
};

struct Mesh : Shape {
    std::vector<glm::vec3> positions; ///< Only those that the indices use.
    std::vector<std::uint32_t> indices;
    Topology topology = Topology::triangles;
    std::size_t triangles = 0; ///< As the file has it, also where a box stands in for the vertices.
    bool splats = false;       ///< Then the extent reaches past the positions.
    std::vector<MorphTarget> targets;
    Skinning skinning;

    bool is_skinned() const { return !skinning.influences.empty(); }
    bool deforms() const { return is_skinned() || !targets.empty(); }
};

/// Adds a strip, a loop or a fan to a list of lines or triangles. A list is added as it is.
void append_as_list(Topology topology, std::span<const std::uint32_t> indices, std::vector<std::uint32_t>& list);

Mesh solid_box(const Extent& extent);
Mesh box_edges(const Extent& extent);

/// Everything, if one is not finite.
Extent extent_of(const std::vector<glm::vec3>& points);

/// How one copy of a mesh is deformed.
struct Pose : Shape {
    std::vector<float> weights;    ///< For each of the mesh's targets.
    std::vector<glm::mat4> joints; ///< From the mesh's anchor to the pose's.
};

/// Works in float, as a shader does.
void deform(const Mesh& mesh, const Pose& pose, std::vector<glm::vec3>& positions);

/// Holds what deform() gives, at a step for each joint and target.
Extent deformed_extent(Mesh& mesh, const Pose& pose);

} // namespace frusta::tools
