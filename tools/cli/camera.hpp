#pragma once

#include "tools/cli/options.hpp"
#include "tools/model/model.hpp"

#include <string>

namespace frusta::tools {

struct ChosenCamera {
    Viewpoint viewpoint;
    std::string source; ///< Such as "camera 0".
};

/// The result has a valid frustum. Otherwise it throws an Error that names the option or the file's camera.
ChosenCamera choose_camera(const Model& model, const CameraOptions& options);

/// The options that give this camera again, if it is in perspective.
std::string as_options(const Viewpoint& viewpoint, const Model& model);

} // namespace frusta::tools
