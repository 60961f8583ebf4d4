#include "tools/viewer/panel.hpp"

#include "tools/model/text.hpp"

#include <fmt/format.h>
#include <imgui.h>

namespace frusta::tools {
namespace {

std::string verdict_on(std::uint32_t object, const Culler& culler, const ViewerState& state) {
    const Verdict verdict = culler.verdict(object);
    if (verdict.reason == Verdict::Reason::kept)
        return state.occlusion ? "kept: its bound is in the frustum, and may show past the occluders"
                               : "kept: its bound reaches into the frustum";
    return fmt::format("{}: {}", state.culling ? "culled" : "would be culled", reason_in_words(verdict));
}

std::string playback_in_words(const Model& model, std::size_t clip, const Playback& playback) {
    return fmt::format("{} '{}' {} at {:.2f} s", clip, model.clips[clip].name, playback.playing ? "playing" : "paused",
                       playback.seconds);
}

void text(const std::string& words) { ImGui::TextUnformatted(printable(words).c_str()); }

void row(const char* label, const std::string& value) {
    ImGui::TextDisabled("%s", label);
    ImGui::SameLine(ImGui::GetFontSize() * 7);
    text(value);
}

} // namespace

std::string camera_as_options(const Model& model, const ViewerState& state) {
    std::string options = state.scene_camera
                              ? fmt::format("--camera {} --aspect {:.4g}", *state.scene_camera, state.camera.aspect)
                          : state.camera.orthographic ? ""
                                                      : as_options(state.camera, model, Digits::enough);
    if (const auto clip = state.playback.clip)
        options += fmt::format(" --animation {} --time {:.3f}", *clip, state.playback.seconds);
    return options;
}

std::string show_panel(const std::string& name, const Culler& culler, const ViewerState& state,
                       const FrameStats& stats) {
    const Model& model = culler.model();
    std::string keys;
    const auto toggle = [&](const char* label, char key, bool on) {
        if (ImGui::Checkbox(label, &on)) keys += key;
    };
    ImGui::SetNextWindowPos({10, 10});
    ImGui::Begin("frusta", nullptr, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
    ImGui::PushTextWrapPos(ImGui::GetFontSize() * 20);
    text(name);
    for (const std::string& note : model.notes) text(note);
    ImGui::Separator();
    row("Objects", fmt::format("{} of {} kept", grouped(stats.kept), grouped(model.objects.size())));
    row("Triangles", fmt::format("{} of {} kept", grouped(stats.kept_triangles), grouped(stats.triangles)));
    row("Draw calls", grouped(stats.draw_calls));
    row("Culling time", state.culling ? duration(stats.cull_seconds) : "off");
    row("Frame time", duration(stats.frame_seconds));
    if (const auto clip = state.playback.clip) row("Animation", playback_in_words(model, *clip, state.playback));
    if (const auto camera = state.scene_camera)
        row("Camera", fmt::format("{} '{}'", *camera, model.cameras[*camera].name));
    text(camera_as_options(model, state));
    ImGui::Separator();
    toggle("C  Culling", 'c', state.culling);
    toggle("H  Occlusion", 'h', state.occlusion);
    toggle("Z  Depth buffer", 'z', state.depths);
    toggle("F  Freeze the frustum", 'f', state.frozen.has_value());
    toggle("O  Overhead", 'o', state.overhead);
    toggle("B  Bounds", 'b', state.bounds);
    ImGui::Separator();
    row("W A S D Q E", "Fly; the wheel sets the speed");
    row("Drag, arrows", "Turn");
    row("Click", "Ask why it is kept or culled");
    row("P", "Copy and print the camera");
    if (!model.cameras.empty()) row("N", "The file's next camera");
    if (state.playback.clip) row("T, Y", "Play or pause, next animation");
    row("+  -", "More or fewer spheres");
    row("Space", "The scene or the spheres");
    row("R, Esc", "Reset the camera, quit");
    if (state.picked) {
        ImGui::Separator();
        text(model.describe(*state.picked));
        text(verdict_on(*state.picked, culler, state));
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
    return keys;
}

std::string window_title(const std::string& name, const Culler& culler, const ViewerState& state,
                         const FrameStats& stats) {
    const Model& model = culler.model();
    std::string title = fmt::format("frusta: {}: {} of {} kept, culling {}", name, stats.kept, model.objects.size(),
                                    state.culling ? "on" : "off");
    if (state.occlusion) title += ", occlusion";
    if (state.depths) title += ", depths";
    if (state.frozen) title += ", frozen";
    if (state.overhead) title += ", overhead";
    if (state.bounds) title += ", bounds";
    if (state.playback.clip)
        title += fmt::format(", animation {} {}", *state.playback.clip, state.playback.playing ? "playing" : "paused");
    if (state.picked)
        title += fmt::format("; {} {}", model.describe(*state.picked), verdict_on(*state.picked, culler, state));
    return printable(title);
}

} // namespace frusta::tools
