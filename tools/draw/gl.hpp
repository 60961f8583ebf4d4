// Owners of OpenGL 4.5 objects. A context must be current for as long as they live.
#pragma once

#include <epoxy/gl.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace frusta::tools::gl {

class Name {
public:
    Name() = default;
    Name(GLuint name, void (*destroy)(GLuint)) : name_(name), destroy_(destroy) {}
    Name(Name&& other) noexcept { *this = std::move(other); }
    Name& operator=(Name&& other) noexcept {
        std::swap(name_, other.name_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Name() {
        if (name_ != 0) destroy_(name_);
    }

    operator GLuint() const { return name_; }

private:
    GLuint name_ = 0;
    void (*destroy_)(GLuint) = nullptr;
};

Name buffer();
Name vertex_array();
Name framebuffer();
Name texture(GLenum target);
Name program(const char* vertex_source, const char* fragment_source, const char* geometry_source = nullptr);

/// Makes contexts from now on use Mesa's software driver, which has OpenGL 4.5 on any machine.
void choose_software_driver();

/// Throws an Error if any call since the last check has failed.
void check();

/// Somewhere to draw: 8-bit RGBA, and depth in float.
class Canvas {
public:
    Canvas(int width, int height, bool antialiased = false);

    int width() const { return width_; }
    int height() const { return height_; }
    GLuint name() const { return framebuffer_; }

    /// Makes this the place to draw, filled with 0xRRGGBB and an alpha of 0.
    void start(std::uint32_t color) const;

    /// Copies it all into a framebuffer, with its lower left corner at x, y.
    void copy_to(GLuint framebuffer, int x = 0, int y = 0) const;

    /// Row by row from the bottom, each 0xAARRGGBB. Not for an antialiased canvas.
    std::vector<std::uint32_t> pixels() const;
    std::vector<float> depths() const;

private:
    int width_, height_;
    Name color_, depth_, framebuffer_;
};

} // namespace frusta::tools::gl
