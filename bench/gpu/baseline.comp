// The usual culling shader: one sphere to an invocation, six planes, and one atomic add for each that is visible.
#version 450
layout(local_size_x = 256) in;

layout(binding = 0) uniform Part {
    vec4 planes[6];
    uint first;
    uint count;
};
layout(binding = 1) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 2) buffer Counter { uint visible; };
layout(binding = 3) writeonly buffer List { uint list[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    vec4 sphere = spheres[i];
    bool inside = true;
    for (int p = 0; p < 6; ++p) inside = inside && dot(planes[p].xyz, sphere.xyz) + planes[p].w >= -sphere.w;
    if (inside) list[atomicAdd(visible, 1u)] = first + i;
}
