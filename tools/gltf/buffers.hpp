// Where a glTF asset's buffers come from: the GLB chunk, the files beside it, and data URIs.
#pragma once

#include "tools/gltf/document.hpp"
#include "tools/gltf/files.hpp"
#include "tools/gltf/limits.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace frusta::tools::gltf {

/// Where buffers in other files may be. A file from a stranger must not get at the rest of the disk.
struct Folders {
    std::filesystem::path base;                 ///< What their names are relative to.
    std::vector<std::filesystem::path> allowed; ///< Canonical. With none, all such buffers are missing.
};

class Buffers {
public:
    Buffers(std::vector<Buffer> buffers, std::optional<Bytes> binary, const Folders& folders, Budget& budget,
            const Progress& progress);

    /// Absent where the buffer's file is missing, remote or not allowed.
    std::optional<Bytes> read(const Range& range);

    /// Why read() last gave nothing.
    const std::string& why_missing() const { return buffers_[last_missing_].why_missing; }

private:
    struct Source {
        std::optional<Bytes> bytes;
        std::string why_missing;
    };

    Source open(std::string uri, const Folders& folders, Budget& budget);

    std::vector<Source> buffers_;
    std::vector<Blob> embedded_;
    std::map<std::filesystem::path, Blob> files_;
    Index last_missing_ = 0;
};

} // namespace frusta::tools::gltf
