// Points, planes and bounds: aggregates with no padding.
//
// A bound with a NaN in it is always kept. A negative size or swapped corners count by their size.
#pragma once

#include <array>
#include <concepts>
#include <limits>

namespace frusta {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

struct Vec3 {
    float x, y, z;
};

struct DVec3 {
    double x, y, z;
};

/// The half-space of the points p with dot(normal, p) + offset >= 0.
struct Plane {
    Vec3 normal;
    float offset;
};

struct Sphere {
    Vec3 center;
    float radius;
};

struct Box {
    Vec3 min, max;

    /// The one bound that is never visible. Merging it changes nothing.
    static constexpr Box empty() { return {{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}}; }
};

struct CenteredBox {
    Vec3 center, half_extents;
};

struct Cube {
    Vec3 center;
    float half_size;
};

/// The points center + sum(t[i] * half_axes[i]) with each t[i] in -1..1. The axes need not be perpendicular.
struct OrientedBox {
    Vec3 center;
    std::array<Vec3, 3> half_axes;
};

/// The bounds that can be culled in batches.
template <class T>
concept BatchShape = std::same_as<T, Sphere> || std::same_as<T, Box> || std::same_as<T, CenteredBox>;

} // namespace frusta
