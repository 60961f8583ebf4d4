// Reads each bound once, and leaves a bit for each object and a count for each tile, in every view.
#version 450
#include "interface.glsl"
#include "bounds.glsl"
#include "kept.glsl"

layout(set = 0, binding = layers_binding) readonly buffer Layers { uint layers[]; };
layout(set = 0, binding = clusters_binding) readonly buffer Clusters { FrustaCluster clusters[]; };

// Loads that are in flight together hide each other's latency. An instance is several loads already.
// Keep the tests in a loop: written out, each draws its load down beside it on AMD's compiler.
const uint most_rows_at_once = 4u;
const uint rows_at_once = matrix_layout == no_matrices ? most_rows_at_once : 1u;

// Sets of rows, a bit for each.
shared uint accepted[most_views];
shared uint undecided[most_views];

// The rows in which a column has an object.
uint rows_of(uint column) {
    uint count = (min(dispatch.objects - gl_WorkGroupID.x * tile_size, tile_size) + columns - 1u - column) / columns;
    return count == rows ? ~0u : (1u << count) - 1u;
}

void judge_cluster(uint row) {
    FrustaCluster cluster = clusters[gl_WorkGroupID.x * rows + row];
    if (frusta_is_empty(cluster.min, cluster.max)) return;
    FrustaBox box = frusta_box(cluster.min, cluster.max);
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
        uint row_bits[most_rows_at_once];
        BoundBits row_bounds[most_rows_at_once];
        uint row = 0u;
        uint object = 0u;
        for (uint i = 0u; i < rows_at_once; ++i) {
            // Past the end, repeating a row or an object is cheaper than a branch between the loads.
            row = pending != 0u ? findLSB(pending) : row;
            pending &= pending - 1u;
            row_bits[i] = 1u << row;
            object = min(object_at(row), dispatch.objects - 1u);
            row_bounds[i] = load_bound(object);
        }
        // Only a matrix is read by `object`, and then there is one row.
        for (uint i = 0u; i < rows_at_once; ++i) {
            vec4 sphere;
            FrustaBox box;
            if (shape == shape_sphere) sphere = sphere_of(row_bounds[i], object);
            if (shape != shape_sphere) box = box_of(row_bounds[i], object);
            uint bit = is_empty(row_bounds[i]) ? 0u : row_bits[i];
            for (uint view = 0u; is_view(view); ++view)
                kept[view] |= (shape == shape_sphere ? frusta_intersects(view, sphere) : frusta_intersects(view, box)) ? bit : 0u;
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
        uint mask = layers[element(layers_binding, object_at(row))];
        for (uint view = 0u; is_view(view); ++view) kept[view] &= frusta_in_layers(view, mask) ? ~0u : ~(1u << row);
    }
}

void main() {
    uint column = gl_LocalInvocationIndex;
    if (is_view(column)) {
        accepted[column] = 0u;
        undecided[column] = has_clusters ? 0u : rows_of(0u);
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
    store_kept();
}
