#pragma once

#include "tools/cli/options.hpp"
#include "tools/model/model.hpp"

#include <string>

namespace frusta::tools {

struct ChosenCamera {
    Viewpoint viewpoint;
    std::string source;                    ///< Such as "camera 0".
    std::optional<std::size_t> index = {}; ///< If it is one of the model's.
};

/// Which of the model's cameras the options come to, if one.
std::optional<std::size_t> camera_index(const Model& model, const CameraOptions& options);

/// The result has a valid frustum. Otherwise it throws an Error that names the option or the file's camera.
ChosenCamera choose_camera(const Model& model, const CameraOptions& options);

/// The same for one of the model's, with the options' lens.
ChosenCamera scene_camera(const Model& model, std::size_t index, const CameraOptions& options);

} // namespace frusta::tools
