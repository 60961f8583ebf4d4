#include "tools/gltf/placement.hpp"

#include <fmt/core.h>

#include <cfloat>

namespace frusta::tools::gltf {
namespace {

glm::dmat3 magnitudes(const glm::dmat3& m) { return {glm::abs(m[0]), glm::abs(m[1]), glm::abs(m[2])}; }

Vec3 to_floats(const glm::dvec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

} // namespace

Placement::Placement(Model& model, std::size_t objects, std::size_t spare_reads)
    : model_(model), reads_left_(spare_reads) {
    model.objects.reserve(objects);
    model.transforms.reserve(objects);
    model.boxes.reserve(objects);
    extents_.reserve(objects);
    translations_.reserve(objects);
}

Extent Placement::fit(std::uint32_t mesh_index, const glm::dmat3& turn) {
    const Mesh& mesh = model_.meshes[mesh_index];
    while (last_fits_.size() <= mesh_index) {
        reads_left_ += model_.meshes[last_fits_.size()].positions.size();
        last_fits_.emplace_back();
    }
    reads_left_ += reads_per_object;

    // Where one axis of the mesh makes up each axis of the world, to within rounding, the turned box is tight.
    const glm::dvec3 half = (mesh.extent.max - mesh.extent.min) / 2.0;
    const glm::dmat3 size = magnitudes(turn);
    const glm::dvec3 reach = size * half;
    const glm::dvec3 main_reach = glm::max(size[0] * half.x, glm::max(size[1] * half.y, size[2] * half.z));
    const glm::dvec3 center = turn * mesh.extent.center();
    const Extent turned_box = {center - reach, center + reach};
    if (glm::all(glm::lessThanEqual(reach, main_reach * (1 + 1e-6)))) return turned_box;

    Fit& last = last_fits_[mesh_index];
    if (last.turn == turn) return last.extent;
    if (mesh.positions.size() > reads_left_) {
        ++loose_;
        return turned_box;
    }
    reads_left_ -= mesh.positions.size();
    Extent extent;
    for (const glm::vec3& position : mesh.positions) extent.add(turn * glm::dvec3(position));
    last = {turn, extent};
    return extent;
}

void Placement::add(const Object& object, glm::dmat4x3 world) {
    world[3] = world * glm::dvec4(model_.meshes[object.mesh].anchor, 1);
    Extent extent = model_.meshes[object.mesh].extent;
    if (extent.finite()) {
        const bool known = is_finite(world[0] + world[1] + world[2] + world[3]);
        const Extent turned = known ? fit(object.mesh, glm::dmat3(world)) : Extent::everything();
        extent = {turned.min + world[3], turned.max + world[3]};
        if (!extent.finite()) extent = Extent::everything();
    }
    model_.objects.push_back(object);
    model_.transforms.emplace_back(world);
    extents_.push_back(extent);
    translations_.push_back(world[3]);
}

void Placement::finish() {
    // The scene's nearest point to zero: zero itself for most, and never farther from an object than zero is.
    Extent all;
    for (const Extent& extent : extents_) all.add_if_finite(extent);
    if (!all.empty()) model_.origin = glm::clamp(glm::dvec3(0), all.min, all.max);

    for (std::size_t i = 0; i < extents_.size(); ++i) {
        const glm::dvec3 translation = translations_[i] - model_.origin;
        model_.transforms[i][3] = translation;
        Extent extent = extents_[i];
        if (extent.finite()) {
            // Room for rounding the box, and for a vertex shader that applies the transform in float.
            const Extent& local = model_.meshes[model_.objects[i].mesh].extent;
            const glm::dmat3 size = magnitudes(glm::dmat3(model_.transforms[i])) + double{FLT_MIN}; // underflow too
            const glm::dvec3 terms = size * glm::max(-local.min, local.max);
            const glm::dvec3 margin = 3.0 * FLT_EPSILON * (terms + glm::abs(translation)) +
                                      DBL_EPSILON * glm::abs(model_.origin); // the extent was rounded out there
            extent = {extent.min - model_.origin - margin, extent.max - model_.origin + margin};
            if (!Extent{glm::vec3(extent.min), glm::vec3(extent.max)}.finite()) extent = Extent::everything();
        }
        model_.boxes.push_back({to_floats(extent.min), to_floats(extent.max)});
    }
    model_.measure();
    if (loose_ != 0) {
        model_.notes.push_back(fmt::format(
            "{} turned copies of large meshes are bounded by their turned boxes, so a few more may be kept", loose_));
    }
}

} // namespace frusta::tools::gltf
