// The models that need no file. Each has one camera, which keeps about a tenth of it.
#pragma once

#include "tools/model/model.hpp"

#include <cstddef>

namespace frusta::tools {

inline constexpr std::size_t max_spheres = 2'560'000;

Model city_model(std::size_t objects);

/// A ball of spheres around the camera. More spheres make it larger, and leave the others where they are.
Model sphere_field(std::size_t spheres);

} // namespace frusta::tools
