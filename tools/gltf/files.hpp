// A file's bytes, and the JSON and binary chunk inside them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace frusta::tools::gltf {

using Bytes = std::span<const unsigned char>;

inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline bool is_lfs_pointer(Bytes file) { return as_text(file).starts_with("version https://git-lfs"); }

/// The JSON parser reads this far past the end of the text, so that memory must be there.
inline constexpr std::size_t json_padding = 64;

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

} // namespace frusta::tools::gltf
