// Cameras of every convention, and bounds that just touch what they see.
#pragma once

#include "support/reference.hpp"
#include "worlds/random.hpp"

#include <algorithm>
#include <optional>

namespace frusta::test {

using worlds::Random;

Point random_direction(Random& random);
Real log_uniform(Random& random, Real low, Real high);
// Turns, scales, mirrors, shears and moves.
Mat4 random_affine(Random& random);

// The default is at the origin and looks along -Z: 90 degrees both ways, near 1, far 100.
struct Rig {
    Point eye = {0, 0, 0};
    Point direction = {0, 0, -1};
    Point up = {0, 1, 0};
    Point view_scale = {1, 1, 1};
    Real left = -1, right = 1, bottom = -1, top = 1; // tangents, or distances if orthographic
    Real near_distance = 1;
    Real far_distance = 100;
    Depth depth = Depth::zero_to_one;
    bool orthographic = false;
    bool left_handed = false;
    bool reversed_z = false;
    Real obliqueness = 0; // how much depth leans with x
    Real shear = 0;       // if orthographic: how far x slides for each unit of depth

    Mat4 view() const;
    Mat4 projection() const;
    Frustum frustum() const { return Frustum::from_matrix((projection() * view()).as<float>(), depth); }
    Frustum frustum_from_two_matrices() const {
        return Frustum::from_matrices(view().as<float>(), projection().as<float>(), depth);
    }

    // Along the line of sight to a point, from the eye or by one unit of depth.
    Point sight_to(Point point) const;
    Real depth_of(Point point) const { return dot(point - eye, unit(direction)); }
    // The step that moves a point by these shares of the screen's width and height.
    Point step_on_screen(Point point, Real across, Real upwards) const;
};

// Looks along -Z from the origin, with 90 degrees both ways.
inline constexpr Rig camera_a = {.near_distance = 0.1, .far_distance = 1000};
// The same for an orthographic camera, 20 units wide and high.
inline constexpr Rig flat_camera = {
    .left = -10, .right = 10, .bottom = -10, .top = 10, .near_distance = 0, .far_distance = 1000, .orthographic = true};

// Far/near up to 1,000, and no farther from the origin than it sees.
Rig ordinary_rig(Random& random);
// Far/near up to 1e8 or infinite, up to a million units from the origin, very narrow or very wide.
Rig hard_rig(Random& random);

// A point on the surface of a view.
struct Touch {
    Point point;
    Point outwards;
    Real scale; // a length that suits this part of the view
};

// The part of a line of sight that is in view. It is empty if `from` is past `to`.
struct Sight {
    Point base, direction;
    Real from, to;

    Point at(Real distance) const { return base + distance * direction; }
    Real crossing(const HalfSpace& plane) const { return -plane.at(base) / dot(plane.normal, direction); }
    void cut(const HalfSpace& plane);
};

// What one exact matrix sees.
struct TrueView {
    Mat4 matrix;
    Depth depth;

    explicit TrueView(const Rig& rig) : matrix(rig.projection() * rig.view()), depth(rig.depth) {}

    std::array<HalfSpace, 6> planes() const;

    // The six-plane test.
    template <class Bound>
    bool passes(const Bound& bound) const {
        return std::ranges::all_of(planes(), [&](const HalfSpace& plane) { return reach_inside(plane, bound) >= 0; });
    }

    // A pixel is from -1 to 1 each way. Parallel lines run the way that is more like `forward`.
    Sight sight_through(std::array<Real, 2> pixel, Point forward = {}) const;

    // On a face, an edge or a corner. Absent where the ray that it tried sees nothing.
    std::optional<Touch> touch(Random& random) const;
};

// Another matrix that rounds to the same floats, as far from them as can be.
Mat4 worst_rounding(const Mat4& matrix, Random& random);

// Bounds that hold the point, and lie outside the view as far as floats allow.
Sphere grazing_sphere(const Touch& touch, Random& random);
Box grazing_box(const Touch& touch, Random& random);
CenteredBox centered_around(const Box& box);
OrientedBox grazing_oriented_box(const Touch& touch, Random& random);

} // namespace frusta::test
