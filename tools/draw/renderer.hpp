#pragma once

#include "tools/draw/gl.hpp"
#include "tools/model/model.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace frusta::tools {

using ObjectList = std::span<const std::uint32_t>;

/// Draws the objects of a model, which must outlive it, on the canvas that was started last.
class Renderer {
public:
    enum class Use {
        frames, ///< As a plain engine draws: each object is one call, unless the model is instanced.
        stills, ///< In few calls, and with waits, or a software driver would queue gigabytes of triangles.
    };

    Renderer(const Model& model, Use use);

    const Model& model() const { return model_; }
    ObjectList all_objects() const { return all_objects_; }

    /// Counts the calls since it was last asked.
    std::size_t take_draw_calls() { return std::exchange(draw_calls_, 0); }

    /// Sunlit, in their own colours or in shades of a tint, and hazy towards a perspective camera's far plane.
    void draw(const Viewpoint& camera, ObjectList objects, std::optional<std::uint32_t> tint = {});

    /// Makes later draws darker the farther they are below a height, down to a depth. A depth of 0 ends that.
    void shade_below(double height, double depth);

    /// Each pixel becomes the number of its object, plus one.
    void draw_numbers(const Viewpoint& camera, ObjectList objects);

    /// Draws the opaque ones on a canvas of its own, and reads its depths back.
    std::vector<float> opaque_depths(const Viewpoint& camera, ObjectList objects, int width, int height);

    void draw_bounds(const Viewpoint& camera, ObjectList objects, std::uint32_t color);

    /// Outlines another camera's frustum, in front of everything.
    void draw_frustum(const Viewpoint& camera, const Viewpoint& shown, std::uint32_t color);

    /// Fills what is still empty.
    void draw_sky(const Viewpoint& camera);

    /// Makes later draws with this camera show shadows. Start a canvas after it.
    void cast_shadows(const Viewpoint& camera);
    void remove_shadows() { shadowed_ = {}; }

private:
    struct Part {
        GLenum mode;
        std::size_t first_index, index_count, first_vertex;
    };
    struct Instance {
        std::uint32_t color;
        glm::mat4x3 transform;
    };

    /// What the objects of one call have in common.
    struct Call {
        enum class Culled : std::uint8_t { none, clockwise, anticlockwise };

        std::size_t part;
        Culled culled = Culled::none;
        std::uint8_t opacity = Material::opaque;
        std::uint32_t pose = no_pose;

        friend bool operator==(const Call&, const Call&) = default;
    };

    gl::Name object_program(const char* fragment, bool shadows = false, const char* geometry = nullptr) const;
    Call call_for(std::uint32_t object) const;
    void set_state(GLuint program, const Call& call);
    template <class Describe>
    void submit(GLuint program, const Viewpoint& camera, ObjectList objects, bool instanced, const Describe& describe);

    const Model& model_;
    Use use_;
    bool see_through_; // whether anything is, since a shader that may discard is slower
    std::vector<std::uint32_t> all_objects_;
    std::vector<Part> parts_; // one for each mesh, then some extras
    std::vector<Instance> instances_;
    std::vector<glm::vec3> posed_;
    std::size_t draw_calls_ = 0, queued_indices_ = 0;
    gl::Name vertices_, indices_, instance_buffer_, layout_, no_layout_, plain_, lines_, lit_, shadowed_, sky_,
        shadow_map_;
};

} // namespace frusta::tools
