// A volume as the culler tests it, for code that culls elsewhere.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace frusta {

/// Planes that face outwards, with normals a little under 1/2 long so that no sum overflows. A bound is out of view
/// if, for some plane, x*p.x + y*p.y + z*p.z + offset, summed in float, is
///   - 0 or more at the corner of a box that makes it least, or
///   - more than half the radius at the centre of a sphere.
/// Where `slack` is not 0, the bound first grows by slack * (|p.x| + |p.y| + |p.z|), for its farthest point p.
/// Entries from `count` on hold planes that cull nothing.
struct PlaneSet {
    static constexpr std::size_t capacity = 32;
    using Column = std::array<float, capacity>;

    Column x = {}, y = {}, z = {};
    Column offset = [] {
        Column never_out;
        never_out.fill(std::numeric_limits<float>::lowest());
        return never_out;
    }();
    /// For each plane, which of a Box's six floats are the x, y and z of the corner that makes the sum least.
    std::array<std::array<std::uint8_t, 3>, capacity> least_corner = {};
    std::uint32_t count = 0;
    float slack = 0;
};

} // namespace frusta
