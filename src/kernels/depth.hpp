// The grid that occluders are drawn into, and bounds are tested against.
//
// Positions on the screen are in cells. Depth is held as *nearness*, which is linear across the screen for a plane:
// 1 / depth in perspective, and -depth in a parallel view.
#pragma once

#include "frusta/shapes.hpp"

#include <array>
#include <cstddef>

namespace frusta::detail {

// A tile is this many cells wide and high, so its cells fill the bits of a word.
inline constexpr int tile_size = 8;
// A row of cells is drawn in strips, which fill the bits of a lane. A screen's sides are multiples of this.
inline constexpr int strip_size = 32;
inline constexpr int longest_side = 64 * strip_size;

// The nearness of a cell that nothing covers.
inline constexpr float uncovered = -infinity;

// Cells or tiles, both ends included.
struct Rect {
    int left, bottom, right, top;

    bool empty() const { return left > right || bottom > top; }
};

// Everything in a cell that is less near than the cell's value is hidden.
struct DepthGrid {
    int width, height; // in cells
    // For each tile, the least and the greatest value of its cells. Three more arrays follow `least`: the least of the
    // tile and the one to its right, the one above it, and all four. summarize() makes those.
    float *least, *greatest;
    // 64 for each tile, row by row. They hold only where the tile's values differ, and `least` overrides a lower one.
    float* cells;

    int columns() const { return width / tile_size; }
    int rows() const { return height / tile_size; }
    // The length of an array of tiles, which vectors may read past.
    std::size_t tiles_with_spare() const {
        return static_cast<std::size_t>(columns()) * static_cast<std::size_t>(rows() + 2) + 32;
    }
};

// How to project a bound, relative to `eye`. In perspective, the first two rows are then divided by the third.
struct DepthTest {
    DepthGrid grid;
    Vec3 eye;
    std::array<Vec3, 3> rows;
    bool perspective;
    // A bound first grows by `error`, and by `relative_error` times its distance from the eye.
    float error, relative_error;
    float padding; // of its rectangle, in cells
    // All that is behind the occluders is in this box. It spares most of the work above an open ground.
    Box shadow;
};

} // namespace frusta::detail
