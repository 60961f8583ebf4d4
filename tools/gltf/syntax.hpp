#pragma once

#include <string>
#include <string_view>

namespace frusta::tools::gltf {

/// Such as ", at line 3, column 14". Empty if the text is JSON. simdjson tells what is wrong, but not where.
std::string place_of_syntax_error(std::string_view json);

} // namespace frusta::tools::gltf
