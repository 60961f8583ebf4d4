#include "geometry/affine.hpp"

#include "geometry/extent.hpp"

#include <algorithm>

namespace frusta::detail {

double projective_growth(const Matrix& matrix, DVec3 size) {
    const auto& m = matrix.elements;
    const double off = at(absolute(Linear{{m[3], m[7], m[11]}, m[15] - 1}), size);
    return off < most_projective ? 2 * off : endless;
}

Box transformed_by_corners(const Box& box, const Matrix& matrix) {
    if (is_empty_box(box)) return box;
    const double growth = is_affine(matrix) ? 0 : projective_growth(matrix, Extent(box).size());
    if (growth == endless) return unknown_box;
    const Affine affine(matrix);
    const auto& [x, y, z, translation] = affine.columns;
    if (has_nan(box) || !is_finite(x + y + z + translation)) return unknown_box;
    // Corner by corner, since a centre would lose the near side of a huge box.
    DVec3 low = translation - double_error * absolute(translation);
    DVec3 high = translation + double_error * absolute(translation);
    const auto add = [&](DVec3 column, double from, double to) {
        const auto finite = [](double value) { return std::clamp(value, -1e150, 1e150); };
        const Extent term(finite(from) * column, finite(to) * column);
        low = low + term.low - double_error * absolute(term.low);
        high = high + term.high + double_error * absolute(term.high);
    };
    add(x, box.min.x, box.max.x);
    add(y, box.min.y, box.max.y);
    add(z, box.min.z, box.max.z);
    if (growth == 0) return {round_down(low), round_up(high)};
    const Extent extent(low, high);
    return (extent + around(growth * extent.size())).rounded();
}

} // namespace frusta::detail
