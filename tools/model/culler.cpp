#include "tools/model/culler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace frusta::tools {
namespace {

std::vector<std::uint32_t> triangles_of(const Mesh& mesh) {
    std::vector<std::uint32_t> indices;
    append_as_list(mesh.topology, mesh.indices, indices);
    return indices;
}

} // namespace

Culler::Culler(const Model& model, bool with_occlusion)
    : model_(model), has_points_or_lines_(model.has_points_or_lines()) {
    if (!with_occlusion) return;
    view_.rules.occlusion = &occlusion_;
    add_occluders();
}

void Culler::add_occluders() {
    std::size_t posed_vertices_left = std::size_t{1} << 22; // each posed copy needs a mesh of its own
    std::vector<std::array<const OccluderMesh*, 2>> prepared(model_.meshes.size()); // one-sided and two-sided
    std::vector<glm::vec3> posed;
    for (std::uint32_t i = 0; i < model_.objects.size(); ++i) {
        const Object& object = model_.objects[i];
        const Mesh& mesh = model_.meshes[object.mesh];
        if (mesh.topology < Topology::triangles || mesh.splats || !object.material.is_opaque()) continue;
        const bool moves = std::ranges::binary_search(model_.moving, i);
        const OccluderMesh*& occluder = prepared[object.mesh][object.material.double_sided ? 1 : 0];
        if (mesh.deforms()) {
            if (moves || mesh.positions.size() > posed_vertices_left) continue;
            posed_vertices_left -= mesh.positions.size();
            deform(mesh, model_.poses[object.pose], posed);
        }
        if (occluder == nullptr || mesh.deforms()) {
            const std::vector<glm::vec3>& positions = mesh.deforms() ? posed : mesh.positions;
            occluder = &meshes_.emplace_back(Strided<Vec3>(positions.data(), positions.size()), triangles_of(mesh),
                                             object.material.double_sided ? Faces::both : Faces::front);
        }
        const Handle handle = occluders_.add(*occluder, glm::mat4(model_.transforms[i]));
        if (moves) moving_.emplace_back(handle, i);
    }
}

void Culler::aim(const Viewpoint& camera, int height) {
    view_.frustum = camera.frustum();
    if (occlusion() == nullptr) return;
    // They are drawn up to two pixels past their bounds.
    const auto rows = static_cast<float>(height);
    if (has_points_or_lines_)
        view_.frustum =
            view_.frustum.widened_by_pixels(2, rows * static_cast<float>(std::min(camera.aspect, 1.0)), rows);
    for (const auto& [handle, object] : moving_) occluders_.move(handle, glm::mat4(model_.transforms[object]));
    occlusion_.draw(view_.frustum, occluders_);
}

void Culler::cull(const Viewpoint& camera, int height) {
    aim(camera, height);
    frusta::cull(std::array{view()}, model_.bounds(), kept_);
}

std::vector<std::uint32_t> Culler::hidden() const {
    IndexList in_frustum;
    if (occlusion() != nullptr) frusta::cull(frustum(), model_.bounds(), in_frustum);
    std::vector<std::uint32_t> hidden;
    std::ranges::set_difference(in_frustum, kept_, std::back_inserter(hidden));
    return hidden;
}

Verdict Culler::verdict(std::uint32_t object) const {
    return model_.spheres.empty() ? explain(frustum(), model_.boxes[object], rules())
                                  : explain(frustum(), model_.spheres[object], rules());
}

std::string reason_in_words(const Verdict& verdict) {
    if (!verdict.side) return describe(verdict.reason);
    return fmt::format("its bound is {:.3g} outside the {} plane", verdict.amount, describe(*verdict.side));
}

} // namespace frusta::tools
