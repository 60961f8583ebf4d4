#pragma once

#include "tools/cli/options.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace frusta::tools {

struct CameraPose {
    std::size_t line = 0;
    std::string name;
    CameraOptions camera;
    std::optional<double> time = {};
};

struct PoseTable {
    std::vector<CameraPose> poses;
    std::vector<std::string> ignored_columns;
};

/// Reads a table with a view in each row. What a row leaves out is as in `lens`. Errors name the line.
PoseTable read_poses(std::string_view text, const CameraOptions& lens);

} // namespace frusta::tools
