// Reads an object's bound. All loads are of integers, since a load of a float may assume that it is finite.
#include <frusta/glsl/cull.glsl>

layout(set = 0, binding = bounds_binding) readonly buffer Spheres { uvec4 spheres[]; };
layout(set = 0, binding = bounds_binding) readonly buffer Boxes { uvec2 box_pairs[]; };
layout(set = 0, binding = matrices_binding) readonly buffer Matrices { uvec4 matrix_quads[]; };

mat4 read_matrix(uint object) {
    if (matrix_layout == no_matrices) return mat4(1.0);
    uint at = element(matrices_binding, object);
    bool has_last = matrix_layout == columns_4x4 || matrix_layout == rows_4x4;
    mat4 m = frusta_matrix(matrix_quads[at], matrix_quads[at + 1u], matrix_quads[at + 2u],
                           has_last ? matrix_quads[at + 3u] : floatBitsToUint(vec4(0.0, 0.0, 0.0, 1.0)));
    if (matrix_layout == columns_4x3) return mat4(mat4x3(m[0], m[1], m[2]));
    return matrix_layout == columns_4x4 ? m : transpose(m);
}

// A sphere's four floats, or a box's six.
struct BoundBits {
    uvec3 low, high;
};

BoundBits load_bound(uint object) {
    uint at = element(bounds_binding, object);
    if (shape == shape_sphere) return BoundBits(spheres[at].xyz, spheres[at].www);
    uvec2 a = box_pairs[at], b = box_pairs[at + 1u], c = box_pairs[at + 2u];
    return BoundBits(uvec3(a, b.x), shape == shape_box ? uvec3(b.y, c) : uvec3(c, box_pairs[at + 3u].x));
}

bool is_empty(BoundBits bits) { return shape != shape_sphere && frusta_is_empty(bits.low, bits.high); }

// These two are in the world.
vec4 sphere_of(BoundBits bits, uint object) {
    vec4 sphere = frusta_sphere(uvec4(bits.low, bits.high.x));
    return matrix_layout == no_matrices ? sphere : frusta_transformed(sphere, read_matrix(object));
}

FrustaBox box_of(BoundBits bits, uint object) {
    FrustaBox box = frusta_box(bits.low, bits.high);
    return matrix_layout == no_matrices ? box : frusta_transformed(box, read_matrix(object));
}
