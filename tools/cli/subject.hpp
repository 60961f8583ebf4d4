#pragma once

#include "tools/cli/camera.hpp"

#include <string>
#include <vector>

namespace frusta::tools {

/// The scene, the animation and the camera that the command line names.
struct Subject {
    /// Poses the model, if the options ask for that.
    Subject(std::string scene_name, Model scene, const Options& options);

    /// Goes to a time in the clip, if there is one. A camera of the scene's goes along.
    void pose(double seconds, const CameraOptions& lens);

    /// Those of the clip's frames, from its start to its end.
    std::vector<double> frame_times(const Options& options) const;

    /// The time, as words to go after a camera. Empty at rest.
    std::string when() const;
    std::string view() const { return camera.source + when(); }

    /// The model's, and one for animations that are not played.
    std::vector<std::string> notes() const;

    std::string name;
    Model model;
    ChosenCamera camera;
    std::optional<std::size_t> clip;
    std::optional<double> time;
    double load_seconds = 0;
};

/// The clip that moves this camera of the model's, or else the first.
inline std::size_t default_clip(const Model& model, std::optional<std::size_t> camera) {
    return camera ? model.cameras[*camera].moved_by.value_or(0) : 0;
}

Subject load_subject(const Options& options);

} // namespace frusta::tools
