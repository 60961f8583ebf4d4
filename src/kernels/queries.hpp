// The shapes other than planes that the kernels test bounds against.
#pragma once

#include "frusta/meshlets.hpp"
#include "frusta/shapes.hpp"
#include "frusta/volume.hpp"

#include <array>
#include <cstdint>

namespace frusta::detail {

// The points within `radius` of a box, which is finite and has its corners in order.
struct Region {
    Box box;
    float radius;
};

// A ray, for the slab test. Distances are in lengths of its direction.
struct Slabs {
    std::array<float, 3> origin, inverse; // of the direction
    float from, to;                       // a box has to be left no sooner, and entered no later
};

// More than the slab test rounds a distance by.
inline constexpr float slab_error = 0x1p-20F;

// A view in a mesh's own space, so that its meshlets need no transforming. All rounding is allowed for.
struct LocalView {
    // Lines of sight run along weight * point - place, to within `error`.
    struct Source {
        Vec3 place;
        float weight, error;
    };

    std::array<Plane, PlaneSet::capacity> planes; // with unit normals that face outwards
    std::array<Source, 4> sources;
    std::size_t plane_count = 0, source_count = 0; // with no source, no cone is tested
};

// A cone's cutoff is the square root of one less a square, so rounding may have moved it this far.
inline constexpr float cone_error = 0x1p-10F;

// Maps centres to their places along a curve that keeps neighbours together.
struct Curve {
    // Each bit of a place halves one axis. The bit above them is set for a bound that is too large, or not finite.
    static constexpr int bits = 29;

    std::array<float, 3> low, scale; // to 0..1
    std::array<std::uint8_t, bits> axes;
    float largest_side;
};

} // namespace frusta::detail
