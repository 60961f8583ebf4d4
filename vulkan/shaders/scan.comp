// Turns the tiles' counts into their places in the list, with one workgroup for each view in hand.
#version 450
#include "interface.glsl"
#include "prefix_sum.glsl"

layout(set = 0, binding = counts_binding) writeonly buffer Counts { FrustaCount counts[]; };

void main() {
    uint view = gl_WorkGroupID.x;
    uint part = rank();
    uint share = (dispatch.tiles + columns - 1u) / columns;
    uint first = tally_at(view, min(part * share, dispatch.tiles));
    uint end = tally_at(view, min((part + 1u) * share, dispatch.tiles));

    uint sum = 0u;
    for (uint i = first; i < end; ++i) sum += scratch[i];
    uint place = sum_before(sum);
    for (uint i = first; i < end; ++i) {
        uint count = scratch[i];
        scratch[i] = place;
        place += count;
    }
    if (part == columns - 1u) {
        scratch[end] = place;
        if (dispatch.pass == history_pass) return;
        // Meshlets past the capacity were not tested, so they count as visible and not written.
        uint meshlets = has_meshlets && dispatch.step == testing ? scratch[dispatch.first_sum + (dispatch.objects + tile_size - 1u) / tile_size] : 0u;
        counts[dispatch.first_list + dispatch.view + view] = FrustaCount(
            min(place, list_capacity(dispatch.view + view)), place + meshlets - min(meshlets, dispatch.meshlet_capacity));
    }
}
