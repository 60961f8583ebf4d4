// The test against a depth pyramid. Include cull.glsl first, and declare `frusta_rules` and the pyramid's buffer:
//
//     layout(binding = 1) readonly buffer Pyramid { FrustaPyramid frusta_pyramid; uvec2 frusta_quads[]; };
#ifndef FRUSTA_OCCLUSION_GLSL
#define FRUSTA_OCCLUSION_GLSL

#include "closeness.glsl"

// Past either of these, a bound is kept.
const float frusta_projectable = 1e15f;
const int frusta_most_quads = 96;

// The pixels from `low` to `high` that a bound may put samples in, and the code of its greatest closeness.
struct FrustaFootprint {
    ivec2 low, high;
    uint closeness;
};

vec4 frusta_project(vec3 point) {
    vec4 clip;
    for (int i = 0; i < 4; ++i) clip[i] = frusta_sum(vec3(frusta_pyramid.rows[i]), point, frusta_pyramid.rows[i].w);
    return clip;
}

// For points whose coordinates are up to these sizes.
vec4 frusta_projection_error(vec3 sizes) {
    vec4 error;
    for (int i = 0; i < 4; ++i) error[i] = frusta_sum(vec3(frusta_pyramid.errors[i]), sizes, frusta_pyramid.errors[i].w);
    return error;
}

// Whether a point may be behind the eye, or so near it that dividing by its w could overflow.
bool frusta_is_near_eye(float least_w, vec4 error) {
    return least_w <= 4.0f * error.w + 1e-6f * (error.x + error.y + error.z) + 1e-20f;
}

// `low` and `high` hold x, y and closeness as they were computed.
FrustaFootprint frusta_footprint(uint view, vec3 low, vec3 high, vec4 error, float least_w) {
    vec2 size = vec2(frusta_pyramid.width, frusta_pyramid.height);
    vec3 room = (vec3(error) + error.w * max(abs(low), abs(high))) / (least_w - error.w);
    vec2 reach = vec2(room) + frusta_pyramid.reach + frusta_rules[view].widening_on_screen * size;
    // The last factor is for the rasterizer's interpolation.
    float closeness = (max(high.z + room.z, 0.0f) + frusta_pyramid.depth_step) * (1.0f + 1.0f / 4096.0f);
    return FrustaFootprint(ivec2(clamp(ceil(vec2(low) - reach - 0.5f), vec2(0.0f), size)),
                           ivec2(clamp(floor(vec2(high) + reach - 0.5f), vec2(-1.0f), size - 1.0f)),
                           frusta_closeness_code(closeness));
}

// A bit for each texel of a quad, row by row, from one for each column and one for each row.
uint frusta_texels(bvec2 first, bvec2 second) {
    return ((first.x ? 5u : 0u) | (second.x ? 10u : 0u)) & ((first.y ? 3u : 0u) | (second.y ? 12u : 0u));
}

// The texels of a quad in which the footprint may show. Bit 4 tells that it surely does: some pixel of a texel is as far
// as the texel, and all of that texel's are in the footprint.
uint frusta_open_texels(FrustaFootprint footprint, int level, ivec2 quad) {
    uint quads_in_row = (frusta_pyramid.width - 1u >> level + 1) + 1u;
    uvec2 codes = frusta_quads[frusta_pyramid.first_quads[level / 4][level % 4] + uint(quad.y) * quads_in_row + uint(quad.x)];
    uint open = ((codes.x & 0xffffu) <= footprint.closeness ? 1u : 0u) | (codes.x >> 16 <= footprint.closeness ? 2u : 0u) |
                ((codes.y & 0xffffu) <= footprint.closeness ? 4u : 0u) | (codes.y >> 16 <= footprint.closeness ? 8u : 0u);
    ivec2 start = quad << level + 1;
    ivec2 middle = start + (1 << level);
    open &= frusta_texels(lessThan(footprint.low, middle), greaterThanEqual(footprint.high, middle));
    ivec2 before = footprint.low - start;
    ivec2 after = footprint.high + 1 - middle;
    uint covered = frusta_texels(greaterThanEqual(min(-before, after), ivec2(0)),
                                 greaterThanEqual(min(-before + (1 << level), after - (1 << level)), ivec2(0)));
    return (open & covered) != 0u ? 16u : open;
}

// Goes down the pyramid where a texel reaches past the footprint, as far as single pixels.
bool frusta_hides(FrustaFootprint footprint) {
    ivec2 span = footprint.high - footprint.low;
    if (min(span.x, span.y) < 0) return true;
    // At this level it lies in up to 2 by 2 quads, which stand in for the texels of the level above.
    int top = max(findMSB(max(span.x, span.y)), 0);
    ivec2 first = footprint.low >> top + 1;
    // Four bits for each level from there down: the texels that are still to be looked into.
    uint pending = frusta_texels(bvec2(true), greaterThan(footprint.high >> top + 1, first));
    int level = top + 1;
    ivec2 quad = ivec2(0);
    for (int visits = 0; visits < frusta_most_quads; ++visits) {
        if (pending == 0u) return true;
        int finished = findLSB(pending) / 4;
        pending = pending >> 4 * finished;
        quad = quad >> finished;
        level += finished;
        if (pending >> 28 != 0u) return false;

        int texel = findLSB(pending);
        quad = 2 * quad + ivec2(texel % 2, texel / 2);
        --level;
        uint open = frusta_open_texels(footprint, level, (first << top - level) + quad);
        if (open == 16u) return false;
        pending = (pending & pending - 1u) << 4 | open;
    }
    return false;
}

// True only if nothing in the box can put a sample in the depth image that the pyramid was built from.
bool frusta_hides(uint view, FrustaBox box) {
    if (frusta_size(box) > floatBitsToUint(frusta_projectable)) return false;
    box = FrustaBox(min(box.low, box.high) - frusta_rules[view].widening, max(box.low, box.high) + frusta_rules[view].widening);
    vec4 error = frusta_projection_error(max(-box.low, box.high));
    vec3 low = vec3(frusta_largest), high = vec3(-frusta_largest);
    float least_w = frusta_largest;
    for (int corner = 0; corner < 8; ++corner) {
        vec4 clip = frusta_project(mix(box.low, box.high, notEqual(ivec3(1, 2, 4) & corner, ivec3(0))));
        if (frusta_is_near_eye(clip.w, error)) return false;
        low = min(low, vec3(clip) / clip.w);
        high = max(high, vec3(clip) / clip.w);
        least_w = min(least_w, clip.w);
    }
    return frusta_hides(frusta_footprint(view, low, high, error, least_w));
}

// At least the length of a vector whose squares may be out of range.
float frusta_long_length(vec3 v) {
    float size = max(uintBitsToFloat(frusta_size(v)), 1e-30f);
    return (1.0f + 4.0f * frusta_rounding) * size * sqrt(frusta_sum(v / size, v / size, frusta_underflow));
}

bool frusta_hides(uint view, vec4 sphere) {
    if (frusta_size(sphere) > floatBitsToUint(frusta_projectable)) return false;
    float radius = abs(sphere.w) + frusta_rules[view].widening;
    vec4 error = frusta_projection_error(abs(vec3(sphere)) + 2.0f * radius);
    vec4 clip = frusta_project(vec3(sphere));
    vec3 slope_of_w = vec3(frusta_pyramid.rows[3]);
    float least_w = clip.w - radius * frusta_long_length(slope_of_w);
    if (frusta_is_near_eye(least_w, error)) return false;
    // A step d from the centre changes x / w by dot(slope of x - x / w * slope of w, d), over the w there.
    vec3 middle = vec3(clip) / clip.w;
    vec3 reach;
    for (int i = 0; i < 3; ++i)
        reach[i] = radius * frusta_long_length(vec3(frusta_pyramid.rows[i]) - middle[i] * slope_of_w) / least_w;
    return frusta_hides(frusta_footprint(view, middle - reach, middle + reach, error, least_w));
}

#endif
