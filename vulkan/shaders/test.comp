// The first pass: reads each bound once, and leaves a bit for each object and a count for each tile, in every view.
#version 450
#include "interface.glsl"
#include "bounds.glsl"

layout(set = 0, binding = 3) readonly buffer Layers { uint layers[]; };
layout(set = 0, binding = 5) readonly buffer Clusters { Cluster clusters[]; };
layout(set = 0, binding = 6) writeonly buffer Scratch { uint scratch[]; };

// Loads that are in flight together hide each other's latency. An instance is several loads already.
// Keep the tests in a loop: written out, each draws its load down beside it on AMD's compiler.
const uint rows_at_once = matrix_layout == no_matrices ? 4u : 1u;

// Sets of rows, a bit for each.
shared uint accepted[max_views];
shared uint undecided[max_views];
shared uint tally[max_views];
uint kept[max_views];

uint object_at(uint row) { return gl_WorkGroupID.x * tile_size + row * columns + gl_LocalInvocationIndex; }

// The rows in which a column has an object.
uint rows_of(uint column) {
    uint count = (min(dispatch.objects - gl_WorkGroupID.x * tile_size, tile_size) + columns - 1u - column) / columns;
    return count == rows ? ~0u : (1u << count) - 1u;
}

bool is_view(uint view) { return view < max_views && (max_views == 1u || view < dispatch.views); }

void judge_cluster(uint row) {
    Cluster cluster = clusters[gl_WorkGroupID.x * rows + row];
    FrustaBox box = FrustaBox(cluster.low, cluster.high);
    for (uint view = 0u; is_view(view); ++view) {
        if (!frusta_intersects(view, box)) continue;
        if (cluster.has_empty_box == 0u && frusta_keeps_all(view, box))
            atomicOr(accepted[view], 1u << row);
        else
            atomicOr(undecided[view], 1u << row);
    }
}

void test_rows(uint pending) {
    while (pending != 0u) {
        uint row_bits[rows_at_once];
        vec4 row_spheres[rows_at_once];
        FrustaBox row_boxes[rows_at_once];
        uint row = 0u;
        for (uint i = 0u; i < rows_at_once; ++i) {
            // Past the end, repeating a row or an object is cheaper than a branch between the loads.
            row = pending != 0u ? findLSB(pending) : row;
            pending &= pending - 1u;
            row_bits[i] = 1u << row;
            uint object = min(object_at(row), dispatch.objects - 1u);
            if (shape == shape_sphere)
                row_spheres[i] = read_sphere(object);
            else
                row_boxes[i] = read_box(object);
        }
        for (uint view = 0u; is_view(view); ++view) {
            uint bits = 0u;
            for (uint i = 0u; i < rows_at_once; ++i) {
                bool seen = shape == shape_sphere ? frusta_intersects(view, row_spheres[i])
                                                  : frusta_intersects(view, row_boxes[i]);
                bits |= seen ? row_bits[i] : 0u;
            }
            kept[view] |= bits;
        }
    }
}

// Reads the layers of those objects only that some view keeps.
void apply_layers() {
    uint wanted = 0u;
    for (uint view = 0u; is_view(view); ++view) wanted |= kept[view];
    for (uint pending = subgroupOr(wanted); pending != 0u; pending &= pending - 1u) {
        uint row = findLSB(pending);
        if ((wanted >> row & 1u) == 0u) continue;
        uint mask = layers[element(dispatch.layers, object_at(row))];
        for (uint view = 0u; is_view(view); ++view) kept[view] &= frusta_in_layers(view, mask) ? ~0u : ~(1u << row);
    }
}

void main() {
    uint column = gl_LocalInvocationIndex;
    uint tile = dispatch.first_tile + gl_WorkGroupID.x;
    if (is_view(column)) {
        accepted[column] = 0u;
        undecided[column] = has_clusters ? 0u : rows_of(0u);
        tally[column] = 0u;
    }
    barrier();
    if (has_clusters) {
        if (column < bitCount(rows_of(0u))) judge_cluster(column);
        barrier();
    }

    uint pending = 0u;
    for (uint view = 0u; is_view(view); ++view) {
        kept[view] = 0u;
        pending |= undecided[view];
    }
    test_rows(pending);
    for (uint view = 0u; is_view(view); ++view) {
        // A view of no layers keeps nothing.
        uint present = rows_of(column) * min(frusta_views[view].layers, 1u);
        kept[view] = (kept[view] & undecided[view] | accepted[view]) & present;
    }
    if (has_layers) apply_layers();

    for (uint view = 0u; is_view(view); ++view) {
        scratch[column_at(view, tile)] = kept[view];
        uint count = subgroupAdd(bitCount(kept[view]));
        if (subgroupElect()) atomicAdd(tally[view], count);
    }
    barrier();
    if (is_view(column)) scratch[tally_at(column, tile)] = tally[column];
}
