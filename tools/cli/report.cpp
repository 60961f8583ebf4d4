#include "tools/cli/commands.hpp"
#include "tools/cli/json_text.hpp"
#include "tools/draw/headless.hpp"
#include "tools/draw/renderer.hpp"
#include "tools/model/culler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace frusta::tools {
namespace {

struct Cost {
    std::uint32_t object;
    std::size_t triangles, pixels;

    double triangles_per_pixel() const { return static_cast<double>(triangles) / static_cast<double>(pixels); }
};

struct Ranking {
    const char* key;
    const char* title;
    std::vector<Cost> worst;
};

struct Report {
    int width, height;
    std::size_t kept = 0, kept_triangles = 0, idle = 0, idle_triangles = 0; // the idle ones drew nothing
    std::vector<Ranking> rankings = {};
};

std::vector<std::size_t> pixels_of_objects(const Subject& subject, ObjectList kept, int width, int height) {
    const HeadlessContext context;
    Renderer renderer(subject.model, Renderer::Use::stills);
    const gl::Canvas canvas(width, height);
    canvas.start(0);
    renderer.draw_numbers(subject.camera.viewpoint, kept);
    std::vector<std::size_t> pixels(subject.model.objects.size());
    for (const std::uint32_t number : canvas.pixels()) {
        if (number != 0) ++pixels[number - 1];
    }
    return pixels;
}

template <class Measure>
std::vector<Cost> worst_of(std::vector<Cost> costs, std::size_t count, Measure measure) {
    std::ranges::stable_sort(costs, std::greater(), measure);
    costs.resize(std::min(count, costs.size()));
    return costs;
}

Report measure(const Subject& subject, const Options& options) {
    const Model& model = subject.model;
    const auto height = static_cast<int>(options.height.value_or(Culler::usual_height));
    Culler culler(model, options.occlusion);
    culler.cull(subject.camera.viewpoint, height);
    Report report = {subject.camera.viewpoint.width_for(height), height, culler.kept().size(),
                     model.triangles_in(culler.kept())};
    const std::vector<std::size_t> pixels = pixels_of_objects(subject, culler.kept(), report.width, height);

    std::vector<Cost> all;
    std::vector<Cost> shown;
    std::vector<Cost> idle;
    for (const std::uint32_t object : culler.kept()) {
        all.push_back({object, model.triangles(object), pixels[object]});
        (pixels[object] != 0 ? shown : idle).push_back(all.back());
    }
    report.idle = idle.size();
    for (const Cost& cost : idle) report.idle_triangles += cost.triangles;
    const std::size_t top = options.top.value_or(10);
    report.rankings = {
        {"by_triangles", "Most triangles", worst_of(all, top, &Cost::triangles)},
        {"by_pixels", "Most pixels", worst_of(shown, top, &Cost::pixels)},
        {"by_triangles_per_pixel", "Most triangles for each pixel", worst_of(shown, top, &Cost::triangles_per_pixel)},
        {"drew_nothing", "Kept, and drew nothing", worst_of(idle, top, &Cost::triangles)}};
    return report;
}

void print_text(const Subject& subject, const Report& report, std::FILE* out) {
    const Model& model = subject.model;
    const auto line = std::bind_front(print_line, out);
    line("Input", subject.name);
    for (const std::string& note : subject.notes()) line("Note", note);
    line("View", fmt::format("{}, at {} by {} pixels", subject.view(), report.width, report.height));
    line("Objects", kept_of(report.kept, model.objects.size()));
    line("Triangles", kept_of(report.kept_triangles, model.all_triangles()));
    line("No pixel", fmt::format("{} among those kept, with {}", counted(report.idle, "object"),
                                 counted(report.idle_triangles, "triangle")));
    for (const Ranking& ranking : report.rankings) {
        if (ranking.worst.empty()) continue;
        fmt::print(out, "\n{}\n{:>12}{:>11}{:>11}\n", ranking.title, "Triangles", "Pixels", "Per pixel");
        for (const Cost& cost : ranking.worst) {
            fmt::print(out, "{:>12}{:>11}{:>11}  {}\n", grouped(cost.triangles), grouped(cost.pixels),
                       cost.pixels == 0 ? "" : fmt::format("{:.2f}", cost.triangles_per_pixel()),
                       printable(model.describe(cost.object)));
        }
    }
}

void print_json(const Subject& subject, const Report& report, std::FILE* out) {
    const Model& model = subject.model;
    JsonText json = JsonText::object({{"source", subject.name},
                                      {"width", static_cast<unsigned>(report.width)},
                                      {"height", static_cast<unsigned>(report.height)},
                                      {"objects", model.objects.size()},
                                      {"visible", report.kept},
                                      {"triangles", model.all_triangles()},
                                      {"visible_triangles", report.kept_triangles},
                                      {"objects_without_pixels", report.idle},
                                      {"triangles_without_pixels", report.idle_triangles},
                                      {"notes", subject.notes()}});
    for (const Ranking& ranking : report.rankings) {
        JsonText list = JsonText::array();
        for (const Cost& cost : ranking.worst) {
            list.add(json_of_object(model, cost.object)
                         .add("triangles", cost.triangles)
                         .add("pixels", cost.pixels)
                         .add("triangles_per_pixel", cost.pixels == 0 ? JsonText() : cost.triangles_per_pixel()));
        }
        json.add(ranking.key, list);
    }
    fmt::print(out, "{}\n", json.text());
}

} // namespace

int run_report(Subject& subject, const Options& options, std::FILE* out) {
    const auto stands_in = [](const Mesh& mesh) { return mesh.topology < Topology::triangles && mesh.triangles != 0; };
    if (std::ranges::any_of(subject.model.meshes, stands_in))
        subject.model.notes.emplace_back(
            "objects without their triangles are drawn as outlines, so the pixels are not those of the real scene");
    (options.json ? print_json : print_text)(subject, measure(subject, options), out);
    return 0;
}

} // namespace frusta::tools
