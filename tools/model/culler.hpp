#pragma once

#include "tools/model/model.hpp"

#include <frusta/cull.hpp>
#include <frusta/occlusion.hpp>

#include <deque>
#include <vector>

namespace frusta::tools {

/// Culls a model, which must outlive it. With occlusion, the model's opaque triangles are the occluders,
/// except those that a clip deforms.
class Culler {
public:
    /// The height in pixels that is assumed where nothing is drawn.
    static constexpr int usual_height = 540;

    Culler(const Model& model, bool with_occlusion);
    Culler(const Culler&) = delete;
    Culler& operator=(const Culler&) = delete;

    const Model& model() const { return model_; }

    /// Takes the camera, and draws the occluders.
    void aim(const Viewpoint& camera, int height = usual_height);
    /// For that camera.
    const Frustum& frustum() const { return view_.frustum; }
    const Rules& rules() const { return view_.rules; }
    ViewRef view() const { return {&view_.frustum, occlusion() != nullptr ? &view_.rules : nullptr}; }
    const Occlusion* occlusion() const { return view_.rules.occlusion; }

    /// Does that, and fills kept().
    void cull(const Viewpoint& camera, int height = usual_height);
    const IndexList& kept() const { return kept_; }
    /// The objects that are in the frustum and not kept.
    std::vector<std::uint32_t> hidden() const;

    /// Why an object is kept or culled from that camera.
    Verdict verdict(std::uint32_t object) const;

    std::size_t occluder_count() const { return occluders_.size(); }

private:
    void add_occluders();

    const Model& model_;
    bool has_points_or_lines_;
    std::deque<OccluderMesh> meshes_;
    Occluders occluders_;
    std::vector<std::pair<Handle, std::uint32_t>> moving_; // with their objects
    Occlusion occlusion_;
    View view_;
    IndexList kept_;
};

/// Such as: its bound is 2.5 outside the left plane
std::string reason_in_words(const Verdict& verdict);

} // namespace frusta::tools
