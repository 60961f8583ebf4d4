// The second pass, one workgroup to a view: turns the tiles' counts into their places in the list.
#version 450
#include "interface.glsl"
#include "prefix_sum.glsl"

struct Count {
    uint written;
    uint visible;
};

layout(set = 0, binding = 6) buffer Scratch { uint scratch[]; };
layout(set = 0, binding = 7) writeonly buffer Counts { Count counts[]; };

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
        counts[view] = Count(min(place, list_capacity(view)), place);
    }
}
