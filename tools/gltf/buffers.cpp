#include "tools/gltf/buffers.hpp"

#include <modp_b64.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <strings.h>

namespace frusta::tools::gltf {
namespace {

namespace fs = std::filesystem;

void percent_decode(std::string& text) {
    const std::size_t first = std::min(text.find('%'), text.size()); // a data URI is long, and seldom has one
    text.resize(static_cast<std::size_t>(uriUnescapeInPlaceA(&text[first]) - text.data()));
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

Buffers::Buffers(std::vector<Buffer> buffers, std::optional<Bytes> binary, const std::optional<fs::path>& folder,
                 Budget& budget, const Progress& progress) {
    for (Buffer& buffer : buffers) {
        const std::size_t index = buffers_.size();
        progress("Reading buffers", index, buffers.size());
        within([&] { return fmt::format("buffers[{}]", index); },
               [&] {
                   const std::string name = !buffer.uri                        ? "the GLB binary chunk"
                                            : buffer.uri->starts_with("data:") ? "its data URI"
                                                                               : fmt::format("{:.80}", *buffer.uri);
                   Source source = buffer.fallback ? Source{}
                                   : buffer.uri    ? open(std::move(*buffer.uri), folder, budget)
                                                   : Source{index == 0 ? binary : std::nullopt, {}};
                   if (source.bytes && source.bytes->size() < buffer.length) {
                       fail("{} is cut short: it has {} of its {} bytes", name, source.bytes->size(), buffer.length);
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
