#pragma once

#include "tools/gltf/document.hpp"
#include "tools/gltf/json.hpp"

namespace frusta::tools::gltf {

/// Adds the animations, and with `channels` marks the nodes that they change. A broken one becomes a clip with a fault.
void read_animations(const Json& root, bool channels, Document& document);

} // namespace frusta::tools::gltf
