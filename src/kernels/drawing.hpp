// The kernels that draw occluders, and what they work on. docs/guarantee.md explains patches, sheets and footprints.
#pragma once

#include "geometry/affine.hpp"
#include "kernels/depth.hpp"
#include "kernels/layout.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace frusta::detail {

// Triangles that are joined by edges. The kernels read it four floats at a time.
struct Patch {
    struct Axis {
        Vec3 direction;
        float half_length;
    };

    // The box around it. The last axis is its mean normal.
    Vec3 center;
    float spread; // about the sine of how far its triangles turn from that normal; 1 if it is closed
    std::array<Axis, 3> axes;
    float radius;
    float size;          // the square root of its area
    float size_for_work; // that over the square root of the work of dividing it
    std::uint32_t child_count, first_child;
    std::uint32_t first_edge, edge_count;
    std::uint32_t first_leaf, leaf_count; // leaves are numbered so that those of a patch are consecutive
};

// What is no deeper than this many cells are wide is taken to be at its farthest depth all over.
inline constexpr float shallow_in_cells = 10;

// A mesh as one eye sees it. Screen space is that of a Screen.
struct PatchView {
    const Patch* patches;
    std::array<Plane, 3> to_screen;
    Vec3 error; // of any point in screen space
    std::span<const Plane> clips;
    bool perspective;
    int width, height;
    float cells_per_unit; // at a depth of 1, if in perspective
    // In perspective, the mesh is cut at this depth. Anything nearer is clipped away, or too uncertain on the screen.
    float least_depth;

    // These only guide the choice of patches. They are in the mesh's own space.
    Vec3 eye;
    float eye_weight;           // 0 if `eye` is a direction
    float facing_per_thickness; // times a patch's thickness: how squarely it has to face the eye to count as shallow
    bool both_sides;
};

// A bit for each patch: those to divide, and those to draw from the front or from behind.
struct PatchVerdicts {
    Word divide, front, back;
};

// The function x * tile column + y * tile row + at_zero.
struct Slope {
    float x, y, at_zero;
};

// Where on the screen a patch may be, and how near. It stands for the patch's box.
struct Footprint {
    // In each tile, the box's nearness is at least `bound`. For a face that is turned to the eye, its negation is.
    struct Face {
        Slope bound;
        float is_front;
    };
    // Each kind needs all that those before it do.
    enum class Kind : std::uint32_t { shallow, with_faces, clipped, cut };

    Rect tiles;
    float least, greatest;
    float nearest_allowed; // what is nearer may be cut away
    Kind kind;
    std::array<Face, 6> faces;
};

// In a tile, what has a nearness of n or less is not clipped if side + by_nearness * n is 0 or more.
struct ClipTest {
    Slope side;
    float by_nearness;
};

// Leaves are numbered from 1.
inline constexpr std::uint32_t no_leaf = 0;

// An edge on the boundary of a patch.
struct BoundaryEdge {
    std::uint32_t from, to;  // vertices, in the order of their triangle
    std::uint32_t neighbour; // the leaf on the other side
};

// The same in screen space. It has its triangle on its left.
struct Edge {
    DVec3 from, to;
    bool is_open; // its mesh has no triangle on the other side
};

// Some of those, with an array for each coordinate of their ends.
struct EdgeBatch {
    static constexpr std::size_t capacity = 128, ends = 2 * capacity;

    std::size_t size = 0;
    std::array<double, ends> x, y, depth;
    std::array<bool, capacity> is_open;

    Edge operator[](std::size_t i) const {
        return {{x[2 * i], y[2 * i], depth[2 * i]}, {x[2 * i + 1], y[2 * i + 1], depth[2 * i + 1]}, is_open[i]};
    }

    void append(const Edge& edge) {
        std::size_t i = 2 * size;
        for (const DVec3& end : {edge.from, edge.to}) {
            x[i] = end.x;
            y[i] = end.y;
            depth[i++] = end.z;
        }
        is_open[size++] = edge.is_open;
    }
};

// The way from a mesh to screen space.
struct EdgeView {
    const Vec3* positions;
    Affine world;
    DVec3 eye;
    std::array<DVec3, 3> rows;
};

// And from there to the screen.
struct EdgeProjection {
    double slant;      // 1 in perspective, and else 0
    double error;      // in cells, at a depth of 1 if in perspective
    double right, top; // of the guard band
    bool reversed;     // the edges have to be turned round

    // The last coordinate is the error.
    DVec3 projected(DVec3 point) const { return 1 / (slant * point.z + (1 - slant)) * DVec3{point.x, point.y, error}; }
};

// How many edges are within the guard band, and how many others may matter.
struct ProjectedEdges {
    std::size_t within, crossing;
    bool any_past_right;
};

// An edge of an outline, which has what it bounds on its left. Its true place is within `error` of this, in x and y.
struct OutlineEdge {
    float from_x, from_y, to_x, to_y;
    float error;
};
// An edge may reach this many cells past the screen, and its error is less.
inline constexpr int guard_band = 16;

// Collects one sheet. It starts as zeros, but for `least`, and commit() leaves it so.
struct SheetGrid {
    // What is kept for each strip: a bit for each cell that the outline touches, three bits for each cell that count
    // the outline's crossings from the strip's start, and the sum of those crossings.
    static constexpr int values_per_strip = 5;

    int width, height;
    std::uint32_t* strips;
    Word* touched_strips;        // a word for each row of tiles
    std::int32_t* windings_left; // for each row, the sum of the crossings that are left of the screen
    float* least;                // for each tile, the sheet's least nearness. It starts at infinity.
};

struct DrawingKernels {
    std::int64_t target;

    // These read the indices of patches up to a whole number of vectors. The first takes a run at most, and divides no
    // patch whose size_for_work is under `least_size`, which is at a depth of 1 if in perspective.
    PatchVerdicts (*judge_patches)(const PatchView& view, std::span<const std::uint32_t> indices, float least_size);
    void (*make_footprints)(const PatchView& view, std::span<const std::uint32_t> indices, Footprint* footprints);

    // Appends them to the batch.
    void (*place_edges)(const EdgeView& view, std::span<const BoundaryEdge> edges, EdgeBatch& batch);
    // Writes the edges that are within the guard band, and the positions of those that cross it or lie to its left.
    ProjectedEdges (*project_edges)(const EdgeBatch& batch, const EdgeProjection& view, OutlineEdge* within,
                                    std::uint16_t* crossing);

    // These draw a sheet, in this order. The outline widens `changed`, which the others stay within. commit() returns
    // about how many cells the sheet covers twice.
    void (*add_outline)(const SheetGrid& sheet, std::span<const OutlineEdge> edges, Rect& changed);
    void (*add_footprints)(const SheetGrid& sheet, Rect changed, std::span<const Footprint> footprints,
                           std::span<const ClipTest> clips);
    std::size_t (*commit)(const SheetGrid& sheet, Rect changed, const DepthGrid& grid);
};

// For the instruction set of kernels().
const DrawingKernels& drawing_kernels();

} // namespace frusta::detail
