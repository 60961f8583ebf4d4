// Arithmetic in double, and the way back to float.
#pragma once

#include "frusta/shapes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "frusta's margins count IEEE roundings. Compile its own sources with -fno-fast-math or /fp:precise."
#endif

namespace frusta {

inline DVec3 operator+(DVec3 a, DVec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline DVec3 operator-(DVec3 a, DVec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline bool operator==(DVec3 a, DVec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
inline DVec3 operator-(DVec3 a) { return {-a.x, -a.y, -a.z}; }
inline DVec3 operator*(double k, DVec3 a) { return {k * a.x, k * a.y, k * a.z}; }

} // namespace frusta

namespace frusta::detail {

// The greatest relative error of one rounding to float.
inline constexpr double float_error = 0x1p-24;
// Covers a short calculation in double.
inline constexpr double double_error = 0x1p-49;
inline constexpr double endless = std::numeric_limits<double>::infinity();
inline constexpr float largest_float = std::numeric_limits<float>::max();
inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

inline DVec3 widen(Vec3 v) { return {v.x, v.y, v.z}; }
inline DVec3 splat(double value) { return {value, value, value}; }
inline double dot(DVec3 a, DVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline DVec3 cross(DVec3 a, DVec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline DVec3 absolute(DVec3 a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
inline DVec3 lesser(DVec3 a, DVec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
inline DVec3 greater(DVec3 a, DVec3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
inline double length(DVec3 a) { return std::sqrt(dot(a, a)); }
inline double manhattan(DVec3 a) { return std::abs(a.x) + std::abs(a.y) + std::abs(a.z); }
inline double largest(DVec3 a) { return std::max({a.x, a.y, a.z}); }
inline DVec3 unit(DVec3 a) { return 1 / length(a) * a; }
inline bool is_finite(DVec3 a) { return std::isfinite(manhattan(a)); }
inline bool has_nan(DVec3 a) { return std::isnan(manhattan(a)); }

// A unit vector at right angles to another.
inline DVec3 perpendicular(DVec3 a) { return unit(cross(a, std::abs(a.y) < 0.9 ? DVec3{0, 1, 0} : DVec3{1, 0, 0})); }

// The columns of the inverse of the matrix with these rows. They are not finite if it has none.
inline std::array<DVec3, 3> inverse_columns(DVec3 a, DVec3 b, DVec3 c) {
    const double scale = 1 / dot(a, cross(b, c));
    return {scale * cross(b, c), scale * cross(c, a), scale * cross(a, b)};
}

// The function dot(normal, p) + offset. As a plane, it is 0 or more inside.
struct Linear {
    DVec3 normal;
    double offset;
};

inline Linear operator+(const Linear& a, const Linear& b) { return {a.normal + b.normal, a.offset + b.offset}; }
inline Linear operator-(const Linear& a, const Linear& b) { return {a.normal - b.normal, a.offset - b.offset}; }
inline bool operator==(const Linear& a, const Linear& b) { return a.normal == b.normal && a.offset == b.offset; }
inline Linear operator-(const Linear& a) { return {-a.normal, -a.offset}; }
inline Linear operator*(double k, const Linear& a) { return {k * a.normal, k * a.offset}; }
inline Linear absolute(const Linear& a) { return {absolute(a.normal), std::abs(a.offset)}; }
inline Linear unit(const Linear& a) { return 1 / length(a.normal) * a; }
inline Linear widen(const Plane& plane) { return {widen(plane.normal), plane.offset}; }
inline Linear plane_through(DVec3 point, DVec3 normal) { return {normal, -dot(normal, point)}; }
inline double at(const Linear& f, DVec3 point) { return dot(f.normal, point) + f.offset; }
inline bool is_finite(const Linear& f) { return is_finite(f.normal) && std::isfinite(f.offset); }

// Where all three are 0.
inline DVec3 meeting_point(const Linear& a, const Linear& b, const Linear& c) {
    const auto columns = inverse_columns(a.normal, b.normal, c.normal);
    return -(a.offset * columns[0] + b.offset * columns[1] + c.offset * columns[2]);
}

inline Vec3 round_nearest(DVec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
inline Plane round_nearest(const Linear& f) { return {round_nearest(f.normal), static_cast<float>(f.offset)}; }

// More than rounding a value of this size to the nearest float can move it. Adding it is quicker than round_up().
inline constexpr double rounding_share = 1.001 * float_error;
inline double rounding_room(double size) { return rounding_share * size + std::numeric_limits<float>::min(); }
inline DVec3 rounding_room(DVec3 size) { return {rounding_room(size.x), rounding_room(size.y), rounding_room(size.z)}; }

// std::nextafter is a call and a branch that cannot be predicted, so this steps the bits.
inline float round_up(double value) {
    const auto nearest = static_cast<float>(value);
    const auto bits = std::bit_cast<std::int32_t>(nearest);
    return std::bit_cast<float>(bits + static_cast<std::int32_t>(nearest < value) * ((bits >> 31) | 1));
}
inline float round_down(double value) { return -round_up(-value); }
inline Vec3 round_up(DVec3 v) { return {round_up(v.x), round_up(v.y), round_up(v.z)}; }
inline Vec3 round_down(DVec3 v) { return {round_down(v.x), round_down(v.y), round_down(v.z)}; }

} // namespace frusta::detail
