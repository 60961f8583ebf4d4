// Reads an object's bound, in the world.
#include <frusta/glsl/cull.glsl>

layout(set = 0, binding = 1) readonly buffer Spheres { vec4 spheres[]; };
layout(set = 0, binding = 1) readonly buffer Boxes { vec2 box_pairs[]; };
layout(set = 0, binding = 2) readonly buffer Matrices { vec4 matrix_quads[]; };

mat4 read_matrix(uint object) {
    uint at = element(dispatch.matrices, object);
    vec4 a = matrix_quads[at], b = matrix_quads[at + 1u], c = matrix_quads[at + 2u];
    if (matrix_layout == columns_4x3) return mat4(mat4x3(a, b, c));
    if (matrix_layout == rows_3x4) return transpose(mat4(a, b, c, vec4(0.0, 0.0, 0.0, 1.0)));
    vec4 d = matrix_quads[at + 3u];
    return matrix_layout == columns_4x4 ? mat4(a, b, c, d) : transpose(mat4(a, b, c, d));
}

vec4 read_sphere(uint object) {
    vec4 sphere = spheres[element(dispatch.bounds, object)];
    return matrix_layout == no_matrices ? sphere : frusta_transformed(sphere, read_matrix(object));
}

FrustaBox read_box(uint object) {
    uint at = element(dispatch.bounds, object);
    vec2 a = box_pairs[at], b = box_pairs[at + 1u], c = box_pairs[at + 2u];
    FrustaBox box = FrustaBox(vec3(a, b.x), shape == shape_box ? vec3(b.y, c) : vec3(c, box_pairs[at + 3u].x));
    return matrix_layout == no_matrices ? box : frusta_transformed(box, read_matrix(object));
}
