// What the passes share with each other and with src/interface.hpp.
//
// A workgroup takes one tile: 32 rows of 128 objects. A row is a cluster, and each invocation has one column.
#extension GL_KHR_shader_subgroup_arithmetic : require

const uint columns = 128u;
const uint rows = 32u;
const uint tile_size = rows * columns;

layout(local_size_x = 128) in;

const uint shape_sphere = 0u, shape_box = 1u, shape_padded_box = 2u;
const uint no_matrices = 0u, columns_4x4 = 1u, rows_3x4 = 2u, columns_4x3 = 3u, rows_4x4 = 4u;

layout(constant_id = 0) const uint shape = shape_sphere;
layout(constant_id = 1) const uint matrix_layout = no_matrices;
layout(constant_id = 2) const bool has_layers = false;
layout(constant_id = 3) const bool has_clusters = false;
layout(constant_id = 4) const bool writes_draws = false;
layout(constant_id = 5) const uint max_views = 1u;

// In units of the array's own element type.
struct Spacing {
    uint first;
    uint stride;
};

// A chunk is as many objects as one dispatch can reach.
layout(push_constant) uniform Dispatch {
    Spacing bounds, matrices, layers, meshes;
    uint views;
    uint tiles;         // in all the chunks
    uint first_tile;    // of this chunk
    uint objects;       // in this chunk
    uint first_cluster; // to fit, within this chunk
    uint view;          // to write
} dispatch;

#include <frusta/glsl/view.glsl>
layout(set = 0, binding = 0) uniform Views { FrustaView frusta_views[max_views]; };

struct Cluster {
    vec3 low;
    uint has_empty_box;
    vec3 high;
    uint unused;
};

uint element(Spacing spacing, uint object) { return spacing.first + object * spacing.stride; }

// The scratch buffer holds a word for each column, with a bit for each of its objects that is kept. After those comes
// each tile's count, which the scan turns into the tile's place in the list.
uint column_at(uint view, uint tile) { return (view * dispatch.tiles + tile) * columns + gl_LocalInvocationIndex; }
uint tally_at(uint view, uint tile) {
    return dispatch.views * dispatch.tiles * columns + view * (dispatch.tiles + 1u) + tile;
}

uint list_capacity(uint view) { return frusta_views[view].user; }
