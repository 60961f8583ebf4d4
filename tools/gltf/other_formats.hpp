// Names the formats that are mistaken for glTF 2.0, each with a command that converts it.
#pragma once

#include "tools/gltf/files.hpp"

#include <filesystem>

namespace frusta::tools::gltf {

/// Throws an Error if the contents are not glTF, and they or the name belong to another format.
void refuse_other_formats(Bytes file, const std::filesystem::path& path);

[[noreturn]] void refuse_version_1();

} // namespace frusta::tools::gltf
