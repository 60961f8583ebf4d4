#pragma once

#include <memory>

struct ImGuiContext;

namespace frusta::tools {

/// Dear ImGui on the current OpenGL context, for the text of pictures and of the viewer.
class Overlay {
public:
    static constexpr float usual_font_pixels = 16;

    /// Everything else grows with the font.
    explicit Overlay(float font_pixels);
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    ~Overlay();

    void begin();

    /// Draws on the bound framebuffer.
    void end();

private:
    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
};

} // namespace frusta::tools
