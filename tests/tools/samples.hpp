// Small glTF files, one for each feature and each fault. They are the tests' fixtures and the fuzzer's seeds.
#pragma once

#include <frusta/shapes.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace frusta::tools::samples {

struct Good {
    std::string name, file;
    std::vector<Box> boxes; ///< In the file's world. An infinite one is always kept.
    std::size_t triangles;
    std::string note = {}; ///< Part of the note that the reader must leave.
};

struct Broken {
    std::string name, file;
    std::string cause; ///< Part of the error.
};

std::vector<Good> good();
std::vector<Broken> broken();

template <class T>
std::string bytes(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Gathers binary data. Accessor 0 is a triangle, (0,0,0) (1,0,0) (0,1,0), and accessor 1 its indices.
class Asset {
public:
    Asset();

    /// Each adds the next entry. `members` is JSON to go inside it.
    Asset& view(const std::string& data, std::string_view members = "");
    Asset& accessor(std::string_view members);
    Asset& accessor(const std::string& data, std::string_view type, int component, std::size_t count,
                    std::string_view members = "");

    /// A view that is kept as a meshopt stream, with a fallback buffer that has no data.
    Asset& compressed_view(const std::string& stream, std::size_t count, std::size_t stride, std::string_view members);

    const std::string& binary() const { return binary_; }

    /// One scene with node 0 as its root. Without a `uri`, the buffer is left to a GLB chunk.
    std::string json(std::string_view members, std::string_view uri) const;
    std::string embedded(std::string_view members) const;
    std::string glb(std::string_view members) const;

private:
    std::string binary_;
    std::vector<std::string> views_, accessors_;
    std::size_t fallback_length_ = 0;
};

/// The members for one mesh of one primitive, and for the nodes.
std::string mesh_and_nodes(std::string_view primitive = R"("attributes":{"POSITION":0},"indices":1)",
                           std::string_view nodes = R"({"mesh":0})");

/// The same, with the triangle as the mesh.
std::string triangle_nodes(std::string_view nodes);

} // namespace frusta::tools::samples
