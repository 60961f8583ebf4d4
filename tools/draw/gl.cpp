#include "tools/draw/gl.hpp"

#include "tools/model/error.hpp"

#include <array>
#include <cstdlib>

namespace frusta::tools::gl {
namespace {

Name renderbuffer(GLenum format, int width, int height, bool antialiased) {
    GLuint name = 0;
    glCreateRenderbuffers(1, &name);
    glNamedRenderbufferStorageMultisample(name, antialiased ? 4 : 0, format, width, height);
    return {name, [](GLuint n) { glDeleteRenderbuffers(1, &n); }};
}

} // namespace

Name buffer() {
    GLuint name = 0;
    glCreateBuffers(1, &name);
    return {name, [](GLuint n) { glDeleteBuffers(1, &n); }};
}

Name vertex_array() {
    GLuint name = 0;
    glCreateVertexArrays(1, &name);
    return {name, [](GLuint n) { glDeleteVertexArrays(1, &n); }};
}

Name framebuffer() {
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    return {name, [](GLuint n) { glDeleteFramebuffers(1, &n); }};
}

Name texture(GLenum target) {
    GLuint name = 0;
    glCreateTextures(target, 1, &name);
    return {name, [](GLuint n) { glDeleteTextures(1, &n); }};
}

Name program(const char* vertex_source, const char* fragment_source, const char* geometry_source) {
    Name result(glCreateProgram(), [](GLuint n) { glDeleteProgram(n); });
    for (const auto& [stage, source] :
         {std::pair(GL_VERTEX_SHADER, vertex_source), std::pair(GL_FRAGMENT_SHADER, fragment_source),
          std::pair(GL_GEOMETRY_SHADER, geometry_source)}) {
        if (source == nullptr) continue;
        const Name shader(glCreateShader(stage), [](GLuint n) { glDeleteShader(n); });
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(result, shader);
    }
    glLinkProgram(result);
    GLint linked = GL_FALSE;
    glGetProgramiv(result, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 1024> log = {};
        glGetProgramInfoLog(result, log.size(), nullptr, log.data());
        fail("the OpenGL driver refused a shader: {}", log.data());
    }
    return result;
}

void choose_software_driver() {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", 1);
}

void check() {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) fail("the OpenGL driver has too little memory for this scene");
    if (error != GL_NO_ERROR) fail("the OpenGL driver reported error {:#x}", error);
}

Canvas::Canvas(int width, int height, bool antialiased)
    : width_(width), height_(height), color_(renderbuffer(GL_RGBA8, width, height, antialiased)),
      depth_(renderbuffer(GL_DEPTH_COMPONENT32F, width, height, antialiased)), framebuffer_(framebuffer()) {
    glNamedFramebufferRenderbuffer(framebuffer_, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color_);
    glNamedFramebufferRenderbuffer(framebuffer_, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_);
    if (glCheckNamedFramebufferStatus(framebuffer_, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        fail("the OpenGL driver cannot draw {} by {} pixels", width, height);
    }
}

void Canvas::start(std::uint32_t color) const {
    const auto channel = [&](int shift) { return static_cast<float>(color >> shift & 0xff) / 255; };
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, width_, height_);
    glClearColor(channel(16), channel(8), channel(0), 0);
    glClearDepth(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Canvas::copy_to(GLuint framebuffer, int x, int y) const {
    glBlitNamedFramebuffer(framebuffer_, framebuffer, 0, 0, width_, height_, x, y, x + width_, y + height_,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

std::vector<std::uint32_t> Canvas::pixels() const {
    std::vector<std::uint32_t> result(static_cast<std::size_t>(width_) * height_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glReadPixels(0, 0, width_, height_, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, result.data());
    check();
    return result;
}

std::vector<float> Canvas::depths() const {
    std::vector<float> result(static_cast<std::size_t>(width_) * height_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glReadPixels(0, 0, width_, height_, GL_DEPTH_COMPONENT, GL_FLOAT, result.data());
    check();
    return result;
}

} // namespace frusta::tools::gl
