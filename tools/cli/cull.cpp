#include "tools/cli/commands.hpp"
#include "tools/cli/gpu.hpp"
#include "tools/cli/json_text.hpp"
#include "tools/model/culler.hpp"
#include "tools/model/error.hpp"
#include "tools/model/text.hpp"
#include "tools/model/timing.hpp"

#ifdef FRUSTA_DRAWS
#include "tools/draw/headless.hpp"
#include "tools/draw/renderer.hpp"
#endif

#include <frusta/cull.hpp>
#include <frusta/instruction_set.hpp>
#include <frusta/scene.hpp>

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace frusta::tools {
namespace {

// One way of culling the scene. Each becomes a line of the text and a member of the JSON.
struct Method {
    const char* key;
    const char* label;
    std::string runs_on;
    std::size_t visible;
    double seconds;
    std::optional<double> setup_seconds = {};
};

// What comes before any of those, with --occlusion.
struct Drawing {
    std::size_t occluders, hidden;
    Occlusion::Stats stats;
    double seconds, setup_seconds;
};

struct Report {
    IndexList kept;
    std::size_t triangles = 0, kept_triangles = 0;
    std::optional<Drawing> occlusion;
    std::vector<Method> methods;
    std::vector<std::pair<std::uint32_t, Verdict>> culled; // with --culled
};

Method cull_array(const Model& model, ViewRef view, IndexList& kept) {
    const double seconds = steady_seconds([&] { cull(std::array{view}, model.boxes, kept); });
    return {"array", "Array", describe(instruction_set()), kept.size(), seconds};
}

Method cull_scene(const Model& model, ViewRef view) {
    std::vector<std::uint32_t> ids(model.boxes.size());
    std::iota(ids.begin(), ids.end(), 0U);
    std::vector<Handle> handles(ids.size());
    const Stopwatch clock;
    Scene scene;
    scene.add(model.boxes, ids, handles);
    scene.optimize();
    const double setup_seconds = clock.seconds();
    IndexList kept;
    const double seconds = steady_seconds([&] { scene.cull(std::array{view}, kept); });
    return {"scene", "Scene", describe(instruction_set()), kept.size(), seconds, setup_seconds};
}

Method cull_on_gpu(const Model& model, const Viewpoint& camera, GpuCuller::DrawDepths draw_depths) {
    const Stopwatch clock;
    GpuCuller culler(model, std::move(draw_depths));
    GpuCuller::Frame frame = culler.cull(camera, Culler::usual_height, true); // some drivers compile at the first use
    const double setup_seconds = clock.seconds();
    std::vector<double> seconds;
    steady_seconds([&] { seconds.push_back((frame = culler.cull(camera, Culler::usual_height, false)).seconds); });
    return {"gpu", "Vulkan", culler.device(), frame.kept.size(), median(seconds), setup_seconds};
}

Method cull_on_gpu_with_occlusion([[maybe_unused]] const Model& model, [[maybe_unused]] const Viewpoint& camera) {
#ifdef FRUSTA_DRAWS
    const HeadlessContext context;
    Renderer renderer(model, Renderer::Use::stills);
    return cull_on_gpu(model, camera, std::bind_front(&Renderer::opaque_depths, &renderer));
#else
    fail("--gpu --occlusion has to draw the scene, and this build has no OpenGL");
#endif
}

Report measure(const Subject& subject, const Options& options) {
    const Model& model = subject.model;
    const Viewpoint& camera = subject.camera.viewpoint;
    const Stopwatch clock;
    Culler culler(model, options.occlusion);
    culler.cull(camera);
    const double setup_seconds = clock.seconds();
    Report report;
    if (options.occlusion) {
        report.occlusion = {culler.occluder_count(), culler.hidden().size(), culler.occlusion()->stats(),
                            steady_seconds([&] { culler.aim(camera); }), setup_seconds};
    }
    report.methods.push_back(cull_array(model, culler.view(), report.kept));
    report.methods.push_back(cull_scene(model, culler.view()));
    if (options.gpu)
        report.methods.push_back(options.occlusion ? cull_on_gpu_with_occlusion(model, camera)
                                                   : cull_on_gpu(model, camera, {}));
    report.triangles = model.all_triangles();
    report.kept_triangles = model.triangles_in(report.kept);
    for (std::uint32_t i = 0; options.culled && i < model.objects.size(); ++i) {
        if (!std::ranges::binary_search(report.kept, i)) report.culled.emplace_back(i, culler.verdict(i));
    }
    return report;
}

void print_json(const Subject& subject, const Report& report, const Options& options, std::FILE* out) {
    const Model& model = subject.model;
    JsonText json = JsonText::object({{"source", subject.name},
                                      {"objects", model.objects.size()},
                                      {"visible", report.kept.size()},
                                      {"triangles", report.triangles},
                                      {"visible_triangles", report.kept_triangles},
                                      {"instruction_set", describe(instruction_set())},
                                      {"load_seconds", subject.load_seconds}});
    if (const auto& drawing = report.occlusion) {
        json.add("occlusion", JsonText::object({{"hidden", drawing->hidden},
                                                {"occluders", drawing->occluders},
                                                {"drawn", drawing->stats.occluders},
                                                {"seconds", drawing->seconds},
                                                {"setup_seconds", drawing->setup_seconds}}));
    }
    for (const Method& method : report.methods) {
        JsonText entry =
            JsonText::object({{"visible", method.visible}, {"runs_on", method.runs_on}, {"seconds", method.seconds}});
        if (method.setup_seconds) entry.add("setup_seconds", *method.setup_seconds);
        json.add(method.key, entry);
    }
    json.add("notes", subject.notes());
    if (options.list) {
        JsonText kept = JsonText::array();
        for (const std::uint32_t i : report.kept) kept.add(json_of_object(model, i));
        json.add("kept", kept);
    }
    if (options.culled) {
        JsonText culled = JsonText::array();
        for (const auto& [i, verdict] : report.culled)
            culled.add(json_of_object(model, i).add("reason", reason_in_words(verdict)));
        json.add("culled", culled);
    }
    fmt::print(out, "{}\n", json.text());
}

void print_text(const Subject& subject, const Report& report, const Options& options, std::FILE* out) {
    const Model& model = subject.model;
    const auto line = std::bind_front(print_line, out);
    line("Input", fmt::format("{}, ready in {}", subject.name, duration(subject.load_seconds)));
    for (const std::string& note : subject.notes()) line("Note", note);
    line("View", subject.view());
    line("Objects", kept_of(report.kept.size(), model.objects.size()));
    line("Triangles", kept_of(report.kept_triangles, report.triangles));
    if (const auto& drawing = report.occlusion) {
        line("Occlusion", fmt::format("culled {} of the {} objects in the frustum", grouped(drawing->hidden),
                                      grouped(drawing->hidden + report.kept.size())));
        line("Occluders",
             fmt::format("{} of {} drawn in {}, after {} to set up", grouped(drawing->stats.occluders),
                         grouped(drawing->occluders), duration(drawing->seconds), duration(drawing->setup_seconds)));
    }
    for (const Method& method : report.methods) {
        std::string text = fmt::format("{} a cull, on {}", duration(method.seconds), method.runs_on);
        if (method.setup_seconds) text += fmt::format(", after {} to set up", duration(*method.setup_seconds));
        if (method.visible != report.kept.size()) text += fmt::format("; it keeps {}", grouped(method.visible));
        line(method.label, text);
    }
    if (options.list) {
        for (const std::uint32_t i : report.kept) line("Kept", model.describe(i));
    }
    for (const auto& [i, verdict] : report.culled) line("Culled", model.describe(i) + ": " + reason_in_words(verdict));
}

} // namespace

int run_cull(Subject& subject, const Options& options, std::FILE* out) {
    (options.json ? print_json : print_text)(subject, measure(subject, options), options, out);
    return 0;
}

} // namespace frusta::tools
