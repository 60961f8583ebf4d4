#pragma once

#include "tools/gltf/json.hpp"
#include "tools/model/model.hpp"

namespace frusta::tools::gltf {

/// `index` chooses a colour for a material that has none of its own.
Material read_material(const Json& json, std::size_t index);
Material default_material();

} // namespace frusta::tools::gltf
