// Cameras and animations go by their names or their numbers.
#pragma once

#include "tools/model/model.hpp"

#include <string>

namespace frusta::tools {

/// Such as: 2 'Hall'
std::string numbered(std::size_t number, const std::string& name);

/// Each throws an Error that lists what there is.
std::size_t find_camera(const Model& model, const std::string& name);
std::size_t find_clip(const Model& model, const std::string& name);

} // namespace frusta::tools
