// A user's shader on the installed tests: one flag for each sphere.
#version 450
layout(local_size_x = 1) in;

#include <frusta/glsl/view.glsl>
layout(binding = 0) uniform Views { FrustaView frusta_views[1]; };
#include <frusta/glsl/cull.glsl>

layout(binding = 1) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 2) writeonly buffer Flags { uint flags[]; };

void main() { flags[gl_WorkGroupID.x] = frusta_intersects(0u, spheres[gl_WorkGroupID.x]) ? 1u : 0u; }
