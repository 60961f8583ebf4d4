#version 450

layout(push_constant) uniform Camera { mat4 view_projection; };
layout(binding = 0) readonly buffer Boxes { float boxes[]; };

// One entry of a list to an instance.
layout(location = 0) in uint object;

layout(location = 0) flat out vec4 color;
invariant gl_Position;

void main() {
    // The index is a corner in its low three bits, and the level of detail above them.
    uvec3 at = 6u * object + uvec3(0, 1, 2) + 3u * (uvec3(gl_VertexIndex) >> uvec3(0, 1, 2) & 1u);
    gl_Position = view_projection * vec4(boxes[at.x], boxes[at.y], boxes[at.z], 1);

    // Each box has a colour of its own for each level, so that a missing one shows even against its neighbour.
    color = unpackUnorm4x8((2u * object + uint(gl_VertexIndex >> 3) + 1u) * 0x9e3779b1u);
}
