// An occluder as one eye sees it.
#pragma once

#include "depth/screen.hpp"
#include "occlusion/effort.hpp"
#include "occlusion/occluder_set.hpp"

namespace frusta::detail {

struct ProjectedMesh {
    ProjectedMesh(const Instance& instance, const Screen& eye_screen, std::span<const Plane> clips);

    EdgeView edge_view() const { return {mesh.positions.data(), world, screen.eye, screen.rows}; }
    // It may be off by a small part of the least depth.
    double rough_depth(std::uint32_t index) const { return to_screen.point(widen(mesh.positions[index])).z; }

    // In the mesh's own space, and of no set length.
    DVec3 towards_eye(const Patch& patch) const { return widen(view.eye) - view.eye_weight * widen(patch.center); }
    bool shows_front(const Patch& patch) const { return dot(widen(patch.axes[2].direction), towards_eye(patch)) > 0; }

    const PatchTree& mesh;
    const Affine& world;
    const Screen& screen;
    Affine to_screen;
    PatchView view;
    bool anticlockwise; // whether a front face runs that way on the screen
    bool can_be_drawn;  // not where rounding leaves no place on the screen known well enough
    double stretch;     // the most that the world matrix lengthens anything
    double nearest;     // the least depth of its bounds, or 1 in a parallel view
    double error;       // of any point, in the world
};

} // namespace frusta::detail
