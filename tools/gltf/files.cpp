#include "tools/gltf/files.hpp"

#include "tools/gltf/limits.hpp"
#include "tools/gltf/other_formats.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>

namespace frusta::tools::gltf {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read as they lie");

std::uint32_t word_at(Bytes bytes, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

Container open_glb(Bytes file) {
    if (file.size() < 12) fail("the file is cut short, inside the GLB header");
    if (word_at(file, 4) == 1) refuse_version_1();
    if (word_at(file, 4) != 2) fail("this is GLB version {}, and frusta reads 2", word_at(file, 4));
    const std::size_t length = word_at(file, 8);
    if (length > file.size()) fail("the file is cut short: it has {} of its {} bytes", file.size(), length);

    Container container;
    std::size_t offset = 12;
    for (int chunk = 0; chunk == 0 || offset + 8 <= length; ++chunk) {
        if (offset + 8 > length || word_at(file, offset) > length - offset - 8) {
            fail("the file is cut short: GLB chunk {} runs past its end", chunk);
        }
        const std::string_view type = as_text(file.subspan(offset + 4, 4));
        const Bytes contents = file.subspan(offset + 8, word_at(file, offset));
        if (chunk == 0 && type != "JSON") fail("the first GLB chunk is not JSON");
        if (chunk == 0) container.json = as_text(contents);
        if (!container.binary && type == std::string_view("BIN\0", 4)) container.binary = contents;
        offset += 8 + contents.size();
    }
    // Some exporters pad the JSON with zeros instead of spaces.
    container.json = container.json.substr(0, container.json.find_last_not_of('\0') + 1);
    return container;
}

} // namespace

Blob::Blob(std::size_t size) : data_(new unsigned char[size + json_padding]), size_(size) {
    std::fill_n(data_.get() + size, json_padding, 0);
}

Blob::Blob(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) fail("{}", error.message());
    if (!fs::is_regular_file(status)) fail("this is {}", fs::is_directory(status) ? "a folder" : "not a regular file");
    size_ = fs::file_size(path);
    if (size_ > max_file_bytes) fail("the file is larger than the limit, {} GiB", max_file_bytes >> 30);

    // The file goes over the start of a longer run of zeros, which leaves the padding.
    const std::size_t length = size_ + json_padding;
    void* const zeros = mmap(nullptr, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (zeros == MAP_FAILED) throw std::bad_alloc();
    data_ = {static_cast<unsigned char*>(zeros), [length](void* start) { munmap(start, length); }};
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file ||
        (size_ != 0 && mmap(zeros, size_, PROT_READ, MAP_PRIVATE | MAP_FIXED, fileno(file.get()), 0) == MAP_FAILED)) {
        fail("the file cannot be read: {}", std::strerror(errno));
    }
}

Container open_container(Bytes file) {
    const std::string_view text = as_text(file);
    if (text.empty()) fail("the file is empty");
    if (is_lfs_pointer(file)) fail("this is a Git LFS pointer, not the file that it stands for");
    Container container = text.starts_with("glTF") ? open_glb(file) : Container{text, {}};
    if (container.json.starts_with("\xEF\xBB\xBF")) container.json.remove_prefix(3);
    return container;
}

} // namespace frusta::tools::gltf
