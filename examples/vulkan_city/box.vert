#version 450

layout(push_constant) uniform Camera { mat4 view_projection; };

// One box to an instance. A draw's firstInstance picks it.
layout(location = 0) in vec3 low;
layout(location = 1) in vec3 high;

layout(location = 0) flat out vec3 color;

void main() {
    // The index is a corner in its low three bits, and its face's axis above them.
    bvec3 is_high = notEqual(gl_VertexIndex & ivec3(1, 2, 4), ivec3(0));
    gl_Position = view_projection * vec4(mix(low, high, is_high), 1);

    // Each box has its own tint, so that a missing one shows even against its neighbour.
    vec3 tint = unpackUnorm4x8(uint(gl_InstanceIndex) * 0x9e3779b9u).gba;
    color = mix(vec3(0.85, 0.8, 0.7), tint, 0.35) * vec3(0.6, 1, 0.8)[gl_VertexIndex >> 3];
}
