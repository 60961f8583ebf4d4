// Reads the geometry of a glTF 2.0 file. It opens no image and fetches no URL. A broken file throws an Error.
#pragma once

#include "tools/gltf/files.hpp"
#include "tools/gltf/limits.hpp"
#include "tools/gltf/placement.hpp"
#include "tools/model/model.hpp"
#include "tools/model/progress.hpp"

#include <filesystem>
#include <optional>

namespace frusta::tools::gltf {

struct ReadOptions {
    std::optional<std::filesystem::path> folder = {}; ///< Where external buffers are. Without it, they are missing.
    Progress progress = no_progress;
    std::uint64_t spare_bytes = Budget::default_spare_bytes;
    std::size_t spare_reads = Placement::default_spare_reads;
};

Model read(const Blob& file, const ReadOptions& options = {});

/// Errors start with the path.
Model read_file(const std::filesystem::path& path, const Progress& progress = no_progress);

} // namespace frusta::tools::gltf
