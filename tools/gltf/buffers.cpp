#include "tools/gltf/buffers.hpp"

#include "tools/model/text.hpp"

#include <openssl/evp.h>
#include <uriparser/Uri.h>

#include <algorithm>

namespace frusta::tools::gltf {
namespace {

namespace fs = std::filesystem;

void percent_decode(std::string& text, std::size_t from = 0) {
    const std::size_t first = std::min(text.find('%', from), text.size()); // a data URI is long, and seldom has one
    text.resize(static_cast<std::size_t>(uriUnescapeInPlaceA(&text[first]) - text.data()));
}

bool is_beneath(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// Returns the blob and how much of it is data.
std::pair<Blob, std::size_t> decode_data_uri(std::string uri) {
    const std::size_t start = uri.find(',') + 1;
    if (start == 0) fail("its data URI has no comma");
    const bool base64 = lower_case(std::string_view(uri).substr(0, start)).ends_with(";base64,");
    percent_decode(uri, start);
    if (base64) uri.erase(uri.find_last_not_of('=') + 1);
    const std::size_t length = uri.size() - start;
    Blob blob(length + 3);
    if (!base64) return {blob, uri.copy(reinterpret_cast<char*>(blob.data()), length, start)};
    uri.append((4 - length % 4) % 4, '=');
    const auto* const digits = reinterpret_cast<const unsigned char*>(uri.data()) + start;
    if (EVP_DecodeBlock(blob.data(), digits, static_cast<int>(uri.size() - start)) !=
        static_cast<int>((length + 3) / 4 * 3))
        fail("its data URI is not valid base64");
    return {blob, length * 3 / 4};
}

} // namespace

Buffers::Buffers(std::vector<Buffer> buffers, std::optional<Bytes> binary, const Folders& folders, Budget& budget,
                 const Progress& progress) {
    for (Buffer& buffer : buffers) {
        const std::size_t index = buffers_.size();
        progress("Reading buffers", index, buffers.size());
        within([&] { return fmt::format("buffers[{}]", index); },
               [&] {
                   const std::string name = !buffer.uri                        ? "the GLB binary chunk"
                                            : buffer.uri->starts_with("data:") ? "its data URI"
                                                                               : fmt::format("{:.80}", *buffer.uri);
                   Source source = buffer.fallback ? Source{}
                                   : buffer.uri    ? open(std::move(*buffer.uri), folders, budget)
                                                   : Source{index == 0 ? binary : std::nullopt, {}};
                   if (source.bytes && source.bytes->size() < buffer.length) {
                       fail("{} is cut short: it has {} of its {} bytes", name, source.bytes->size(), buffer.length);
                   }
                   buffers_.push_back(std::move(source));
               });
    }
}

Buffers::Source Buffers::open(std::string uri, const Folders& folders, Budget& budget) {
    // The specification recommends these repairs, for URIs that were wrapped or typed on Windows.
    std::erase_if(uri, [](unsigned char c) { return c < ' '; });
    uri.erase(0, uri.find_first_not_of(' ')).erase(uri.find_last_not_of(' ') + 1);
    if (lower_case(uri.substr(0, 5)) == "data:") {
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
    const fs::path path = folders.allowed.empty() ? fs::path() : fs::weakly_canonical(folders.base / uri, error);
    if (error) fail("'{:.200}': {}", uri, error.message());
    if (!path.empty() &&
        std::ranges::none_of(folders.allowed, [&](const fs::path& folder) { return is_beneath(path, folder); })) {
        return {{},
                fmt::format(
                    "'{:.200}' is outside the file's folder and the working directory (--allow-folder lets it be read)",
                    uri)};
    }
    if (!fs::exists(path, error)) return {{}, fmt::format("'{:.200}' is missing", uri)};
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
