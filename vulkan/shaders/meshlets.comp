// Numbers the meshlets of the objects that one view keeps, and later tests them, a tile of numbers to a workgroup.
#version 450
#include "interface.glsl"
#include "bounds.glsl"
#include "history.glsl"
#include "kept.glsl"
#include "meshes.glsl"
#include "numbers.glsl"
#include "runs.glsl"
#include <frusta/glsl/rules.glsl>
#include <frusta/glsl/meshlet.glsl>

layout(set = 0, binding = meshlets_binding) readonly buffer Meshlets { uvec4 meshlet_quads[]; };

// Each object's start counts from its tile's, and the tile's count becomes that of its meshlets.
void number_meshlets() {
    if (scratch[tally_at(0u, own_tile())] == 0u) return;
    uint run;
    uint bits = take_run(scratch[column_at(0u, own_tile())], run);
    uint first = own_tile() * tile_size + 32u * run;
    uint sum = 0u;
    for (uint pending = bits; pending != 0u; pending &= pending - 1u) sum += read_meshlet_range(first + findLSB(pending)).count;
    uint start = sum_before(sum);
    for (uint i = 0u; i < 32u; ++i) {
        scratch[dispatch.first_start + first + i] = start;
        if ((bits >> i & 1u) != 0u) start += read_meshlet_range(first + i).count;
    }
    if (run == columns - 1u) scratch[tally_at(0u, own_tile())] = start;
}

uint meshlet_bits() { return history_bits_of_meshlet * dispatch.meshlet_capacity; }

// The meshlets of one object keep their order, so that they never share a bit.
uint history_bit(uvec2 pair) {
    uint first = 32u * dispatch.history_words - meshlet_bits();
    uint hash = pair.x * 0x9e3779b1u;
    return first + ((hash ^ hash >> 15) * 0x85ebca6bu / 2u + pair.y) % meshlet_bits();
}

bool was_visible(uvec2 pair) {
    uint column_word = pair.x / tile_size * columns + pair.x % columns;
    uint bit = history_bit(pair);
    return (last_frame(column_word) >> pair.x / columns % rows & last_frame(bit / 32u) >> bit % 32u & 1u) != 0u;
}

bool keeps_meshlet(uvec2 pair) {
    if (has_occlusion && dispatch.view == 0u && dispatch.pass == first_pass && !was_visible(pair)) return false;
    uint at = element(meshlets_binding, pair.y);
    FrustaMeshlet meshlet = frusta_meshlet(meshlet_quads[at], meshlet_quads[at + 1u], meshlet_quads[at + 2u]);
    mat4 world = read_matrix(pair.x);
    vec4 sphere = matrix_layout == no_matrices ? meshlet.sphere : frusta_transformed(meshlet.sphere, world);
    if (!frusta_intersects(dispatch.view, sphere) || frusta_faces_away(dispatch.view, meshlet, world)) return false;
    if (!tests_pyramid()) return true;
    if (frusta_hides(0u, sphere)) return false;
    atomicOr(history[history_bit(pair) / 32u], 1u << history_bit(pair) % 32u);
    return !was_visible(pair);
}

void main() {
    if (dispatch.step == numbering) {
        number_meshlets();
        return;
    }
    kept[0] = 0u;
    for (uint row = 0u; row < rows && object_at(row) < numbered_meshlets(); ++row)
        kept[0] |= keeps_meshlet(object_and_meshlet(object_at(row))) ? 1u << row : 0u;
    store_kept();
}
