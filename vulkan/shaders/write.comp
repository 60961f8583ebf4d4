// The last pass: turns one view's bits into its list, in ascending order.
#version 450
#include "interface.glsl"
#include "prefix_sum.glsl"

layout(set = 0, binding = 4) readonly buffer Meshes { uint meshes[]; };
layout(set = 0, binding = 6) readonly buffer Scratch { uint scratch[]; };
layout(set = 1, binding = 0) writeonly buffer List { uint list[]; };

// A run is 32 objects side by side in a row.
const uint runs_in_row = columns / 32u;

// A spare word after every 32 spreads the runs of a row over the memory banks.
shared uint column_bits[runs_in_row * 33u];
shared uint run_bits[columns];
shared uint run_places[columns];

void write_entry(uint place, uint object) {
    uint index = dispatch.first_tile * tile_size + object;
    if (!writes_draws) {
        list[place] = index;
        return;
    }
    uint mesh = element(dispatch.meshes, object);
    uint index_count = meshes[mesh], first_index = meshes[mesh + 1u], vertex_offset = meshes[mesh + 2u];
    list[5u * place] = index_count;
    list[5u * place + 1u] = 1u;
    list[5u * place + 2u] = first_index;
    list[5u * place + 3u] = vertex_offset;
    list[5u * place + 4u] = index;
}

void main() {
    uint column = gl_LocalInvocationIndex;
    uint tile = dispatch.first_tile + gl_WorkGroupID.x;
    uint capacity = list_capacity(dispatch.view);
    uint tile_place = scratch[tally_at(dispatch.view, tile)];
    if (tile_place >= min(scratch[tally_at(dispatch.view, tile + 1u)], capacity)) return;

    uint kept = scratch[column_at(dispatch.view, tile)];
    column_bits[column + column / 32u] = kept;
    uint run = rank();
    uint bits = 0u;
    for (uint i = 0u; i < 32u; ++i) bits |= (column_bits[run % runs_in_row * 33u + i] >> run / runs_in_row & 1u) << i;
    run_bits[run] = bits;
    run_places[run] = tile_place + sum_before(bitCount(bits));
    barrier();

    // A subgroup takes each row together, so that its writes fall side by side.
    uint earlier = (1u << column % 32u) - 1u;
    for (uint pending = subgroupOr(kept); pending != 0u; pending &= pending - 1u) {
        uint row = findLSB(pending);
        uint own_run = row * runs_in_row + column / 32u;
        uint place = run_places[own_run] + bitCount(run_bits[own_run] & earlier);
        if ((kept >> row & 1u) != 0u && place < capacity)
            write_entry(place, gl_WorkGroupID.x * tile_size + row * columns + column);
    }
}
