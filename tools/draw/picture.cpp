#include "tools/draw/picture.hpp"

#include "tools/draw/depth_view.hpp"
#include "tools/draw/overlay.hpp"
#include "tools/draw/survey.hpp"
#include "tools/model/text.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>

namespace frusta::tools {
namespace {

// Where there are this few objects, the overhead picture outlines them, or upright flat ones would not show.
constexpr std::size_t most_outlined = 2000;

int at_least_one(double pixels) { return std::max(1, static_cast<int>(std::lround(pixels))); }

ImU32 to_imgui(std::uint32_t color) { return IM_COL32(color >> 16, color >> 8 & 0xff, color & 0xff, 0xff); }

template <class Draw>
void draw_panel(const gl::Canvas& page, glm::ivec2 corner, glm::ivec2 size, const Draw& draw) {
    const gl::Canvas samples(size.x, size.y, true);
    samples.start(colors::backdrop);
    draw();
    samples.copy_to(page.name(), corner.x, corner.y);
}

void write_caption(const gl::Canvas& page, int view_width, int bar_height, const Model& model, const Survey& survey) {
    const float font = static_cast<float>(bar_height) * 0.46F;
    Overlay overlay(font);
    ImGui::GetIO().DisplaySize = {static_cast<float>(page.width()), static_cast<float>(page.height())};
    overlay.begin();
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    ImVec2 at = {font, static_cast<float>(page.height()) - (static_cast<float>(bar_height) + font) / 2};
    const auto text = [&](const std::string& words) {
        list.AddText(at, to_imgui(0xe8ecf2), words.c_str());
        at.x += ImGui::CalcTextSize(words.c_str()).x + font;
    };
    const auto key = [&](std::uint32_t color, const std::string& words) {
        list.AddRectFilled({at.x, at.y + font * 0.15F}, {at.x + font * 0.7F, at.y + font * 0.85F}, to_imgui(color));
        at.x += font * 1.1F;
        text(words);
    };
    const std::size_t total = model.objects.size();
    const std::size_t kept = survey.kept.size();
    const std::size_t hidden = survey.hidden.size();
    std::vector<std::pair<std::uint32_t, std::string>> keys = {{colors::kept, grouped(kept) + " kept"}};
    if (hidden != 0) keys.emplace_back(colors::hidden, grouped(hidden) + " culled by occlusion");
    keys.emplace_back(colors::culled, grouped(total - kept - hidden) + (hidden != 0 ? " by the frustum" : " culled"));
    float width_of_keys = 0;
    for (const auto& [color, words] : keys) width_of_keys += ImGui::CalcTextSize(words.c_str()).x + 2.1F * font;

    text(fmt::format("{} of {} objects kept", grouped(kept), grouped(total)));
    at.x = std::max(at.x,
                    std::min(static_cast<float>(view_width) + font, static_cast<float>(page.width()) - width_of_keys));
    for (const auto& [color, words] : keys) key(color, words);
    glBindFramebuffer(GL_FRAMEBUFFER, page.name());
    overlay.end();
}

} // namespace

Picture draw_picture(const Model& model, const Viewpoint& camera, const Culler& culler, int height, bool depths) {
    const int bar = height / 13;
    const int side = height - bar;
    const int view_width = at_least_one(side * std::clamp(camera.aspect, 1.0, 2.5));
    const gl::Canvas page(view_width + side, height);
    page.start(colors::backdrop);
    Renderer renderer(model, Renderer::Use::stills);

    const glm::ivec2 view = {at_least_one(std::min<double>(view_width, side * camera.aspect)),
                             at_least_one(std::min<double>(side, view_width / camera.aspect))};
    const glm::ivec2 corner = glm::ivec2(0, bar) + (glm::ivec2(view_width, side) - view) / 2;
    if (depths && culler.occlusion() != nullptr) {
        draw_depths(*culler.occlusion(), page, corner, view);
    } else {
        renderer.cast_shadows(camera);
        draw_panel(page, corner, view, [&] {
            renderer.draw(camera, culler.kept());
            renderer.draw_sky(camera);
        });
        renderer.remove_shadows();
    }

    const Viewpoint observer = overhead_of(model, camera, 1);
    const Survey survey(model, observer, culler.kept(), culler.hidden());
    draw_panel(page, {view_width, bar}, {side, side},
               [&] { draw_survey(renderer, observer, camera, survey, model.objects.size() <= most_outlined); });
    write_caption(page, view_width, bar, model, survey);

    Picture picture = {page.width(), page.height(), {}};
    const std::vector<std::uint32_t> pixels = page.pixels();
    for (int y = height - 1; y >= 0; --y) {
        for (const std::uint32_t pixel : std::span(pixels).subspan(std::size_t(y) * page.width(), page.width())) {
            for (const int shift : {16, 8, 0}) picture.rgb.push_back(static_cast<std::uint8_t>(pixel >> shift));
        }
    }
    return picture;
}

} // namespace frusta::tools
