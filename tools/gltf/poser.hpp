#pragma once

#include "tools/gltf/storage.hpp"

#include <map>
#include <vector>

namespace frusta::tools::gltf {

/// Works out poses from a document's nodes, which must be global.
class Poser {
public:
    /// Reads a skin's inverse bind matrices. False where their buffer is missing.
    bool read_skin(const Document& document, Index skin, Storage& storage, Budget& budget);

    /// Sets all of the pose but its extent. A skinned one lies in the world, so its node's transform does not apply.
    void pose(const Document& document, const Node& node, const Mesh& mesh, Pose& pose) const;

private:
    std::map<Index, std::vector<glm::dmat4x3>> inverse_binds_;
};

} // namespace frusta::tools::gltf
