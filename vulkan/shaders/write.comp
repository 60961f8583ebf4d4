// Turns one view's bits into its list, in ascending order.
#version 450
#include "interface.glsl"
#include "meshes.glsl"
#include "numbers.glsl"
#include "runs.glsl"

layout(set = 0, binding = meshlet_meshes_binding) readonly buffer MeshletMeshes { uint meshlet_meshes[]; };
layout(set = 1, binding = list_binding) writeonly buffer Indices { uint indices[]; };
layout(set = 1, binding = list_binding) writeonly buffer Draws { Draw draws[]; };

shared uint run_bits[columns];
shared uint run_places[columns];

void write_meshlet(uint place, uvec2 pair) {
    if (!writes_draws) {
        indices[2u * place] = pair.x;
        indices[2u * place + 1u] = pair.y;
        return;
    }
    uint at = element(meshlet_meshes_binding, pair.y);
    draws[place] = draw_of(FrustaMesh(meshlet_meshes[at], meshlet_meshes[at + 1u], int(meshlet_meshes[at + 2u])), 1u, pair.x);
}

void write_entry(uint place, uint object) {
    uint index = dispatch.first_tile * tile_size + object;
    if (has_meshlets)
        write_meshlet(place, object_and_meshlet(index));
    else if (writes_draws)
        draws[place] = draw_of(read_mesh(mesh_of(object), level_of(object)), 1u, index);
    else
        indices[place] = index;
}

void main() {
    uint column = gl_LocalInvocationIndex;
    uint capacity = list_capacity(dispatch.view);
    uint tile_place = scratch[tally_at(0u, own_tile())];
    if (tile_place >= min(scratch[tally_at(0u, own_tile() + 1u)], capacity)) return;

    uint kept = scratch[column_at(0u, own_tile())];
    uint run;
    uint bits = take_run(kept, run);
    run_bits[run] = bits;
    run_places[run] = tile_place + sum_before(bitCount(bits));
    barrier();

    // A subgroup takes each row together, so that its writes fall side by side.
    uint earlier = (1u << column % 32u) - 1u;
    for (uint pending = subgroupOr(kept); pending != 0u; pending &= pending - 1u) {
        uint row = findLSB(pending);
        uint own_run = row * runs_in_row + column / 32u;
        uint place = run_places[own_run] + bitCount(run_bits[own_run] & earlier);
        if ((kept >> row & 1u) != 0u && place < capacity) write_entry(place, object_at(row));
    }
}
