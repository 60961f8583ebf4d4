#include "tools/gltf/animator.hpp"

#include "tools/gltf/cameras.hpp"
#include "tools/gltf/hierarchy.hpp"
#include "tools/gltf/placement.hpp"

#include <utility>

namespace frusta::tools::gltf {

Animator::Animator(const Document& document, std::span<const Index> order) {
    for (const Index index : order) {
        const Node& node = document.nodes[index];
        if (node.moves) locals_.emplace_back(index, node.transform);
        if (node.morphs) weights_[index] = node.weights;
    }
}

void Animator::read_tracks(const Document& document, Storage& storage, Budget& budget, Model& model) {
    std::map<Index, Track::Numbers> known;
    for (std::size_t i = 0; i < document.animations.size(); ++i) {
        Clip& clip = model.clips[i];
        std::vector<Track>& tracks = clips_.emplace_back();
        try {
            for (const Channel& channel : document.animations[i].channels)
                clip.seconds =
                    std::max(clip.seconds, tracks.emplace_back(channel, document, storage, budget, known).seconds());
            std::ranges::stable_sort(tracks, {}, &Track::node);
        } catch (const Error& error) {
            clip.fault = error.what();
            tracks.clear();
        }
    }
    if (clips_.size() < 2) return;
    std::vector<Track> all;
    for (const std::vector<Track>& tracks : clips_) all.insert(all.end(), tracks.begin(), tracks.end());
    std::ranges::stable_sort(all, {}, &Track::node);
    clips_.push_back(std::move(all));
    model.clips.push_back({"all", std::ranges::max(model.clips, {}, &Clip::seconds).seconds, {}, true});
}

void Animator::take(Document document, Poser poser, std::vector<Mover> movers, std::vector<OptionalIndex> cameras,
                    Model& model) {
    document_ = std::move(document);
    poser_ = std::move(poser);
    movers_ = std::move(movers);
    cameras_ = std::move(cameras);
    for (const Mover& mover : movers_) model.moving.push_back(mover.object);
    find_moving_cameras(model);
}

void Animator::find_moving_cameras(Model& model) const {
    std::map<Index, std::size_t> first_clips;
    for (std::size_t clip = 0; clip < document_.animations.size(); ++clip) {
        for (const Channel& channel : document_.animations[clip].channels) {
            if (channel.path < Channel::Path::weights) first_clips.emplace(channel.node, clip);
        }
    }
    for (const auto& [index, local] : locals_) {
        const OptionalIndex parent = document_.nodes[index].parent;
        const auto above = parent ? first_clips.find(*parent) : first_clips.end();
        if (above == first_clips.end()) continue;
        std::size_t& own = first_clips.emplace(index, above->second).first->second;
        own = std::min(own, above->second);
    }
    for (std::size_t i = 0; i < cameras_.size(); ++i) {
        const auto found = first_clips.find(cameras_[i].value_or(UINT32_MAX));
        if (found != first_clips.end()) model.cameras[i].moved_by = found->second;
    }
}

void Animator::pose_nodes(std::size_t clip, double seconds) {
    std::vector<Node>& nodes = document_.nodes;
    for (const auto& [index, local] : locals_) nodes[index].transform = local;
    for (const auto& [index, weights] : weights_) nodes[index].weights = weights;
    const std::vector<Track>& tracks = clips_[clip];
    for (std::size_t i = 0; i < tracks.size();) {
        const Index node = tracks[i].node();
        std::optional<Trs> trs;
        for (; i < tracks.size() && tracks[i].node() == node; ++i) tracks[i].apply(seconds, trs, nodes[node].weights);
        if (trs) nodes[node].transform = trs->matrix();
    }
    for (const auto& [index, local] : locals_) make_global(document_, index);
}

void Animator::operator()(Model& model, std::size_t clip, double seconds) {
    pose_nodes(clip, seconds);
    std::uint32_t last_pose = no_pose; // the instances of a primitive share one
    for (const Mover& mover : movers_) {
        const Object& object = model.objects[mover.object];
        const Node& node = document_.nodes[mover.node];
        Mesh& mesh = model.meshes[object.mesh];
        if (object.pose != no_pose && std::exchange(last_pose, object.pose) != object.pose) {
            Pose& pose = model.poses[object.pose];
            poser_.pose(document_, node, mesh, pose);
            pose.extent = deformed_extent(mesh, pose);
        }
        move_object(model, mover.object,
                    mesh.is_skinned() ? mover.instance : node.transform * glm::dmat4(mover.instance));
    }
    for (std::size_t i = 0; i < cameras_.size(); ++i) {
        if (const OptionalIndex node = cameras_[i])
            model.cameras[i].viewpoint = viewpoint_at(document_, *node, model.origin);
    }
}

} // namespace frusta::tools::gltf
