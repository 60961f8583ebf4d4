// What a workgroup keeps of its tile in each view, and how that is stored for the next pass.

// Sets of rows, a bit for each.
uint kept[most_views];
shared uint tally[most_views];

// The whole workgroup calls it.
void store_kept() {
    uint column = gl_LocalInvocationIndex;
    if (is_view(column)) tally[column] = 0u;
    barrier();
    for (uint view = 0u; is_view(view); ++view) {
        scratch[column_at(view, own_tile())] = kept[view];
        uint count = subgroupAdd(bitCount(kept[view]));
        if (subgroupElect()) atomicAdd(tally[view], count);
    }
    barrier();
    if (is_view(column)) scratch[tally_at(column, own_tile())] = tally[column];
}
