#include "support/reference.hpp"

#include <algorithm>
#include <limits>

namespace frusta::test {

Real reach_inside(const HalfSpace& plane, const Sphere& sphere) {
    return plane.at(precise(sphere.center)) + std::abs(sphere.radius) * length(plane.normal);
}

Real reach_inside(const HalfSpace& plane, const Box& box) {
    Real reach = std::numeric_limits<Real>::lowest();
    for (const Point& corner : corners(box)) reach = std::max(reach, plane.at(corner));
    return reach;
}

Mat4::Mat4(const Matrix& matrix) {
    for (std::size_t i = 0; i < 16; ++i) rows[i % 4][i / 4] = matrix.elements[i];
}

HalfSpace Mat4::blend(std::size_t i, Real a, Real b) const {
    const auto entry = [&](std::size_t column) { return a * rows[i][column] + b * rows[3][column]; };
    return {{entry(0), entry(1), entry(2)}, entry(3)};
}

Mat4 operator*(const Mat4& a, const Mat4& b) {
    Mat4 product;
    for (std::size_t i = 0; i < 16; ++i) {
        Real& entry = product.rows[i / 4][i % 4] = 0;
        for (std::size_t k = 0; k < 4; ++k) entry += a.rows[i / 4][k] * b.rows[k][i % 4];
    }
    return product;
}

std::array<Point, 8> corners(const Box& box) {
    std::array<Point, 8> result;
    for (std::size_t i = 0; i < 8; ++i)
        result[i] = {(i & 1) != 0 ? box.max.x : box.min.x, (i & 2) != 0 ? box.max.y : box.min.y,
                     (i & 4) != 0 ? box.max.z : box.min.z};
    return result;
}

bool holds(const Box& box, Point p) {
    return box.min.x <= p.x && p.x <= box.max.x && box.min.y <= p.y && p.y <= box.max.y && box.min.z <= p.z &&
           p.z <= box.max.z;
}

bool holds(const Sphere& sphere, Point p) { return length(p - precise(sphere.center)) <= sphere.radius; }

} // namespace frusta::test
