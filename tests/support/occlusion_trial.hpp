// A camera among occluders, and bounds that it only just sees.
#pragma once

#include "support/ray_caster.hpp"

#include <deque>
#include <string>

namespace frusta::test {

class OcclusionTrial {
public:
    // The view may be clipped, or be one of two eyes.
    OcclusionTrial(const Rig& rig, Random& random);

    // A matrix that puts what lies within 1 of the origin somewhere in the view. +Z faces the eye, unless it is turned.
    Mat4 some_place(bool turned);
    void add(const TriangleMesh& mesh, const Mat4& world);
    // Walls with slits, folded sheets, rings, tubes round the eye, boxes, and meshes in parts.
    void add_something();

    struct Result {
        std::size_t visible = 0;            // bounds with a point in sight
        std::size_t lost_at_centers = 0;    // of those, by a culler that samples each cell at its centre
        std::size_t behind = 0, hidden = 0; // points far behind an occluder, and those of them that are hidden
        std::string loss;                   // names a path that lost a visible bound
    };
    // Aims lines of sight past edges and at random.
    Result run(std::size_t lines, bool every_path);

private:
    std::optional<Sight> sight_through(std::array<Real, 2> pixel) const;
    std::array<Real, 2> some_pixel();
    void add_in_parts(const TriangleMesh& mesh, const Mat4& world);

    Rig rig_;
    Random& random_;
    TrueView truth_;
    Frustum frustum_;
    std::optional<HalfSpace> clip_;
    std::deque<OccluderMesh> meshes_;
    Occluders occluders_;
    RayCaster caster_;
};

} // namespace frusta::test
