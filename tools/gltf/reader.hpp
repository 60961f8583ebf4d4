// Reads the geometry of a glTF 2.0 file. It opens no image and fetches no URL. A broken file throws an Error.
#pragma once

#include "tools/gltf/buffers.hpp"
#include "tools/gltf/limits.hpp"
#include "tools/gltf/placement.hpp"
#include "tools/model/model.hpp"
#include "tools/model/progress.hpp"

#include <filesystem>

namespace frusta::tools::gltf {

struct ReadOptions {
    Folders folders = {};    ///< read_file() adds the file's own and the working directory.
    bool animations = false; ///< Whether to read their keyframes, and set Model::animate.
    Progress progress = no_progress;
    std::uint64_t spare_bytes = Budget::default_spare_bytes;
    std::size_t spare_reads = Placement::default_spare_reads;
};

Model read(const Blob& file, const ReadOptions& options = {});

/// Errors start with the path.
Model read_file(const std::filesystem::path& path, ReadOptions options = {});

} // namespace frusta::tools::gltf
