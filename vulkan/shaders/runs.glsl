// Turns a tile's columns of bits into runs. A run is 32 objects side by side in a row.
#include "prefix_sum.glsl"

const uint runs_in_row = columns / 32u;

// A spare word after every 32 spreads the runs of a row over the memory banks.
shared uint column_bits[runs_in_row * 33u];

// The whole workgroup calls it. Each invocation gets one run, in the order that sum_before() goes by.
uint take_run(uint own_column, out uint run) {
    column_bits[gl_LocalInvocationIndex + gl_LocalInvocationIndex / 32u] = own_column;
    run = rank();
    uint bits = 0u;
    for (uint i = 0u; i < 32u; ++i) bits |= (column_bits[run % runs_in_row * 33u + i] >> run / runs_in_row & 1u) << i;
    return bits;
}
