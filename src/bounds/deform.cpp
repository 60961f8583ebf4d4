#include "frusta/deform.hpp"

#include "frusta/transform.hpp"
#include "geometry/extent.hpp"
#include "geometry/vector.hpp"
#include "kernels/kernels.hpp"

#include <algorithm>
#include <cmath>

namespace frusta {

using namespace detail;

namespace {

// Holds at most a run of boxes, none of them empty, under their matrices from `first` on.
Box around_instances(std::span<const Box> boxes, const Matrices& matrices, std::size_t first) {
    const Strided<float>& all = matrices.first_elements;
    const Matrices own(all.data + first * all.stride, boxes.size(), all.stride, matrices.layout);
    Columns<run_size> columns;
    return kernels().box_of_columns(
        kernels().copy_columns(instances(boxes, own), 0, boxes.size(), columns.column(0), run_size));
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
    // Grow first, in case the memory resource throws.
    std::size_t joints = 0;
    for (const auto [joint, weight] : influences) joints = std::max<std::size_t>(joints, weight != 0 ? joint + 1 : 0);
    if (joints > joints_.size()) joints_.resize(joints, Box::empty());

    const bool finite = is_finite(widen(position));
    double sum = 0;
    double negative_sum = 0;
    for (const auto [joint, weight] : influences) {
        if (weight == 0) continue;
        // A NaN in the box stays, since no comparison with it holds.
        auto& [low, high] = joints_[joint];
        low = {std::min(low.x, position.x), std::min(low.y, position.y), std::min(low.z, position.z)};
        high = {std::max(high.x, position.x), std::max(high.y, position.y), std::max(high.z, position.z)};
        if (!finite || !std::isfinite(weight)) joints_[joint] = unknown_box;
        sum += weight;
        negative_sum += std::max(-weight, 0.0F);
    }
    const auto allow = [this](double total, double negative) {
        least_sum_ = std::min(least_sum_, total);
        greatest_sum_ = std::max(greatest_sum_, total);
        greatest_negative_sum_ = std::max(greatest_negative_sum_, negative);
    };
    allow(sum, negative_sum);
    if (negative_sum == 0) return;
    // A renderer may divide the weights by the sum of their sizes, or by their sum, which flips them if it is negative.
    const double sizes = sum + 2 * negative_sum;
    allow(sum / sizes, negative_sum / sizes);
    allow(1, (sum < 0 ? sum + negative_sum : negative_sum) / std::abs(sum));
}

Box SkinBounds::posed(const Matrices& joint_matrices, const Box& displacement) const {
    if (joint_matrices.size() < joints_.size() || !fit_their_layout(joint_matrices) || has_nan(displacement))
        return unknown_box;
    Box hull = least_sum_ > 0 ? Box::empty() : Box{};
    const bool displaced = manhattan(Extent(displacement).size()) != 0;
    // The kernels transform the joints' boxes, several at a time, up to a joint that moves no vertex.
    std::array<Box, run_size> boxes;
    for (std::size_t first = 0; first < joints_.size();) {
        std::size_t count = 0;
        for (; count < std::min(boxes.size(), joints_.size() - first); ++count) {
            const Box& joint = joints_[first + count];
            if (joint.min.x == infinity) break;
            boxes[count] = displaced && !has_nan(joint) ? (Extent(joint) + Extent(displacement)).rounded() : joint;
        }
        if (count > 0) hull = merged(hull, around_instances({boxes.data(), count}, joint_matrices, first));
        first += std::max<std::size_t>(count, 1);
    }
    if (is_empty(hull)) return hull;
    const Extent blend(hull);
    if (has_nan(hull) || !is_finite(blend.size())) return unknown_box;

    // Weights that sum to 1 and are not negative blend to a point of the hull. Another sum scales that point about
    // the origin, unless the renderer normalises it, and a negative weight pushes it away from one of the joints.
    const Extent scaled = joined(least_sum_ * blend, greatest_sum_ * blend);
    const DVec3 pushed = greatest_negative_sum_ * (blend.high - blend.low);
    // Weights that nearly cancel magnify the shader's rounding.
    const double error = 8 * float_error * (1 + 2 * greatest_negative_sum_);
    if (!(error < 0.25)) return unknown_box;
    return (scaled + around(pushed + 2 * error * (scaled.size() + pushed))).rounded();
}

} // namespace frusta
