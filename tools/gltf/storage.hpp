#pragma once

#include "tools/gltf/buffers.hpp"
#include "tools/gltf/values.hpp"

#include <map>
#include <optional>
#include <set>

namespace frusta::tools::gltf {

/// Buffer views and accessors as data: decompressed and made dense on first use. Both are absent where a buffer is.
class Storage {
public:
    Storage(const Document& document, Buffers& buffers, Budget& budget)
        : document_(document), buffers_(buffers), budget_(budget) {}

    std::optional<Bytes> view(Index index);
    std::optional<Values> accessor(Index index);

    const std::string& why_missing() const { return buffers_.why_missing(); }

private:
    std::optional<Values> make_dense(Index index, const Sparse& sparse, Values base);

    const Document& document_;
    Buffers& buffers_;
    Budget& budget_;
    std::map<Index, Blob> decompressed_views_, dense_accessors_;
    std::set<const unsigned char*> unpacked_streams_; // naming one again earns nothing
};

} // namespace frusta::tools::gltf
