// What the host shares with the passes. src/interface.hpp includes this file too, so it is written in what GLSL and C++
// have in common.

// A workgroup takes one tile: 32 rows of 128 objects. A row is a cluster, and each invocation has one column.
const uint columns = 128u;
const uint rows = 32u;
const uint tile_size = rows * columns;
// The scratch buffer has a word for each column of a tile, and one for the tile's count.
const uint words_of_tile = columns + 1u;
// No array is sized by a specialisation constant, which MoltenVK before 1.3 would ignore.
const uint most_views = 32u;

// In set 0, which belongs to a chunk of objects. The arrays come first.
const uint bounds_binding = 0u, matrices_binding = 1u, layers_binding = 2u, meshes_binding = 3u;
const uint mesh_indices_binding = 4u, levels_binding = 5u, meshlets_binding = 6u, meshlet_meshes_binding = 7u;
const uint array_count = 8u;
const uint clusters_binding = 8u, scratch_binding = 9u, counts_binding = 10u, history_binding = 11u;
const uint pyramid_binding = 12u, views_binding = 13u;
const uint binding_count = 14u;
// In set 1, which belongs to one list.
const uint list_binding = 0u, draws_binding = 1u;
const uint output_count = 2u;

// The specialisation constants, and their values.
const uint shape_constant = 0u, matrix_constant = 1u, layers_constant = 2u, clusters_constant = 3u;
const uint draws_constant = 4u, views_constant = 5u, levels_constant = 6u, occlusion_constant = 7u;
const uint meshlets_constant = 8u;
const uint constant_count = 9u;
const uint shape_sphere = 0u, shape_box = 1u, shape_padded_box = 2u;
const uint columns_4x4 = 0u, rows_3x4 = 1u, columns_4x3 = 2u, rows_4x4 = 3u, no_matrices = 4u;

// Which call is being recorded.
const uint only_pass = 0u, first_pass = 1u, second_pass = 2u, history_pass = 3u;
// The steps of group.comp, and of meshlets.comp.
const uint clearing = 0u, counting = 1u, summing = 2u, placing = 3u;
const uint numbering = 0u, testing = 1u;

// So that few meshlets share one.
const uint history_bits_of_meshlet = 4u;

// In units of the array's own element type.
struct Spacing {
    uint first;
    uint stride;
};

// The push constants. A chunk is as many objects as one dispatch can reach.
struct Dispatch {
    Spacing arrays[array_count];
    uint views, view, pass, step;
    uint first_word;    // of the tiles in hand, in the scratch buffer
    uint tiles;         // in all the chunks
    uint first_tile;    // of this chunk
    uint objects;       // in this chunk
    uint first_cluster; // to fit, within this chunk
    uint first_list;    // the first view's
    uint mesh_count;    // 0 if each object has its own
    uint history_words; // in each half of the history
    uint meshlet_count, meshlet_capacity;
    uint first_start;   // where each object's first meshlet is numbered, in the scratch buffer
    uint first_sum;     // and where each tile's is
};

// A workgroup of pyramid.comp makes this many levels of a square of texels.
const uint levels_at_once = 6u;
const uint square_size = 1u << levels_at_once;
const uint pyramid_levels = 16u;
const uint depth_binding = 0u, quads_binding = 1u;

struct PyramidDispatch {
    uint first_level;
    uint samples;
    float far_depth, closeness_per_depth;
};
