#pragma once

#include "tools/gltf/animator.hpp"
#include "tools/gltf/reader.hpp"

namespace frusta::tools::gltf {

/// What an Animator needs to change the objects.
struct MadeObjects {
    Poser poser;
    std::vector<Animator::Mover> movers;
};

/// Gives the model an object for each primitive of each instance of each node that is drawn. The nodes must be global.
MadeObjects make_objects(const Document& document, Storage& storage, Budget& budget, const ReadOptions& options,
                         Model& model);

} // namespace frusta::tools::gltf
