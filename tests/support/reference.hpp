// Geometry in higher precision, written apart from the library's, to judge it by.
#pragma once

#include <frusta/frusta.hpp>

#include <array>
#include <cmath>

namespace frusta::test {

using Real = long double;

struct Point {
    Real x, y, z;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Point operator*(Real k, Point a) { return {k * a.x, k * a.y, k * a.z}; }
inline Real dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Point cross(Point a, Point b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline Real length(Point a) { return std::sqrt(dot(a, a)); }
// Never multiply by a reciprocal: in Emscripten 3.1.58's long double, that of the number just below 1 is 2.
inline Point operator/(Point a, Real k) { return {a.x / k, a.y / k, a.z / k}; }
inline Point unit(Point a) { return a / length(a); }
inline Point precise(Vec3 v) { return {v.x, v.y, v.z}; }
inline DVec3 doubles(Point p) { return {static_cast<double>(p.x), static_cast<double>(p.y), static_cast<double>(p.z)}; }
inline Vec3 rounded(Point p) { return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)}; }

inline float float_above(Real value) {
    const auto nearest = static_cast<float>(value);
    return nearest < value ? std::nextafter(nearest, infinity) : nearest;
}
inline float float_below(Real value) { return -float_above(-value); }

// dot(normal, p) + offset, which is 0 or more inside.
struct HalfSpace {
    Point normal;
    Real offset;

    Real at(Point p) const { return dot(normal, p) + offset; }
};

// How far a bound reaches inside a plane, in lengths of its normal.
Real reach_inside(const HalfSpace& plane, const Sphere& sphere);
Real reach_inside(const HalfSpace& plane, const Box& box);

struct Mat4 {
    std::array<std::array<Real, 4>, 4> rows = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

    Mat4() = default;
    explicit Mat4(const Matrix& matrix);

    template <class Scalar>
    std::array<Scalar, 16> as() const {
        std::array<Scalar, 16> elements;
        for (std::size_t i = 0; i < 16; ++i) elements[i] = static_cast<Scalar>(rows[i % 4][i / 4]);
        return elements;
    }

    // a * row i + b * row w.
    HalfSpace blend(std::size_t i, Real a, Real b) const;
    // Ignores the last row.
    Point operator*(Point p) const { return {blend(0, 1, 0).at(p), blend(1, 1, 0).at(p), blend(2, 1, 0).at(p)}; }
};

Mat4 operator*(const Mat4& a, const Mat4& b);

std::array<Point, 8> corners(const Box& box);
bool holds(const Box& box, Point p);
bool holds(const Sphere& sphere, Point p);

} // namespace frusta::test
