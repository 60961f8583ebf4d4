#include "tools/cli/commands.hpp"
#include "tools/cli/json_text.hpp"
#include "tools/cli/poses.hpp"
#include "tools/cli/progress_line.hpp"
#include "tools/cli/table.hpp"
#include "tools/model/culler.hpp"
#include "tools/model/error.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace frusta::tools {
namespace {

struct Row {
    std::string view;
    std::size_t objects, triangles;
    bool over_budget;
};

// Culls from one view after another.
class Walk {
public:
    Walk(Subject& subject, const Options& options)
        : subject_(subject), options_(options), culler_(subject.model, options.occlusion) {}

    std::vector<Row> rows() && {
        if (const auto& file = options_.poses) {
            within([&] { return *file; }, [&] { through_poses(read_poses(read_text_file(*file), options_.camera)); });
        } else if (options_.camera.name || options_.camera.eye) {
            const auto index = subject_.camera.index;
            const bool moves = index && subject_.model.cameras[*index].moved_by && !options_.time;
            from_camera(options_.camera, options_.runs_through_clip() || moves, 1);
        } else {
            through_cameras();
        }
        return std::move(rows_);
    }

private:
    void add(std::string view, const Viewpoint& camera, std::size_t total) {
        progress_("Culling views", rows_.size(), total);
        culler_.cull(camera);
        const std::size_t objects = culler_.kept().size();
        const std::size_t triangles = subject_.model.triangles_in(culler_.kept());
        rows_.push_back({std::move(view), objects, triangles,
                         objects > options_.max_objects.value_or(SIZE_MAX) ||
                             triangles > options_.max_triangles.value_or(SIZE_MAX)});
    }

    void through_poses(const PoseTable& table) {
        const std::vector<CameraPose>& poses = table.poses;
        if (!table.ignored_columns.empty())
            subject_.model.notes.push_back(
                fmt::format("these columns are ignored: {}", fmt::join(table.ignored_columns, ", ")));
        subject_.camera.index.reset();
        const bool timed = std::ranges::any_of(poses, [](const CameraPose& pose) { return pose.time.has_value(); });
        for (const CameraPose& pose : poses) {
            if (timed) subject_.pose(pose.time.value_or(options_.time.value_or(0)), pose.camera);
            const std::string line = fmt::format("line {}", pose.line);
            const ChosenCamera camera = within([&]() -> const std::string& { return line; },
                                               [&] { return choose_camera(subject_.model, pose.camera); });
            add((pose.name.empty() ? line : fmt::format("{} '{}'", line, pose.name)) + subject_.when(),
                camera.viewpoint, poses.size());
        }
    }

    // One of so many cameras.
    void from_camera(const CameraOptions& lens, bool plays, std::size_t cameras) {
        const std::vector<double> times = plays ? subject_.frame_times(options_) : std::vector<double>(1);
        for (const double time : times) {
            if (plays) subject_.pose(time, lens);
            add(subject_.view(), subject_.camera.viewpoint, std::max(cameras * times.size(), rows_.size() + 1));
        }
    }

    void through_cameras() {
        const Model& model = subject_.model;
        const bool plays = options_.runs_through_clip();
        const auto count = static_cast<std::size_t>(std::ranges::count(model.cameras, true, &SceneCamera::in_scene));
        if (count == 0 && plays) return from_camera(options_.camera, plays, 1);
        if (count == 0) fail("{}: the scene has no cameras; give --poses, or --eye and --target", subject_.name);
        for (std::size_t i = 0; i < model.cameras.size(); ++i) {
            if (!model.cameras[i].in_scene) continue;
            CameraOptions lens = options_.camera;
            if (model.cameras[i].viewpoint.value_or(Viewpoint()).orthographic) lens.fov.reset();
            // Each is seen as it would be with --camera.
            if (subject_.clip && !options_.animation) subject_.clip = default_clip(model, i);
            subject_.camera.index.reset();
            if (subject_.time) subject_.pose(options_.time.value_or(0), lens);
            subject_.camera = scene_camera(model, i, lens);
            from_camera(lens, plays, count);
        }
    }

    Subject& subject_;
    const Options& options_;
    Culler culler_;
    ProgressLine progress_;
    std::vector<Row> rows_;
};

const Row& worst(const std::vector<Row>& rows, std::size_t Row::*count) {
    return *std::ranges::max_element(rows, {}, count);
}

std::size_t over_budget(const std::vector<Row>& rows) { return std::ranges::count(rows, true, &Row::over_budget); }

void print_text(const Subject& subject, const std::vector<Row>& rows, const Options& options, std::FILE* out) {
    print_notes(subject.notes(), out);
    fmt::print(out, "{:>12}{:>16}  View\n", "Objects kept", "Triangles kept");
    for (const Row& row : rows) {
        fmt::print(out, "{:>12}{:>16}  {}{}\n", grouped(row.objects), grouped(row.triangles), printable(row.view),
                   row.over_budget ? ": over budget" : "");
    }
    fmt::print(out, "\n");
    for (const auto& [noun, count] : {std::pair("objects", &Row::objects), std::pair("triangles", &Row::triangles)}) {
        const Row& row = worst(rows, count);
        fmt::print(out, "Worst by {}: {}, with {}\n", noun, printable(row.view), grouped(row.*count));
    }
    if (!options.max_objects && !options.max_triangles) return;
    fmt::print(out, "{}: {} of {} over budget\n", over_budget(rows) == 0 ? "Passed" : "Failed",
               grouped(over_budget(rows)), counted(rows.size(), "view"));
}

JsonText json_of_row(const Row& row) {
    return JsonText::object({{"view", row.view},
                             {"visible", row.objects},
                             {"visible_triangles", row.triangles},
                             {"over_budget", row.over_budget}});
}

void print_json(const Subject& subject, const std::vector<Row>& rows, std::FILE* out) {
    JsonText views = JsonText::array();
    for (const Row& row : rows) views.add(json_of_row(row));
    const JsonText json = JsonText::object({{"source", subject.name},
                                            {"objects", subject.model.objects.size()},
                                            {"triangles", subject.model.all_triangles()},
                                            {"notes", subject.notes()},
                                            {"over_budget", over_budget(rows)},
                                            {"worst_by_objects", json_of_row(worst(rows, &Row::objects))},
                                            {"worst_by_triangles", json_of_row(worst(rows, &Row::triangles))},
                                            {"views", views}});
    fmt::print(out, "{}\n", json.text());
}

} // namespace

int run_path(Subject& subject, const Options& options, std::FILE* out) {
    const std::vector<Row> rows = Walk(subject, options).rows();
    options.json ? print_json(subject, rows, out) : print_text(subject, rows, options, out);
    return over_budget(rows) == 0 ? 0 : 1;
}

} // namespace frusta::tools
