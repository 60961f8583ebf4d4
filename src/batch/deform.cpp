#include "frusta/deform.hpp"

#include "frusta/transform.hpp"
#include "geometry/extent.hpp"
#include "geometry/vector.hpp"

#include <algorithm>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

Matrix matrix_at(const Matrices& matrices, std::size_t index) {
    const Strided<float> entries(matrices.first_elements.data + index * matrices.first_elements.stride, 16);
    const std::size_t column_step = matrices.layout == MatrixLayout::rows_3x4      ? 1
                                    : matrices.layout == MatrixLayout::columns_4x3 ? 3
                                                                                   : 4;
    const std::size_t row_step = matrices.layout == MatrixLayout::rows_3x4 ? 4 : 1;
    Matrix matrix;
    for (std::size_t column = 0; column < 4; ++column) {
        for (std::size_t row = 0; row < 3; ++row)
            matrix.elements[4 * column + row] = entries[column * column_step + row * row_step];
    }
    return matrix;
}

} // namespace

Box morphed(const Box& base, std::span<const Box> deltas, std::span<const float> weights) {
    if (is_empty(base)) return base;
    if (deltas.size() != weights.size() || has_nan(base)) return unknown_box;
    Extent sum(base);
    DVec3 size = sum.size();
    for (std::size_t i = 0; i < deltas.size(); ++i) {
        if (weights[i] == 0 || is_empty(deltas[i])) continue;
        const Extent term = weights[i] * Extent(deltas[i]);
        if (has_nan(deltas[i]) || !is_finite(term.size())) return unknown_box;
        // The shader makes this sum in float.
        size = size + term.size();
        sum = sum + term + around(2 * float_error * size);
    }
    return sum.rounded();
}

void SkinBounds::add(Vec3 position, std::span<const Influence> influences) {
    double sum = 0;
    double negative_sum = 0;
    for (const auto [joint, weight] : influences) {
        if (weight == 0) continue;
        if (joint >= joints_.size()) joints_.resize(std::size_t{joint} + 1, Box::empty());
        joints_[joint] = merged(joints_[joint], std::isfinite(weight) ? Box{position, position} : unknown_box);
        sum += weight;
        negative_sum += std::max(-weight, 0.0F);
    }
    least_sum_ = std::min(least_sum_, sum);
    greatest_sum_ = std::max(greatest_sum_, sum);
    greatest_negative_sum_ = std::max(greatest_negative_sum_, negative_sum);
}

Box SkinBounds::posed(const Matrices& joint_matrices, const Box& displacement) const {
    if (joint_matrices.size() < joints_.size() || has_nan(displacement)) return unknown_box;
    Box hull = least_sum_ > 0 ? Box::empty() : Box{};
    for (std::size_t i = 0; i < joints_.size(); ++i) {
        if (is_empty(joints_[i])) continue;
        if (has_nan(joints_[i])) return unknown_box;
        const Box moved = (Extent(joints_[i]) + Extent(displacement)).rounded();
        hull = merged(hull, transformed(moved, matrix_at(joint_matrices, i)));
    }
    if (is_empty(hull)) return hull;
    const Extent blend(hull);
    if (has_nan(hull) || !is_finite(blend.size())) return unknown_box;

    // Weights that sum to 1 and are not negative blend to a point of the hull. Another sum scales that point about
    // the origin, unless the renderer normalises it, and a negative weight pushes it away from one of the joints.
    const Extent scaled = joined(least_sum_ * blend, greatest_sum_ * blend);
    const DVec3 pushed = greatest_negative_sum_ * (blend.high - blend.low);
    return (scaled + around(pushed + 8 * float_error * (scaled.size() + pushed))).rounded();
}

} // namespace frusta
