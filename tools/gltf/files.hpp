// Where a glTF asset's bytes come from: the file itself, the files beside it, and data URIs.
#pragma once

#include "tools/gltf/document.hpp"
#include "tools/gltf/limits.hpp"

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frusta::tools::gltf {

using Bytes = std::span<const unsigned char>;

/// Owned bytes, with `json_padding` zeros after them.
class Blob {
public:
    /// The bytes are not cleared.
    explicit Blob(std::size_t size);

    /// Maps a file for reading only, so that what is never read, such as its images, costs nothing.
    explicit Blob(const std::filesystem::path& path);

    unsigned char* data() { return data_.get(); }
    Bytes bytes() const { return {data_.get(), size_}; }

private:
    std::shared_ptr<unsigned char[]> data_;
    std::size_t size_ = 0;
};

struct Container {
    std::string_view json;
    std::optional<Bytes> binary;
};

/// Tells GLB from plain JSON by the contents, not the name.
Container open_container(Bytes file);

class Buffers {
public:
    /// Without a folder, every external buffer is missing.
    Buffers(const Document& document, std::optional<Bytes> binary, const std::optional<std::filesystem::path>& folder,
            Budget& budget, const Progress& progress);

    /// Absent where the buffer's file is missing or remote.
    std::optional<Bytes> read(const Range& range);

    /// Why read() last gave nothing.
    const std::string& why_missing() const { return buffers_[last_missing_].why_missing; }

private:
    struct Source {
        std::optional<Bytes> bytes;
        std::string why_missing;
    };

    Source open(std::string uri, const std::optional<std::filesystem::path>& folder, Budget& budget);

    std::vector<Source> buffers_;
    std::vector<Blob> embedded_;
    std::map<std::filesystem::path, Blob> files_;
    Index last_missing_ = 0;
};

} // namespace frusta::tools::gltf
