#pragma once

#include "tools/gltf/files.hpp"
#include "tools/gltf/limits.hpp"
#include "tools/gltf/storage.hpp"

#include <map>
#include <vector>

namespace frusta::tools::gltf {

/// A primitive under KHR_draco_mesh_compression, as a triangle list.
struct DracoMesh {
    Values indices;
    std::map<Index, Values> attributes; ///< By accessor.
    std::vector<Blob> memory;
};

/// Looks at the headers of all the scene's Draco data, so that too much of it is refused before any is unpacked.
void allow_for_draco(const Document& document, Storage& storage, Budget& budget);

DracoMesh decode_draco(Bytes bytes, const Geometry& geometry, const Document& document, Budget& budget);

} // namespace frusta::tools::gltf
