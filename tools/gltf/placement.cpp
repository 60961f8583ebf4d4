#include "tools/gltf/placement.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <utility>

namespace frusta::tools::gltf {
namespace {

glm::dmat3 magnitudes(const glm::dmat3& m) { return {glm::abs(m[0]), glm::abs(m[1]), glm::abs(m[2])}; }

Extent turned_box(const Extent& extent, const glm::dmat3& turn) {
    const glm::dvec3 reach = magnitudes(turn) * ((extent.max - extent.min) / 2.0);
    const glm::dvec3 center = turn * extent.center();
    return {center - reach, center + reach};
}

// Whether one axis of the box makes up each axis of the world, to within rounding.
bool stays_tight(const Extent& extent, const glm::dmat3& turn) {
    const glm::dvec3 sides = extent.max - extent.min;
    const glm::dmat3 size = magnitudes(turn);
    const glm::dvec3 longest = glm::max(size[0] * sides.x, glm::max(size[1] * sides.y, size[2] * sides.z));
    return glm::all(glm::lessThanEqual(size * sides, longest * (1 + 1e-6)));
}

// What it costs to place all its vertices, in reads of a plain one.
std::size_t reads_of(const Mesh& mesh) {
    return mesh.positions.size() * (1 + 4 * mesh.targets.size()) + 4 * mesh.skinning.influences.size();
}

// Moves the transform's translation to the shape's anchor. `turned(turn)` bounds the shape about that.
template <class Turned>
Extent world_extent(const Shape& shape, glm::dmat4x3& world, const Turned& turned) {
    world[3] = world * glm::dvec4(shape.anchor, 1);
    if (!shape.extent.finite()) return shape.extent;
    if (!is_finite(world[0] + world[1] + world[2] + world[3])) return Extent::everything();
    const Extent around = turned(glm::dmat3(world));
    const Extent extent = {around.min + world[3], around.max + world[3]};
    return extent.finite() ? extent : Extent::everything();
}

// Makes an object's translation relative to the model's origin, and returns its box there.
Box settle(Model& model, std::size_t object, Extent extent, glm::dvec3 translation) {
    translation -= model.origin;
    model.transforms[object][3] = translation;
    if (!extent.finite()) return box_of(extent);
    // Room for rounding the box, and for a vertex shader that applies the transform in float.
    const Extent& local = model.shape(model.objects[object]).extent;
    const glm::dmat3 size = magnitudes(glm::dmat3(model.transforms[object])) + double{FLT_MIN}; // underflow too
    const glm::dvec3 terms = size * glm::max(-local.min, local.max);
    const glm::dvec3 margin = 3.0 * FLT_EPSILON * (terms + glm::abs(translation)) +
                              DBL_EPSILON * glm::abs(model.origin); // the extent was rounded out there
    const Box box = box_of({extent.min - model.origin - margin, extent.max - model.origin + margin});
    return extent_of(box).finite() ? box : box_of(Extent::everything());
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

bool Placement::can_read(std::size_t reads) {
    if (reads > reads_left_) return false;
    reads_left_ -= reads;
    return true;
}

void Placement::fit_pose(const Object& object) {
    if (std::exchange(last_pose_, object.pose) == object.pose) return;
    Mesh& mesh = model_.meshes[object.mesh];
    Pose& pose = model_.poses[object.pose];
    last_fits_[object.mesh] = {};
    posed_.clear();
    if (can_read(reads_of(mesh))) deform(mesh, pose, posed_);
    pose.extent = posed_.empty() ? deformed_extent(mesh, pose) : extent_of(posed_);
}

Extent Placement::fit(const Object& object, const glm::dmat3& turn) {
    const Mesh& mesh = model_.meshes[object.mesh];
    const std::vector<glm::vec3>& positions = object.pose == no_pose ? mesh.positions : posed_;
    const Extent& own = model_.shape(object).extent;
    if (mesh.splats || (!positions.empty() && stays_tight(own, turn))) return turned_box(own, turn);

    Fit& last = last_fits_[object.mesh];
    if (!positions.empty() && last.turn == turn) return last.extent;
    if (positions.empty() || !can_read(positions.size())) {
        ++loose_;
        return turned_box(own, turn);
    }
    Extent extent;
    for (const glm::vec3& position : positions) extent.add(turn * glm::dvec3(position));
    last = {turn, extent};
    return extent;
}

void Placement::add(const Object& object, glm::dmat4x3 world) {
    for (; last_fits_.size() <= object.mesh; last_fits_.emplace_back())
        reads_left_ += reads_of(model_.meshes[last_fits_.size()]);
    reads_left_ += reads_per_object;
    if (object.pose != no_pose) fit_pose(object);
    const Extent extent =
        world_extent(model_.shape(object), world, [&](const glm::dmat3& turn) { return fit(object, turn); });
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

    for (std::size_t i = 0; i < extents_.size(); ++i)
        model_.boxes.push_back(settle(model_, i, extents_[i], translations_[i]));
    model_.measure();
    if (loose_ != 0) {
        model_.notes.push_back(fmt::format(
            "{} turned or deformed copies of large meshes are bounded by their turned boxes, so a few more may be kept",
            loose_));
    }
}

void move_object(Model& model, std::uint32_t object, glm::dmat4x3 world) {
    const Shape& shape = model.shape(model.objects[object]);
    const Extent extent =
        world_extent(shape, world, [&](const glm::dmat3& turn) { return turned_box(shape.extent, turn); });
    model.transforms[object] = world;
    model.boxes[object] = settle(model, object, extent, world[3]);
}

} // namespace frusta::tools::gltf
