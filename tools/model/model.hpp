// What every command works on: objects with bounds, and enough geometry to draw them.
#pragma once

#include "tools/model/extent.hpp"
#include "tools/model/viewpoint.hpp"

#include <frusta/bounds.hpp>
#include <frusta/shapes.hpp>

#include <glm/mat4x3.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace frusta::tools {

/// The values are glTF's and OpenGL's.
enum class Topology : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

struct Mesh {
    glm::dvec3 anchor{0}; ///< A point of the mesh, which the rest is relative to, so that floats stay small.
    std::vector<glm::vec3> positions; ///< Only those that the indices use.
    std::vector<std::uint32_t> indices;
    Topology topology = Topology::triangles;
    std::size_t triangles = 0; ///< As the file has it, also where a box stands in for the vertices.
    Extent extent;             ///< Everything, if that is all that is known.
};

Mesh solid_box(const Extent& extent);
Mesh box_edges(const Extent& extent);

struct Material {
    static constexpr std::uint8_t opaque = 16;

    std::uint32_t color = 0;       ///< 0xRRGGBB
    std::uint8_t opacity = opaque; ///< How many of 16 pixels it covers.
    bool double_sided = false;

    bool is_opaque() const { return opacity == opaque; }
};

/// One primitive of one instance of one node.
struct Object {
    std::uint32_t mesh = 0;
    Material material;
    std::uint32_t node = 0, primitive = 0, instance = 0;
};

struct Model {
    /// The point of the file's world that all positions here are relative to, so that floats serve far from zero.
    glm::dvec3 origin{0};
    /// Of the objects with finite bounds. It always has some size.
    Extent extent = Extent::unit_cube();

    std::vector<Mesh> meshes;

    /// These go together, one entry for each object. Only a field of spheres fills `spheres`.
    std::vector<Object> objects;
    std::vector<glm::mat4x3> transforms;
    std::vector<Box> boxes;
    std::vector<Sphere> spheres;

    std::vector<std::string> node_names;
    std::vector<std::optional<Viewpoint>> cameras; ///< Absent where no node places one.
    std::vector<std::string> notes;                ///< What the user should know about how the file was read.
    bool instanced = false;                        ///< Objects that share a mesh may share a draw call.

    Bounds bounds() const { return spheres.empty() ? Bounds(boxes) : Bounds(spheres); }
    std::size_t triangles(std::uint32_t object) const { return meshes[objects[object].mesh].triangles; }
    const std::string& name(std::uint32_t object) const { return node_names[objects[object].node]; }

    bool has_points_or_lines() const;

    /// Such as: object 7 'Wheel' (node 3, primitive 1, instance 0)
    std::string describe(std::uint32_t object) const;

    /// Sets `extent` from the boxes.
    void measure();
};

inline Extent extent_of(const Box& box) {
    return {{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

/// Takes Extent::unit_cube() onto the box.
glm::mat4x3 cube_onto(const Box& box);

} // namespace frusta::tools
