#include "tools/draw/overlay.hpp"

#include "tools/model/error.hpp"

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <array>
#include <filesystem>

namespace frusta::tools {

Overlay::Overlay(float font_pixels) : context_(ImGui::CreateContext(), ImGui::DestroyContext) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    ImGui::GetStyle().ScaleAllSizes(font_pixels / usual_font_pixels);
    static constexpr std::array<ImWchar, 5> latin_greek_cyrillic = {0x20, 0x52f, 0x1e00, 0x206f, 0};
    // An installed tool may run where the font is not, and ImGui then uses its own.
    if (std::filesystem::exists(FRUSTA_FONT)) {
        io.Fonts->AddFontFromFileTTF(FRUSTA_FONT, font_pixels, nullptr, latin_greek_cyrillic.data());
    }
    if (!ImGui_ImplOpenGL3_Init("#version 450 core")) fail("Dear ImGui cannot load OpenGL (Debian: libgl1)");
}

Overlay::~Overlay() { ImGui_ImplOpenGL3_Shutdown(); }

void Overlay::begin() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void Overlay::end() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

} // namespace frusta::tools
