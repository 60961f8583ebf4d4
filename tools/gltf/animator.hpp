#pragma once

#include "tools/gltf/poser.hpp"
#include "tools/gltf/track.hpp"

#include <map>
#include <vector>

namespace frusta::tools::gltf {

/// Plays a document's animations on the model that was made of it.
class Animator {
public:
    /// What a clip needs to know of an object that it may change.
    struct Mover {
        Index object, node;
        glm::dmat4x3 instance;
    };

    /// Takes the nodes while they are still local. `order` has parents first.
    Animator(const Document& document, std::span<const Index> order);

    /// Reads the keyframes, and gives the model's clips their lengths and faults.
    void read_tracks(const Document& document, Storage& storage, Budget& budget, Model& model);

    /// `cameras` has the node of each of the model's.
    void take(Document document, Poser poser, std::vector<Mover> movers, std::vector<OptionalIndex> cameras,
              Model& model);

    void operator()(Model& model, std::size_t clip, double seconds);

private:
    void pose_nodes(std::size_t clip, double seconds);
    void find_moving_cameras(Model& model) const;

    Document document_;
    Poser poser_;
    std::vector<std::pair<Index, glm::dmat4x3>> locals_; // of the nodes that may move, parents first
    std::map<Index, std::vector<double>> weights_;       // at rest, of the nodes that may morph
    std::vector<std::vector<Track>> clips_;              // each in the order of its nodes
    std::vector<Mover> movers_;
    std::vector<OptionalIndex> cameras_;
};

} // namespace frusta::tools::gltf
