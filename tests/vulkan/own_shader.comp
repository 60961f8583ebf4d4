// A user's shader on the installed tests: one flag for each meshlet.
#version 450
layout(local_size_x = 1) in;

#include <frusta/glsl/view.glsl>
layout(binding = 0) uniform Views {
    FrustaView frusta_views[1];
    FrustaRules frusta_rules[1];
};
layout(binding = 1) readonly buffer Pyramid {
    FrustaPyramid frusta_pyramid;
    uvec2 frusta_quads[];
};
#include <frusta/glsl/cull.glsl>
#include <frusta/glsl/rules.glsl>
#include <frusta/glsl/meshlet.glsl>
#include <frusta/glsl/occlusion.glsl>

layout(binding = 2) readonly buffer Meshlets { uvec4 meshlets[][3]; };
layout(binding = 3) writeonly buffer Flags { uint flags[]; };

void main() {
    uint i = gl_WorkGroupID.x;
    FrustaMeshlet meshlet = frusta_meshlet(meshlets[i][0], meshlets[i][1], meshlets[i][2]);
    bool kept = frusta_intersects(0u, meshlet.sphere) && frusta_passes(0u, frusta_measure(0u, meshlet.sphere)) &&
                !frusta_faces_away(0u, meshlet, mat4(1.0)) && !frusta_hides(0u, meshlet.sphere);
    flags[i] = kept ? 1u : 0u;
}
