// What a Frustum is made of. Only PlaneSet is part of the interface.
#pragma once

#include "frusta/shapes.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

namespace frusta {

namespace detail {
inline constexpr std::size_t max_planes = 32;
}

/// Planes as the kernels read them. They face outwards and have normals a little under 1/2 long, so that no sum
/// overflows. A bound is out of view if, for some plane, x*p.x + y*p.y + z*p.z + offset, summed in float, is
///   - 0 or more at the corner of a box that makes it least, or
///   - more than half the radius at the centre of a sphere.
/// Where `slack` is not 0, the bound first grows by slack * (|p.x| + |p.y| + |p.z|), for its farthest point p.
/// Entries from `count` on hold planes that cull nothing.
struct PlaneSet {
    using Column = std::array<float, detail::max_planes>;

    Column x = {}, y = {}, z = {};
    Column offset = [] {
        Column never_out;
        never_out.fill(std::numeric_limits<float>::lowest());
        return never_out;
    }();
    /// For each plane, which of a Box's six floats are the x, y and z of the corner that makes the sum least.
    std::array<std::array<std::uint8_t, 3>, detail::max_planes> least_corner = {};
    std::uint32_t count = 0;
    float slack = 0;
};

namespace detail {

struct FrustumParts;

// The function dot(normal, p) + offset. As a plane, it is 0 or more inside.
struct Linear {
    DVec3 normal;
    double offset;
};

struct PlaneList {
    std::array<Linear, max_planes> planes = {};
    std::size_t count = 0;
};

// Rounding leaves a view uncertain, so it is held between two sets of planes.
struct Volume {
    PlaneList outer, inner;
    // How far the planes may still be off, for each unit of distance from the origin. The kernels' planes take it in,
    // as a margin where they can and as slack where they cannot.
    double relative_error = 0;
    PlaneSet outer_floats, inner_floats;
};

struct Viewpoint {
    bool perspective;
    DVec3 eye; // for an orthographic camera, the middle of the near plane
    double eye_error;
    DVec3 forward;          // a unit vector
    DVec3 right, up;        // from the middle of the screen to its edges: at a depth of 1, if in perspective
    double depth_error = 0; // in perspective: for each unit of depth, anywhere in view
    double behind = 0;      // how far the volume reaches behind the eye
};

using NamedPlanes = std::array<std::optional<Linear>, 6>;

} // namespace detail

} // namespace frusta
