#include "tools/cli/subject.hpp"

#include "tools/cli/names.hpp"
#include "tools/cli/progress_line.hpp"
#include "tools/gltf/reader.hpp"
#include "tools/model/generated.hpp"
#include "tools/model/text.hpp"

#include <cmath>

namespace frusta::tools {
namespace {

bool asks_for_a_clip(const Options& options) {
    return options.time || options.animation || options.play || options.fps;
}

bool reads_clips(const Options& options) {
    using enum Options::Command;
    return asks_for_a_clip(options) || options.command == info || options.command == view ||
           (options.command == path && (options.camera.name || options.poses));
}

std::optional<std::size_t> choose_clip(const Model& model, const Options& options) {
    std::optional<std::size_t> clip;
    if (options.animation) {
        clip = find_clip(model, *options.animation);
    } else if (model.animate) {
        const auto camera = options.poses ? std::nullopt : camera_index(model, options.camera);
        clip = default_clip(model, camera);
    }
    // One that is broken is an error only where it was asked for.
    return clip && !model.clips[*clip].fault.empty() && !asks_for_a_clip(options) ? std::nullopt : clip;
}

Model read_scene(const std::string& path, const Options& options) {
    if (path.empty()) fail("SCENE is an empty name");
    ProgressLine progress;
    gltf::ReadOptions reading = {.animations = reads_clips(options), .progress = std::ref(progress)};
    for (const std::string& folder : options.allowed_folders) {
        std::error_code error;
        if (!std::filesystem::is_directory(folder, error)) fail("--allow-folder: '{}' is not a folder", folder);
        reading.folders.allowed.push_back(std::filesystem::canonical(folder));
    }
    return gltf::read_file(path, reading);
}

} // namespace

Subject::Subject(std::string scene_name, Model scene, const Options& options)
    : name(std::move(scene_name)), model(std::move(scene)), clip(choose_clip(model, options)) {
    if (clip && asks_for_a_clip(options)) {
        pose(options.time.value_or(0), options.camera);
        model.measure();
    } else if (asks_for_a_clip(options)) {
        model.notes.emplace_back("the scene has no animations, so it is the same at any time");
    }
    if (options.command != Options::Command::info) camera = choose_camera(model, options.camera);
}

void Subject::pose(double seconds, const CameraOptions& lens) {
    if (!clip) return;
    if (const Clip& own = model.clips[*clip]; !own.fault.empty())
        fail("animation {} cannot be played: {}", numbered(*clip, own.name), own.fault);
    time = seconds;
    model.animate(model, *clip, seconds);
    if (const auto index = camera.index)
        camera = within([&] { return fmt::format("at {:g} s", seconds); },
                        [&] { return scene_camera(model, *index, lens); });
}

std::vector<double> Subject::frame_times(const Options& options) const {
    constexpr double most = 1'000'000;
    const double fps = options.fps.value_or(24);
    const double length = clip ? model.clips[*clip].seconds : 0;
    if (length * fps > most) fail("the animation has more frames than the limit, {}; give a lower --fps", most);
    // A length that was rounded up gains no frame.
    std::vector<double> times(static_cast<std::size_t>(std::ceil(length * fps * (1 - 1e-6))) + 1, length);
    for (std::size_t frame = 0; frame + 1 < times.size(); ++frame) times[frame] = static_cast<double>(frame) / fps;
    return times;
}

std::string Subject::when() const {
    if (!clip || !time) return {};
    return fmt::format(", at {:g} s in animation {}", *time, numbered(*clip, model.clips[*clip].name));
}

std::vector<std::string> Subject::notes() const {
    std::vector<std::string> all = model.notes;
    if (!time && !model.clips.empty()) {
        all.push_back(fmt::format("the file has {}, and this is the scene at rest; --time poses it",
                                  counted(model.own_clips(), "animation")));
    } else if (clip && model.clips.size() > 1 && !model.clips[*clip].is_all) {
        all.push_back(
            fmt::format("the file has {} animations, and only one plays at a time; --animation all plays them together",
                        model.own_clips()));
    }
    return all;
}

Subject load_subject(const Options& options) {
    const Stopwatch clock;
    const bool interactive = options.command == Options::Command::view;
    Model model = options.scene ? read_scene(*options.scene, options)
                                : city_model(options.city_objects.value_or(interactive ? 100'000 : 1'000'000));
    const double seconds = clock.seconds();
    const std::string name = options.scene.value_or("generated city");
    Subject subject =
        within([&]() -> const std::string& { return name; }, [&] { return Subject(name, std::move(model), options); });
    subject.load_seconds = seconds;
    return subject;
}

} // namespace frusta::tools
