// A camera's matrices, as functions of a point with their rounding errors.
#pragma once

#include "frusta/frustum.hpp"
#include "geometry/margin.hpp"

#include <array>
#include <cmath>

namespace frusta::detail {

using Rows = std::array<Linear, 4>;

// One row of a matrix product.
inline Linear times(const Linear& row, const Rows& matrix) {
    return row.normal.x * matrix[0] + row.normal.y * matrix[1] + row.normal.z * matrix[2] + row.offset * matrix[3];
}

inline double error_at(const Uncertain& f, DVec3 point) { return at(f.error, absolute(point)); }

// The planes of clip space, by Side. The first depth plane is the one where clip depth is least.
struct ClipPlanes {
    std::array<Uncertain, 6> planes;

    Uncertain& operator[](Side side) { return planes[static_cast<std::size_t>(side)]; }
    const Uncertain& operator[](Side side) const { return planes[static_cast<std::size_t>(side)]; }
};

struct ClipSpace {
    enum Row : std::size_t { x, y, z, w };

    Rows rows;
    Rows errors = {};
    Depth depth;
    // Where view and projection were given apart. An error in the view matrix moves all the rows alike, so it cancels
    // where a plane is their difference.
    bool has_view = false;
    Rows view = {}, view_errors = {}, projection = {};

    // The function w_weight * w + weight * row.
    Uncertain combined(double w_weight, double weight, Row row) const {
        return {w_weight * rows[w] + weight * rows[row],
                w_weight * errors[w] + std::abs(weight) * errors[row] +
                    times(absolute(w_weight * projection[w] + weight * projection[row]), view_errors)};
    }

    // The w in the plane of least depth.
    double near_weight() const { return depth == Depth::zero_to_one ? 0 : 1; }

    ClipPlanes planes() const {
        return {{combined(1, 1, x), combined(1, -1, x), combined(1, 1, y), combined(1, -1, y),
                 combined(near_weight(), 1, z), combined(1, -1, z)}};
    }

    // For |x| <= w, |y| <= w and |w| <= w.
    std::array<Uncertain, 3> cone(const ClipPlanes& sides) const {
        const Linear w_error = combined(0, 1, w).error;
        return {Uncertain{rows[x], 0.5 * (sides[Side::left].error + sides[Side::right].error) + w_error},
                Uncertain{rows[y], 0.5 * (sides[Side::bottom].error + sides[Side::top].error) + w_error},
                Uncertain{rows[w], 2 * w_error}};
    }
};

// Adds the projection and the eyes that the matrices allow. False if they define no view.
bool add_viewers(const ClipSpace& clip, const ClipPlanes& sides, FrustumData& data);

} // namespace frusta::detail
