#include "tools/cli/commands.hpp"
#include "tools/cli/gpu.hpp"
#include "tools/cli/progress_line.hpp"
#include "tools/draw/headless.hpp"
#include "tools/draw/renderer.hpp"
#include "tools/model/culler.hpp"
#include "tools/model/text.hpp"
#include "worlds/random.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace frusta::tools {
namespace {

// Stands in or near the scene and looks past a random object, so that the planes cut through geometry.
Viewpoint tour_camera(const Model& model, const Extent& bulk, worlds::Random& random) {
    const auto offset = [&](double reach) {
        return reach * glm::dvec3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    };
    Extent sight = bulk;
    if (!model.boxes.empty()) sight = extent_of(model.boxes[random.below(model.boxes.size())]);
    if (!sight.finite()) sight = bulk;
    const double reach = bulk.radius() * std::pow(10, random.uniform(-2, 0.3)) + sight.radius();

    Viewpoint camera;
    camera.eye = sight.center() + offset(reach);
    camera.forward = glm::normalize(sight.center() + offset(reach / 2) - camera.eye);
    camera.up = glm::normalize(camera.up + offset(0.5));
    camera.half_height = random.uniform(0.15, 1.2);
    camera.aspect = random.uniform(0.75, 2.2);
    camera.near_distance = reach * std::pow(10, random.uniform(-4, -0.5));
    camera.far_distance = random.below(4) == 0 ? endless : reach * random.uniform(0.5, 5);
    return camera;
}

struct Comparison {
    std::size_t kept = 0, covered_pixels = 0, changed_pixels = 0;
    std::map<std::uint32_t, std::size_t> lost; // pixels, by object
};

// What both the frame of a cut and the next one keep, so that a loss in either shows.
std::vector<std::uint32_t> kept_in_two_frames(GpuCuller& culler, const Viewpoint& camera, int height) {
    const std::vector<std::uint32_t> at_cut = culler.cull(camera, height, true).kept;
    std::vector<std::uint32_t> kept;
    std::ranges::set_intersection(at_cut, culler.cull(camera, height, false).kept, std::back_inserter(kept));
    return kept;
}

// Pixels hold object numbers, which is stricter than colours: no two objects look alike.
Comparison compare(Renderer& renderer, ObjectList kept, const Viewpoint& camera, int height) {
    const gl::Canvas canvas(camera.width_for(height), height);
    const auto draw = [&](ObjectList objects) {
        canvas.start(0);
        renderer.draw_numbers(camera, objects);
        return canvas.pixels();
    };
    const std::vector<std::uint32_t> without_culling = draw(renderer.all_objects());
    const std::vector<std::uint32_t> with_culling = draw(kept);

    Comparison result;
    result.kept = kept.size();
    for (std::size_t i = 0; i < without_culling.size(); ++i) {
        const std::uint32_t right = without_culling[i];
        if (right != 0) ++result.covered_pixels;
        if (with_culling[i] == right) continue;
        ++result.changed_pixels;
        if (right != 0) ++result.lost[right - 1];
    }
    return result;
}

std::string time_as_options(const Subject& subject) {
    return subject.clip && subject.time ? fmt::format(" --animation {} --time {}", *subject.clip, *subject.time) : "";
}

std::string outcome_of(const Comparison& total) {
    if (total.covered_pixels == 0 && total.changed_pixels == 0)
        return "Nothing to compare (try another camera, or --tour): no pixel was drawn";
    return fmt::format("{} of the {} pixels drawn",
                       total.changed_pixels == 0 ? "Passed: culling changed none"
                                                 : "Failed: culling changed " + grouped(total.changed_pixels),
                       grouped(total.covered_pixels));
}

} // namespace

int run_verify(Subject& subject, const Options& options, std::FILE* out) {
    const Model& model = subject.model;
    const HeadlessContext context;
    Renderer renderer(model, Renderer::Use::stills);
    Culler culler(model, options.occlusion && !options.gpu);
    std::optional<GpuCuller> gpu;
    if (options.gpu)
        gpu.emplace(model,
                    options.occlusion ? std::bind_front(&Renderer::opaque_depths, &renderer) : GpuCuller::DrawDepths());
    const auto height = static_cast<int>(options.height.value_or(Culler::usual_height));
    const auto check = [&](const Viewpoint& camera) {
        if (gpu) return compare(renderer, kept_in_two_frames(*gpu, camera, height), camera, height);
        culler.cull(camera, height);
        return compare(renderer, culler.kept(), camera, height);
    };
    print_notes(subject.notes(), out);

    const bool plays = options.runs_through_clip();
    const std::vector<double> times = plays ? subject.frame_times(options) : std::vector<double>(1);
    const std::size_t views = times.size() + options.tour.value_or(0);
    const Extent bulk = model.bulk();
    worlds::Random random(options.seed.value_or(1));
    Comparison total;
    std::string losses;
    {
        ProgressLine progress;
        for (std::size_t i = 0; i < views; ++i) {
            progress("Comparing views", i, views);
            const bool touring = i >= times.size();
            if (touring) subject.camera.index.reset();
            if (plays) subject.pose(touring ? random.uniform(0, times.back()) : times[i], options.camera);
            const Viewpoint camera = touring ? tour_camera(model, bulk, random) : subject.camera.viewpoint;
            const Comparison one = check(camera);
            total.kept += one.kept;
            total.covered_pixels += one.covered_pixels;
            total.changed_pixels += one.changed_pixels;
            if (one.changed_pixels == 0) continue;
            losses += touring ? fmt::format("View {} of the tour: {}{}\n", i + 1 - times.size(),
                                            as_options(camera, model), time_as_options(subject))
                              : fmt::format("View: {}\n", printable(subject.view()));
            for (const auto& [object, pixels] : one.lost) {
                losses += fmt::format("  Lost {}: {} pixels\n", printable(model.describe(object)), grouped(pixels));
            }
        }
    }
    fmt::print(out, "{}{}, in {}. Objects: {}\n", losses, outcome_of(total), counted(views, "view"),
               kept_of(total.kept, views * model.objects.size()));
    return total.changed_pixels == 0 ? 0 : 1;
}

} // namespace frusta::tools
