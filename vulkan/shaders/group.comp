// Turns one view's bits into an instanced draw for each mesh and level, by a counting sort in four steps. Clearing and
// summing take one workgroup.
#version 450
#include "interface.glsl"
#include "meshes.glsl"
#include "prefix_sum.glsl"

layout(set = 1, binding = list_binding) writeonly buffer Indices { uint indices[]; };
layout(set = 1, binding = draws_binding) buffer Draws { Draw draws[]; };

uint draw_count() { return dispatch.mesh_count * levels_of_mesh; }

void clear_draws() {
    for (uint i = gl_LocalInvocationIndex; i < draw_count(); i += columns)
        draws[i] = draw_of(read_mesh(i / levels_of_mesh, i % levels_of_mesh), 0u, 0u);
}

// Placing counts the instances again.
void sum_draws() {
    uint share = (draw_count() + columns - 1u) / columns;
    uint first = min(rank() * share, draw_count());
    uint end = min(first + share, draw_count());
    uint sum = 0u;
    for (uint i = first; i < end; ++i) sum += draws[i].instance_count;
    uint place = sum_before(sum);
    for (uint i = first; i < end; ++i) {
        draws[i].first_instance = place;
        place += draws[i].instance_count;
        draws[i].instance_count = 0u;
    }
}

// Returns the instance's place in its draw. A subgroup adds those of its least draw at once, or with few meshes all
// its invocations would wait for each other.
uint add_instance(uint draw) {
    uint least = subgroupMin(draw);
    uint alike = draw == least ? 1u : 0u;
    uint before = subgroupExclusiveAdd(alike);
    uint count = subgroupAdd(alike);
    bool adds = draw != ~0u && (alike == 0u || before == 0u);
    uint place = adds ? atomicAdd(draws[draw].instance_count, alike != 0u ? count : 1u) : 0u;
    uint shared_place = subgroupMax(alike * place);
    return alike != 0u ? shared_place + before : place;
}

void add_instances() {
    uint kept = scratch[column_at(0u, own_tile())];
    for (uint pending = subgroupOr(kept); pending != 0u; pending &= pending - 1u) {
        uint row = findLSB(pending);
        uint object = object_at(row);
        uint draw = (kept >> row & 1u) != 0u ? mesh_of(object) * levels_of_mesh + level_of(object) : ~0u;
        uint place = add_instance(draw);
        if (dispatch.step == placing && draw != ~0u)
            indices[draws[draw].first_instance + place] = dispatch.first_tile * tile_size + object;
    }
}

void main() {
    if (dispatch.step == clearing)
        clear_draws();
    else if (dispatch.step == summing)
        sum_draws();
    else
        add_instances();
}
