#include "tools/draw/renderer.hpp"

#include "tools/draw/shaders.hpp"

#include <frusta/cull.hpp>

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace frusta::tools {
namespace {

constexpr std::uint32_t opaque = 0xff000000;
const glm::dvec3 towards_sun = {-0.589, 0.6, 0.5414};

// The parts that follow the model's meshes.
enum Extra : std::size_t { cube, cube_edges, frustum_edges };

// The tint, darker for a colour with less red, so that neighbours, water and greenery can still be told apart.
std::uint32_t shade(std::uint32_t tint, std::uint32_t color) {
    const std::uint32_t level = 64 + (color >> 16) * 3 / 4;
    return ((tint & 0xff00ff) * level >> 8 & 0xff00ff) | ((tint & 0xff00) * level >> 8 & 0xff00);
}

void set_matrix(GLuint program, GLint uniform, const Viewpoint& camera) {
    const glm::mat4 matrix(camera.projection() * camera.view());
    glProgramUniformMatrix4fv(program, uniform, 1, GL_FALSE, &matrix[0].x);
}

// An orthographic camera at the sun that takes in these points, and whatever of the scene lies before them.
Viewpoint sun_over(const std::array<glm::dvec3, 8>& points, const Extent& scene) {
    Viewpoint sun = {.forward = -towards_sun, .orthographic = true, .aspect = 1, .near_distance = 0};
    const glm::dmat3 turn(sun.view());
    Extent seen;
    Extent all;
    for (unsigned i = 0; i < 8; ++i) {
        seen.add(turn * points[i]);
        all.add(turn * scene.corner(i));
    }
    seen = {glm::clamp(seen.min, all.min, all.max), glm::clamp(seen.max, all.min, all.max)};
    const double room = scene.radius() / 100;
    sun.eye = glm::dvec3(seen.center().x, seen.center().y, all.max.z + room) * turn;
    sun.half_height = std::max(seen.max.x - seen.min.x, seen.max.y - seen.min.y) / 2 + room / 10;
    sun.far_distance = all.max.z - all.min.z + 2 * room;
    return sun;
}

} // namespace

Renderer::Renderer(const Model& model, Use use)
    : model_(model), use_(use),
      see_through_(!std::ranges::all_of(model.objects, &Material::is_opaque, &Object::material)),
      all_objects_(model.objects.size()), vertices_(gl::buffer()), indices_(gl::buffer()),
      instance_buffer_(gl::buffer()), layout_(gl::vertex_array()), no_layout_(gl::vertex_array()),
      plain_(object_program(shaders::plain_fragment)), lit_(object_program(shaders::lit_fragment)),
      sky_(gl::program(shaders::sky_vertex, shaders::sky_fragment)) {
    std::iota(all_objects_.begin(), all_objects_.end(), 0U);
    if (model.has_points_or_lines()) lines_ = object_program(shaders::line_fragment, false, shaders::line_geometry);

    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;
    const auto add = [&](const Mesh& mesh) {
        parts_.push_back({static_cast<GLenum>(mesh.topology), indices.size(), mesh.indices.size(), positions.size()});
        positions.insert(positions.end(), mesh.positions.begin(), mesh.positions.end());
        indices.insert(indices.end(), mesh.indices.begin(), mesh.indices.end());
    };
    for (const Mesh& mesh : model.meshes) add(mesh);
    for (const auto box : {solid_box, box_edges, box_edges}) add(box(Extent::unit_cube()));
    glNamedBufferStorage(vertices_, GLsizeiptr(positions.size() * sizeof(glm::vec3)), positions.data(),
                         GL_DYNAMIC_STORAGE_BIT);
    glNamedBufferStorage(indices_, GLsizeiptr(indices.size() * sizeof(std::uint32_t)), indices.data(), 0);

    glVertexArrayElementBuffer(layout_, indices_);
    glVertexArrayVertexBuffer(layout_, 0, vertices_, 0, sizeof(glm::vec3));
    glVertexArrayVertexBuffer(layout_, 1, instance_buffer_, 0, sizeof(Instance));
    glVertexArrayBindingDivisor(layout_, 1, 1);
    glVertexArrayAttribFormat(layout_, 0, 3, GL_FLOAT, GL_FALSE, 0);
    glVertexArrayAttribFormat(layout_, 1, GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(Instance, color));
    for (GLuint column = 0; column < 4; ++column) {
        const auto offset = static_cast<GLuint>(offsetof(Instance, transform) + column * sizeof(glm::vec3));
        glVertexArrayAttribFormat(layout_, 2 + column, 3, GL_FLOAT, GL_FALSE, offset);
    }
    for (GLuint attribute = 0; attribute < 6; ++attribute) {
        glEnableVertexArrayAttrib(layout_, attribute);
        glVertexArrayAttribBinding(layout_, attribute, attribute == 0 ? 0 : 1);
    }

    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GEQUAL);
    glDisable(GL_DITHER);
    gl::check();
}

gl::Name Renderer::object_program(const char* fragment, bool shadows, const char* geometry) const {
    const std::string source = fmt::format("#version 450 core\nconst bool shadows = {}, see_through = {};{}{}", shadows,
                                           see_through_, shaders::screen_door, fragment);
    return gl::program(shaders::object_vertex, source.c_str(), geometry);
}

Renderer::Call Renderer::call_for(std::uint32_t object) const {
    using enum Call::Culled;
    const Object& own = model_.objects[object];
    const bool mirrored = glm::determinant(glm::dmat3(model_.transforms[object])) < 0;
    return {own.mesh,
            own.material.double_sided ? none
            : mirrored                ? anticlockwise
                                      : clockwise,
            own.material.opacity, own.pose};
}

void Renderer::set_state(GLuint program, const Call& call) {
    const Part& part = parts_[call.part];
    if (program == plain_ && lines_ != 0) {
        if (part.mode >= GL_LINES && part.mode <= GL_LINE_STRIP) program = lines_;
        glUseProgram(program);
    }
    if (call.pose != no_pose) {
        deform(model_.meshes[call.part], model_.poses[call.pose], posed_);
        glNamedBufferSubData(vertices_, GLintptr(part.first_vertex * sizeof(glm::vec3)),
                             GLsizeiptr(posed_.size() * sizeof(glm::vec3)), posed_.data());
    }
    (call.culled == Call::Culled::none ? glDisable : glEnable)(GL_CULL_FACE);
    glCullFace(call.culled == Call::Culled::anticlockwise ? GL_FRONT : GL_BACK);
    if (see_through_) glProgramUniform1i(program, shaders::opacity, call.opacity);
}

// `describe(object)` gives its Call and its Instance.
template <class Describe>
void Renderer::submit(GLuint program, const Viewpoint& camera, ObjectList objects, bool instanced,
                      const Describe& describe) {
    constexpr std::size_t batch_size = 1 << 17;
    // Plain pixels are filled as fast as they are queued, so waiting for them would only cost time.
    const std::size_t most_queued = use_ == Use::stills && program != plain_ ? 1 << 21 : SIZE_MAX;
    instanced = instanced || use_ == Use::stills;
    set_matrix(program, shaders::view_projection, camera);
    if (lines_ != 0) set_matrix(lines_, shaders::view_projection, camera);
    glUseProgram(program);
    glBindVertexArray(layout_);
    for (std::size_t start = 0; start < objects.size(); start += batch_size) {
        const ObjectList batch = objects.subspan(start, std::min(batch_size, objects.size() - start));
        instances_.clear();
        for (const std::uint32_t object : batch) instances_.push_back(describe(object).second);
        glNamedBufferData(instance_buffer_, GLsizeiptr(batch.size() * sizeof(Instance)), instances_.data(),
                          GL_STREAM_DRAW);
        for (std::size_t first = 0, end = 0; first < batch.size(); first = end) {
            const Call call = describe(batch[end++]).first;
            const Part& part = parts_[call.part];
            set_state(program, call);
            const auto is_full = [&] { return queued_indices_ + (end - first) * part.index_count > most_queued; };
            while (instanced && end < batch.size() && !is_full() && describe(batch[end]).first == call) ++end;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
            const auto* const offset = reinterpret_cast<const void*>(part.first_index * sizeof(std::uint32_t));
            glDrawElementsInstancedBaseVertexBaseInstance(part.mode, GLsizei(part.index_count), GL_UNSIGNED_INT, offset,
                                                          GLsizei(end - first), GLint(part.first_vertex),
                                                          GLuint(first));
            ++draw_calls_;
            if (is_full()) glFinish();
            queued_indices_ = is_full() ? 0 : queued_indices_ + (end - first) * part.index_count;
        }
    }
    glDisable(GL_CULL_FACE);
}

void Renderer::draw(const Viewpoint& camera, ObjectList objects, std::optional<std::uint32_t> tint) {
    const GLuint program = shadowed_ != 0 ? shadowed_ : lit_;
    const glm::dvec4 depth(camera.forward, -glm::dot(camera.forward, camera.eye));
    const glm::vec4 haze(camera.orthographic ? glm::dvec4(0) : depth / camera.far_distance);
    const glm::vec3 sun(towards_sun);
    glProgramUniform4fv(program, shaders::haze, 1, &haze.x);
    glProgramUniform3fv(program, shaders::sun, 1, &sun.x);
    glPointSize(4);
    // A map of the whole scene shows its specks as boxes, which spares a software renderer most of the triangles.
    const double speck = tint && camera.orthographic ? camera.half_height / 80 : 0;
    submit(program, camera, objects, model_.instanced, [&](std::uint32_t i) {
        const Object& object = model_.objects[i];
        const Mesh& mesh = model_.meshes[object.mesh];
        std::uint32_t color = tint ? shade(*tint, object.material.color) : object.material.color;
        if (mesh.topology < Topology::triangles) {
            color |= opaque;
        } else if (mesh.triangles > 12 && extent_of(model_.boxes[i]).radius() < speck) {
            return std::pair(Call{model_.meshes.size() + cube}, Instance{color, cube_onto(model_.boxes[i])});
        }
        return std::pair(call_for(i), Instance{color, model_.transforms[i]});
    });
}

void Renderer::shade_below(double height, double depth) {
    glProgramUniform2f(lit_, shaders::relief, static_cast<float>(height), static_cast<float>(depth));
}

void Renderer::draw_numbers(const Viewpoint& camera, ObjectList objects) {
    glPointSize(1); // a wider point can show while its vertex is out of view
    submit(plain_, camera, objects, model_.instanced, [&](std::uint32_t i) {
        return std::pair(call_for(i), Instance{i + 1, model_.transforms[i]});
    });
}

std::vector<float> Renderer::opaque_depths(const Viewpoint& camera, ObjectList objects, int width, int height) {
    std::vector<std::uint32_t> chosen(objects.begin(), objects.end());
    std::erase_if(chosen, [this](std::uint32_t i) { return !model_.objects[i].material.is_opaque(); });
    const gl::Canvas canvas(width, height);
    canvas.start(0);
    draw_numbers(camera, chosen);
    return canvas.depths();
}

void Renderer::draw_bounds(const Viewpoint& camera, ObjectList objects, std::uint32_t color) {
    submit(plain_, camera, objects, true, [&](std::uint32_t i) {
        const bool finite = extent_of(model_.boxes[i]).finite();
        return std::pair(Call{model_.meshes.size() + cube_edges},
                         Instance{color | opaque, finite ? cube_onto(model_.boxes[i]) : glm::mat4x3(0)});
    });
}

void Renderer::draw_frustum(const Viewpoint& camera, const Viewpoint& shown, std::uint32_t color) {
    std::array<glm::vec3, 8> corners = {};
    std::ranges::copy(shown.ending_at(model_.extent).corners(), corners.begin());
    glNamedBufferSubData(vertices_, GLintptr(parts_.back().first_vertex * sizeof(glm::vec3)), sizeof corners,
                         corners.data());
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_DEPTH_CLAMP);
    submit(plain_, camera, std::array{0U}, false, [&](std::uint32_t) {
        return std::pair(Call{model_.meshes.size() + frustum_edges}, Instance{color | opaque, glm::mat4x3(1)});
    });
    glDisable(GL_DEPTH_CLAMP);
    glEnable(GL_DEPTH_TEST);
}

void Renderer::draw_sky(const Viewpoint& camera) {
    const glm::dmat3 axes = glm::transpose(glm::dmat3(camera.view()));
    const double spread = camera.orthographic ? 0.5 : camera.half_height;
    const glm::mat3 clip_to_ray(axes[0] * spread * camera.aspect, axes[1] * spread, camera.forward);
    glProgramUniformMatrix3fv(sky_, shaders::clip_to_ray, 1, GL_FALSE, &clip_to_ray[0].x);
    glUseProgram(sky_);
    glBindVertexArray(no_layout_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Renderer::cast_shadows(const Viewpoint& camera) {
    constexpr int size = 4096;
    shadow_map_ = gl::texture(GL_TEXTURE_2D_ARRAY);
    glTextureStorage3D(shadow_map_, 1, GL_DEPTH_COMPONENT32F, size, size, 2);
    glTextureParameteri(shadow_map_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(shadow_map_, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTextureParameteri(shadow_map_, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    const gl::Name framebuffer = gl::framebuffer();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, size, size);
    glClearDepth(0);
    glBindTextureUnit(1, shadow_map_);
    shadowed_ = object_program(shaders::lit_fragment, true);

    for (int cascade = 0; cascade < 2; ++cascade) {
        Viewpoint part = camera.ending_at(model_.extent);
        if (cascade == 0) part.far_distance = std::lerp(part.near_distance, part.far_distance, 0.07);
        const Viewpoint sun = sun_over(part.corners(), model_.extent);
        // The near map serves all that it covers, so it needs every caster there.
        const glm::vec3 light(-towards_sun);
        IndexList casters;
        cull(cascade == 0 ? sun.frustum()
                          : part.frustum().shadow_casters(DirectionalLight{{light.x, light.y, light.z}}),
             model_.bounds(), casters);
        glNamedFramebufferTextureLayer(framebuffer, GL_DEPTH_ATTACHMENT, shadow_map_, 0, cascade);
        glClear(GL_DEPTH_BUFFER_BIT);
        draw_numbers(sun, casters);
        set_matrix(shadowed_, shaders::to_shadow + cascade, sun);
        glProgramUniform1f(shadowed_, shaders::shadow_texel + cascade, static_cast<float>(2 * sun.half_height / size));
    }
}

} // namespace frusta::tools
