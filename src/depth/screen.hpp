// The grid of cells that one eye's lines of sight are sorted into. Only those lines matter to what is hidden, so the
// screen need not be the renderer's own.
#pragma once

#include "frustum/viewers.hpp"
#include "geometry/vector.hpp"
#include "kernels/drawing.hpp"

#include <array>

namespace frusta::detail {

// A point in *screen space* is (x, y, depth). In a parallel view x and y are in cells. In perspective they are that
// times the depth.
struct Screen {
    bool perspective;
    int width, height;
    DVec3 eye;                    // the origin of screen space
    std::array<DVec3, 3> rows;    // to screen space from a point less the eye
    std::array<DVec3, 3> columns; // and back
    DVec3 row_lengths;
    // The cells that a length of 1 spans, at a depth of 1 if in perspective: at most, and about in the middle.
    double scale, cells_per_unit;
    Linear near_plane; // of a point less the eye
    // As if any point were this far from where it is, and this much more for each unit of depth.
    double error, relative_error;

    Screen() = default;
    // `camera` has to look one way.
    Screen(const Projection& camera, int cells_across, int cells_up);

    // Whether all of a camera's lines of sight are among these. Its origin is `shift` from this one's.
    bool serves(const Projection& camera, DVec3 shift) const;

    DVec3 direction_of(DVec3 vector) const {
        return {dot(rows[0], vector), dot(rows[1], vector), dot(rows[2], vector)};
    }
    DVec3 point_of(DVec3 point) const { return direction_of(point - eye); }

    double nearness_at(double depth) const { return perspective ? 1 / depth : -depth; }
    double depth_at(double nearness) const { return perspective ? 1 / nearness : -nearness; }
};

} // namespace frusta::detail
