// What the passes over objects share.
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "layouts.glsl"
#include <frusta/glsl/view.glsl>

layout(local_size_x = columns) in;

layout(constant_id = shape_constant) const uint shape = shape_sphere;
layout(constant_id = matrix_constant) const uint matrix_layout = no_matrices;
layout(constant_id = layers_constant) const bool has_layers = false;
layout(constant_id = clusters_constant) const bool has_clusters = false;
layout(constant_id = draws_constant) const bool writes_draws = false;
layout(constant_id = views_constant) const uint max_views = 1u;
layout(constant_id = levels_constant) const uint level_count = 0u;
layout(constant_id = occlusion_constant) const bool has_occlusion = false;
layout(constant_id = meshlets_constant) const bool has_meshlets = false;

layout(push_constant) uniform Constants { Dispatch dispatch; };

layout(set = 0, binding = views_binding) uniform Views { FrustaView frusta_views[most_views]; };
layout(set = 0, binding = scratch_binding) buffer Scratch {
    FrustaRules frusta_rules[most_views];
    uint scratch[];
};

uint element(uint binding, uint index) { return dispatch.arrays[binding].first + index * dispatch.arrays[binding].stride; }

bool is_view(uint view) { return view < max_views && (max_views == 1u || view < dispatch.views); }

uint own_tile() { return dispatch.first_tile + gl_WorkGroupID.x; }

// Within the chunk.
uint object_at(uint row) { return gl_WorkGroupID.x * tile_size + row * columns + gl_LocalInvocationIndex; }

// For each view in hand, the scratch buffer holds a word for each column, with a bit for each of its objects that is
// kept. After those comes each tile's count, which the scan turns into the tile's place in the list, and their sum.
uint words_at(uint view) { return dispatch.first_word + view * (dispatch.tiles * words_of_tile + 1u); }
uint column_at(uint view, uint tile) { return words_at(view) + tile * columns + gl_LocalInvocationIndex; }
uint tally_at(uint view, uint tile) { return words_at(view) + dispatch.tiles * columns + tile; }

uint list_capacity(uint view) { return frusta_views[view].user; }
