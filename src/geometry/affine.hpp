// A world matrix in double.
#pragma once

#include "frusta/matrix.hpp"
#include "geometry/vector.hpp"

#include <array>
#include <cmath>

namespace frusta::detail {

// A bound is kept for good if w may be farther than this from 1 anywhere in it.
inline constexpr float most_projective = 0.25F;

inline bool is_affine(const Matrix& matrix) {
    const auto bits = [&matrix](std::size_t i) { return std::bit_cast<std::uint64_t>(matrix.elements[i]); };
    return ((bits(3) | bits(7) | bits(11)) << 1 | (bits(15) ^ std::bit_cast<std::uint64_t>(1.0))) == 0;
}

// A last row other than 0, 0, 0, 1 divides each point by its w. For local points up to `size`, that moves a point by at
// most this share of its distance from the origin. A bound that grows by it holds the object whether or not the shader
// divides. It is infinite where w may be far from 1.
double projective_growth(const Matrix& matrix, DVec3 size);

struct Affine {
    std::array<DVec3, 4> columns;

    explicit Affine(const Matrix& matrix) {
        const auto& m = matrix.elements;
        for (std::size_t i = 0; i < 4; ++i) columns[i] = {m[4 * i], m[4 * i + 1], m[4 * i + 2]};
    }

    DVec3 direction(DVec3 v) const { return v.x * columns[0] + v.y * columns[1] + v.z * columns[2]; }
    DVec3 point(DVec3 p) const { return direction(p) + columns[3]; }

    // The half extents of a transformed box. An infinite side times a 0 in the matrix counts as 0.
    DVec3 spread(DVec3 half) const {
        const auto scaled = [](double k, DVec3 column) {
            const auto term = [k](double entry) { return entry == 0 ? 0 : std::abs(k * entry); };
            return std::isinf(k) ? DVec3{term(column.x), term(column.y), term(column.z)} : absolute(k * column);
        };
        return scaled(half.x, columns[0]) + scaled(half.y, columns[1]) + scaled(half.z, columns[2]);
    }

    // At most the error of point() or direction(), for coordinates up to `size`.
    DVec3 error(DVec3 size) const { return double_error * (spread(size) + absolute(columns[3])); }

    // At least the greatest stretch: Gershgorin's bound, which is exact unless the matrix shears.
    double stretch() const {
        const auto& [x, y, z, translation] = columns;
        const double xy = std::abs(dot(x, y));
        const double xz = std::abs(dot(x, z));
        const double yz = std::abs(dot(y, z));
        const double squared = largest({dot(x, x) + xy + xz, dot(y, y) + xy + yz, dot(z, z) + xz + yz});
        return std::sqrt(squared) * (1 + double_error);
    }
};

// transformed() for any box and matrix. The kernels have a quicker way for ordinary ones.
Box transformed_by_corners(const Box& box, const Matrix& matrix);

} // namespace frusta::detail
