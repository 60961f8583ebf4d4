#include "tools/model/culler.hpp"

#include <algorithm>
#include <iterator>

namespace frusta::tools {
namespace {

std::vector<std::uint32_t> triangles_of(const Mesh& mesh) {
    const std::vector<std::uint32_t>& given = mesh.indices;
    if (mesh.topology == Topology::triangles)
        return {given.begin(), given.end() - static_cast<std::ptrdiff_t>(given.size() % 3)};
    std::vector<std::uint32_t> indices;
    for (std::size_t i = 0; i + 2 < given.size(); ++i) {
        const bool fan = mesh.topology == Topology::triangle_fan;
        const std::size_t turned = fan ? 0 : i % 2; // every other triangle of a strip runs the other way
        indices.insert(indices.end(), {given[fan ? 0 : i], given[i + 1 + turned], given[i + 2 - turned]});
    }
    return indices;
}

} // namespace

Culler::Culler(const Model& model, bool with_occlusion)
    : model_(model), has_points_or_lines_(model.has_points_or_lines()) {
    if (!with_occlusion) return;
    view_.rules.occlusion = &occlusion_;
    std::vector<std::array<const OccluderMesh*, 2>> prepared(model.meshes.size()); // one-sided and two-sided
    for (std::size_t i = 0; i < model.objects.size(); ++i) {
        const Object& object = model.objects[i];
        const Mesh& mesh = model.meshes[object.mesh];
        if (mesh.topology < Topology::triangles || !object.material.is_opaque()) continue;
        const OccluderMesh*& occluder = prepared[object.mesh][object.material.double_sided ? 1 : 0];
        if (occluder == nullptr) {
            occluder =
                &meshes_.emplace_back(Strided<Vec3>(mesh.positions.data(), mesh.positions.size()), triangles_of(mesh),
                                      object.material.double_sided ? Faces::both : Faces::front);
        }
        occluders_.add(*occluder, glm::mat4(model.transforms[i]));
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

} // namespace frusta::tools
