// Makes six levels of a depth pyramid from a square of 64 by 64 texels, so that an image of up to 4,096 pixels each way
// takes two dispatches. It is compiled for one sample, and with MULTISAMPLED for several.
#extension GL_EXT_samplerless_texture_functions : require
#include "layouts.glsl"
#include <frusta/glsl/closeness.glsl>
#include <frusta/glsl/view.glsl>

layout(local_size_x = columns) in;
layout(push_constant) uniform Constants { PyramidDispatch dispatch; };
layout(binding = quads_binding) buffer Pyramid {
    FrustaPyramid pyramid;
    uvec2 quads[];
};

#ifdef MULTISAMPLED
layout(binding = depth_binding) uniform texture2DMS depth;
bool has_sample(int i) { return int(dispatch.samples) - i > 0; }
#else
layout(binding = depth_binding) uniform texture2D depth;
bool has_sample(int i) { return i == 0; }
#endif
float read_depth(uvec2 pixel, int which) { return texelFetch(depth, ivec2(pixel), which).x; }

// The farthest of each quad, which are the texels of the next level. Odd levels come after the room for even ones.
const uint quads_across = square_size / 2u;
shared uint farthest[quads_across * quads_across * 5u / 4u];
uint farthest_at(uint step, uint index) { return step % 2u * quads_across * quads_across + index; }

uvec2 texels_in(uint level) { return (uvec2(pyramid.width, pyramid.height) - 1u >> level) + 1u; }
uint first_quad(uint level) { return pyramid.first_quads[level / 4u][level % 4u]; }

uint farthest_of(uvec4 codes) { return min(min(codes.x, codes.y), min(codes.z, codes.w)); }
uint farthest_of(uvec2 quad) { return farthest_of(uvec4(quad & 0xffffu, quad >> 16)); }

// A quad at the edge repeats the last row or column, which no test reads.
uvec4 read_quad(uvec2 quad, uvec2 texels) {
    uvec2 a = min(2u * quad, texels - 1u);
    uvec2 b = min(2u * quad + 1u, texels - 1u);
    if (dispatch.first_level != 0u) {
        uvec2 rows = first_quad(dispatch.first_level - 1u) + uvec2(a.y, b.y) * texels.x;
        return uvec4(farthest_of(quads[rows.x + a.x]), farthest_of(quads[rows.x + b.x]),
                     farthest_of(quads[rows.y + a.x]), farthest_of(quads[rows.y + b.x]));
    }
    vec4 closeness = vec4(1.0);
    for (int i = 0; has_sample(i); ++i) {
        vec4 depths = vec4(read_depth(a, i), read_depth(uvec2(b.x, a.y), i), read_depth(uvec2(a.x, b.y), i), read_depth(b, i));
        closeness = min(closeness, (depths - dispatch.far_depth) * dispatch.closeness_per_depth);
    }
    return uvec4(frusta_closeness_code(closeness.x), frusta_closeness_code(closeness.y),
                 frusta_closeness_code(closeness.z), frusta_closeness_code(closeness.w));
}

uvec4 read_shared_quad(uint step, uvec2 quad, uint across) {
    uint at = farthest_at(step - 1u, 4u * quad.y * across + 2u * quad.x);
    return uvec4(farthest[at], farthest[at + 1u], farthest[at + 2u * across], farthest[at + 2u * across + 1u]);
}

void make_level(uint step) {
    uint level = dispatch.first_level + step;
    uint across = quads_across >> step;
    uvec2 texels = texels_in(level);
    uvec2 size = level < pyramid_levels ? texels_in(level + 1u) : uvec2(0u);
    uint first = first_quad(level % pyramid_levels);
    for (uint done = 0u; done < across * across; done += columns) {
        uint i = done + gl_LocalInvocationIndex;
        if (across * across < columns && i >= across * across) break;
        uvec2 own = uvec2(i % across, i / across);
        uvec2 quad = gl_WorkGroupID.xy * across + own;
        uvec4 codes = step == 0u ? read_quad(quad, texels) : read_shared_quad(step, own, across);
        farthest[farthest_at(step, i)] = farthest_of(codes);
        if (all(lessThan(quad, size))) quads[first + quad.y * size.x + quad.x] = codes.xz | codes.yw << 16;
    }
    barrier();
}

// Written out, so that each level's sizes are constants.
void main() {
    make_level(0u);
    make_level(1u);
    make_level(2u);
    make_level(3u);
    make_level(4u);
    make_level(5u);
}
