#include "tools/gltf/files.hpp"

#include <modp_b64.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <strings.h>
#include <sys/mman.h>

namespace frusta::tools::gltf {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read as they lie");

std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

std::uint32_t word_at(Bytes bytes, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

Container open_glb(Bytes file) {
    if (file.size() < 12) fail("the file is cut short, inside the GLB header");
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

void percent_decode(std::string& text) {
    text.resize(static_cast<std::size_t>(uriUnescapeInPlaceA(text.data()) - text.data()));
}

bool matches_any_case(std::string_view text, std::string_view word) {
    return text.size() == word.size() && strncasecmp(text.data(), word.data(), word.size()) == 0;
}

// Returns the blob and how much of it is data.
std::pair<Blob, std::size_t> decode_data_uri(std::string uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string::npos) fail("its data URI has no comma");
    const bool base64 = comma >= 7 && matches_any_case(uri.substr(comma - 7, 7), ";base64");
    uri.erase(0, comma + 1);
    percent_decode(uri);
    if (base64) uri.append((4 - uri.size() % 4) % 4, '=');
    Blob blob(uri.size());
    auto* const out = reinterpret_cast<char*>(blob.data());
    const std::size_t size = base64 ? modp_b64_decode(out, uri.data(), uri.size()) : uri.copy(out, uri.size());
    if (size > uri.size()) fail("its data URI is not valid base64");
    return {std::move(blob), size};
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
    if (text.starts_with("version https://git-lfs")) fail("this is a Git LFS pointer, not the file that it stands for");
    Container container = text.starts_with("glTF") ? open_glb(file) : Container{text, {}};
    if (container.json.starts_with("\xEF\xBB\xBF")) container.json.remove_prefix(3);
    return container;
}

Buffers::Buffers(const Document& document, std::optional<Bytes> binary, const std::optional<fs::path>& folder,
                 Budget& budget, const Progress& progress) {
    for (const Buffer& buffer : document.buffers) {
        const std::size_t index = buffers_.size();
        progress("Reading buffers", index, document.buffers.size());
        within([&] { return fmt::format("buffers[{}]", index); },
               [&] {
                   Source source = buffer.fallback ? Source{}
                                   : buffer.uri    ? open(*buffer.uri, folder, budget)
                                                   : Source{index == 0 ? binary : std::nullopt, {}};
                   if (source.bytes && source.bytes->size() < buffer.length) {
                       const std::string uri = buffer.uri.value_or("the GLB binary chunk");
                       fail("{:.80} is cut short: it has {} of its {} bytes",
                            uri.starts_with("data:") ? "its data URI" : uri, source.bytes->size(), buffer.length);
                   }
                   buffers_.push_back(std::move(source));
               });
    }
}

Buffers::Source Buffers::open(std::string uri, const std::optional<fs::path>& folder, Budget& budget) {
    // The specification recommends these repairs, for URIs that were wrapped or typed on Windows.
    std::erase_if(uri, [](unsigned char c) { return c < ' '; });
    uri.erase(0, uri.find_first_not_of(' ')).erase(uri.find_last_not_of(' ') + 1);
    if (matches_any_case(std::string_view(uri).substr(0, 5), "data:")) {
        auto [blob, size] = decode_data_uri(std::move(uri));
        return {embedded_.emplace_back(std::move(blob)).bytes().first(size), {}};
    }
    std::ranges::replace(uri, '\\', '/');
    if (uri.find("://") != std::string::npos || uri.starts_with("//")) {
        return {{}, fmt::format("'{:.200}' is a URL, and frusta fetches none", uri)};
    }
    percent_decode(uri);
    if (uri.find('\0') != std::string::npos) fail("its uri holds a zero byte");

    std::error_code error;
    const fs::path path = folder ? fs::canonical(*folder / uri, error) : fs::path();
    if (error && error != std::errc::no_such_file_or_directory) fail("'{:.200}': {}", uri, error.message());
    if (path.empty()) return {{}, fmt::format("'{:.200}' is missing", uri)};
    auto file = files_.find(path);
    if (file == files_.end()) {
        file = files_.emplace(path, within([&] { return fmt::format("'{}'", uri); }, [&] { return Blob(path); })).first;
        budget.earn(file->second.bytes().size());
    }
    return {file->second.bytes(), {}};
}

std::optional<Bytes> Buffers::read(const Range& range) {
    const Source& source = buffers_[range.buffer];
    if (source.bytes) return source.bytes->subspan(range.offset, range.length);
    if (source.why_missing.empty()) fail("buffer {} has no data: neither a uri nor a GLB binary chunk", range.buffer);
    last_missing_ = range.buffer;
    return {};
}

} // namespace frusta::tools::gltf
