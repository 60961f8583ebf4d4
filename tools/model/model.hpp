// What every command works on: objects with bounds, and enough geometry to draw them.
#pragma once

#include "tools/model/mesh.hpp"
#include "tools/model/viewpoint.hpp"

#include <frusta/bounds.hpp>
#include <frusta/shapes.hpp>

#include <glm/mat4x3.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace frusta::tools {

struct Material {
    static constexpr std::uint8_t opaque = 16;

    std::uint32_t color = 0;       ///< 0xRRGGBB
    std::uint8_t opacity = opaque; ///< How many of 16 pixels it covers.
    bool double_sided = false;

    bool is_opaque() const { return opacity == opaque; }
};

inline constexpr std::uint32_t no_pose = UINT32_MAX;

/// One primitive of one instance of one node.
struct Object {
    std::uint32_t mesh = 0;
    Material material;
    std::uint32_t node = 0, primitive = 0, instance = 0;
    std::uint32_t pose = no_pose; ///< It has one if its mesh deforms.
};

struct SceneCamera {
    std::optional<Viewpoint> viewpoint; ///< Absent where no node places it.
    std::string name = {}, other_name = {};
    bool in_scene = true;
    std::optional<std::size_t> moved_by = {}; ///< The first clip that does.
};

/// One animation.
struct Clip {
    std::string name;
    double seconds = 0;
    std::string fault = {}; ///< Why it cannot be played.
    bool is_all = false;    ///< After a file's several clips comes one that plays them together.
};

struct Model {
    /// The point of the file's world that all positions here are relative to, so that floats serve far from zero.
    glm::dvec3 origin{0};
    /// Of the objects with finite bounds. It always has some size.
    Extent extent = Extent::unit_cube();

    std::vector<Mesh> meshes;
    std::vector<Pose> poses;

    /// These go together, one entry for each object. Only a field of spheres fills `spheres`.
    std::vector<Object> objects;
    std::vector<glm::mat4x3> transforms;
    std::vector<Box> boxes;
    std::vector<Sphere> spheres;

    std::vector<std::string> node_names;
    std::vector<SceneCamera> cameras;
    std::vector<std::string> notes; ///< What the user should know about how the file was read.
    bool instanced = false;         ///< Objects that share a mesh may share a draw call.

    std::vector<Clip> clips;
    /// Where the clips were read, it poses the model at a time in one, without reading a vertex.
    std::function<void(Model&, std::size_t clip, double seconds)> animate;
    /// The objects that this may move or deform, ascending.
    std::vector<std::uint32_t> moving;

    Bounds bounds() const { return spheres.empty() ? Bounds(boxes) : Bounds(spheres); }
    std::size_t triangles(std::uint32_t object) const { return meshes[objects[object].mesh].triangles; }
    const std::string& name(std::uint32_t object) const { return node_names[objects[object].node]; }

    template <class Objects>
    std::size_t triangles_in(const Objects& some) const {
        std::size_t sum = 0;
        for (const std::uint32_t object : some) sum += triangles(object);
        return sum;
    }
    std::size_t all_triangles() const;

    const Shape& shape(const Object& object) const {
        return object.pose == no_pose ? static_cast<const Shape&>(meshes[object.mesh]) : poses[object.pose];
    }

    std::size_t own_clips() const { return clips.size() - (!clips.empty() && clips.back().is_all ? 1 : 0); }
    bool has_points_or_lines() const;

    /// The extent without the few objects that lie very far from all others.
    Extent bulk() const;

    /// Such as: object 7 'Wheel' (node 3, primitive 1, instance 0)
    std::string describe(std::uint32_t object) const;

    /// Sets `extent` from the boxes.
    void measure();
};

enum class Digits { all, enough };

/// The options that give this camera again, if it is in perspective.
std::string as_options(const Viewpoint& viewpoint, const Model& model, Digits digits = Digits::all);

/// Takes Extent::unit_cube() onto the box.
glm::mat4x3 cube_onto(const Box& box);

} // namespace frusta::tools
