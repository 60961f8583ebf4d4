#include "tools/cli/commands.hpp"
#include "tools/cli/json_text.hpp"
#include "tools/cli/names.hpp"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

namespace frusta::tools {
namespace {

// In the file's world. Empty where no object has finite bounds.
Extent bounds_of(const Model& model) {
    Extent all;
    for (const Box& box : model.boxes) all.add_if_finite(extent_of(box));
    return {all.min + model.origin, all.max + model.origin};
}

// To about a ten-thousandth of the scene, however far from zero it is.
std::string point_in_words(glm::dvec3 point, double scene_radius) {
    const double scale = std::pow(10, 4 - std::floor(std::log10(scene_radius)));
    point = glm::round(point * scale) / scale + 0.0;
    return fmt::format("{:.12g},{:.12g},{:.12g}", point.x, point.y, point.z);
}

double fov_of(const Viewpoint& camera) { return glm::degrees(2 * std::atan(camera.half_height)); }

std::string camera_in_words(const SceneCamera& camera, const Model& model, double scene_radius) {
    if (!camera.viewpoint) return "no node places it";
    const Viewpoint& view = *camera.viewpoint;
    if (!view.defines_a_view()) return "it defines no view";
    const glm::dvec3 eye = view.eye + model.origin;
    return fmt::format("--eye {} --target {}, {}{}{}", point_in_words(eye, scene_radius),
                       point_in_words(eye + view.forward * scene_radius, scene_radius),
                       view.orthographic ? "orthographic" : fmt::format("{:.3g} degrees", fov_of(view)),
                       camera.moved_by ? fmt::format(", moved by animation {}", *camera.moved_by) : "",
                       camera.in_scene ? "" : ", not in this scene");
}

void print_text(const Subject& subject, std::FILE* out) {
    const Model& model = subject.model;
    const auto line = std::bind_front(print_line, out);
    line("Input", fmt::format("{}, ready in {}", subject.name, duration(subject.load_seconds)));
    for (const std::string& note : model.notes) line("Note", note);
    line("Objects",
         fmt::format("{}, from {}", grouped(model.objects.size()), counted(model.node_names.size(), "node")));
    line("Triangles", grouped(model.all_triangles()));

    const Extent bounds = bounds_of(model);
    const Extent bulk = model.bulk();
    const double radius = bulk.radius();
    const auto range = [radius](const Extent& extent) {
        return fmt::format("{} to {}, around {}", point_in_words(extent.min, radius),
                           point_in_words(extent.max, radius), point_in_words(extent.center(), radius));
    };
    line("Bounds", bounds.empty() ? "none" : range(bounds));
    if (2 * radius < model.extent.radius())
        line("", range({bulk.min + model.origin, bulk.max + model.origin}) + ", without a few objects far away");

    if (model.cameras.empty()) line("Cameras", "none");
    for (std::size_t i = 0; i < model.cameras.size(); ++i)
        line("Camera", numbered(i, model.cameras[i].name) + ": " + camera_in_words(model.cameras[i], model, radius));
    if (model.clips.empty()) line("Animations", "none");
    for (std::size_t i = 0; i < model.own_clips(); ++i) {
        const Clip& clip = model.clips[i];
        line("Animation", fmt::format("{}: {}", numbered(i, clip.name),
                                      clip.fault.empty() ? fmt::format("{:.4g} s", clip.seconds)
                                                         : "it cannot be played: " + clip.fault));
    }
}

JsonText json_of_camera(std::size_t index, const Model& model) {
    const SceneCamera& camera = model.cameras[index];
    JsonText json = JsonText::object({{"camera", index}, {"name", camera.name}, {"in_scene", camera.in_scene}});
    if (camera.moved_by) json.add("animation", *camera.moved_by);
    if (!camera.viewpoint) return json;
    const Viewpoint& view = *camera.viewpoint;
    json.add("eye", view.eye + model.origin).add("target", view.eye + model.origin + view.forward).add("up", view.up);
    json.add("fov", view.orthographic ? JsonText() : fov_of(view)).add("aspect", view.aspect);
    return json.add("near", view.near_distance).add("far", view.far_distance);
}

void print_json(const Subject& subject, std::FILE* out) {
    const Model& model = subject.model;
    JsonText cameras = JsonText::array();
    for (std::size_t i = 0; i < model.cameras.size(); ++i) cameras.add(json_of_camera(i, model));
    JsonText animations = JsonText::array();
    for (std::size_t i = 0; i < model.own_clips(); ++i) {
        const Clip& clip = model.clips[i];
        JsonText entry = JsonText::object({{"animation", i}, {"name", clip.name}});
        animations.add(clip.fault.empty() ? entry.add("seconds", clip.seconds) : entry.add("fault", clip.fault));
    }
    const Extent bounds = bounds_of(model);
    const JsonText json = JsonText::object(
        {{"source", subject.name},
         {"nodes", model.node_names.size()},
         {"objects", model.objects.size()},
         {"triangles", model.all_triangles()},
         {"bounds", bounds.empty() ? JsonText() : JsonText::object({{"min", bounds.min}, {"max", bounds.max}})},
         {"cameras", cameras},
         {"animations", animations},
         {"notes", model.notes}});
    fmt::print(out, "{}\n", json.text());
}

} // namespace

int run_info(Subject& subject, const Options& options, std::FILE* out) {
    (options.json ? print_json : print_text)(subject, out);
    return 0;
}

} // namespace frusta::tools
