#pragma once

#include <simdjson.h>

#include <string_view>

namespace frusta::tools::gltf {

/// Accepts what a browser does. An Error gives the line and column. `json` must lie in a Blob, for its padding.
simdjson::dom::element parse_json(std::string_view json, simdjson::dom::parser& parser);

} // namespace frusta::tools::gltf
