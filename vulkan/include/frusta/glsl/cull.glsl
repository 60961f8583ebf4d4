// frusta's plane tests, for any shader stage. First declare the array `frusta_views`, in a block of your own:
//
//     #include <frusta/glsl/view.glsl>
//     layout(binding = 0) uniform Views { FrustaView frusta_views[1]; };
//     #include <frusta/glsl/cull.glsl>
//
// They keep whatever is visible on the weakest arithmetic that Vulkan allows: a result may round either way, a
// denormal may become 0, and NaN and infinity mean nothing. So those two are found by their bits, and no sum overflows.
// Even loading a float may lose them, so load bounds as integers, for frusta_sphere(), frusta_box() and frusta_matrix().
#ifndef FRUSTA_CULL_GLSL
#define FRUSTA_CULL_GLSL

// A sphere is a vec4: its centre, then its radius.
struct FrustaBox {
    vec3 low;
    vec3 high;
};

// Eight roundings of 2^-23. A plane's value takes four, and widening a bound takes the rest.
const float frusta_rounding = 1.0f / 1048576.0f;
// More than all the denormals that one test can lose.
const float frusta_underflow = 1e-36f;
const float frusta_largest = 3.402823466e38f;
const uint frusta_infinity_bits = 0x7f800000u;
const uint frusta_largest_bits = frusta_infinity_bits - 1u;
const uint frusta_sign_bit = 0x80000000u;
// A loop of fixed length unrolls, and a camera has this many planes.
const uint frusta_usual_planes = 6u;

// Sizes order as their bits do, with NaN above infinity.
uint frusta_size(uvec3 bits) {
    uvec3 sizes = bits & ~frusta_sign_bit;
    return max(sizes.x, max(sizes.y, sizes.z));
}

uint frusta_size(vec3 v) { return frusta_size(floatBitsToUint(v)); }

uint frusta_size(vec4 sphere) { return max(frusta_size(vec3(sphere)), frusta_size(vec3(sphere.w))); }

uint frusta_size(FrustaBox box) { return max(frusta_size(box.low), frusta_size(box.high)); }

// Turns infinity and NaN into the largest float.
vec4 frusta_finite(uvec4 bits) {
    return uintBitsToFloat((bits & frusta_sign_bit) | min(bits & ~frusta_sign_bit, frusta_largest_bits));
}

vec3 frusta_finite(uvec3 bits) { return vec3(frusta_finite(uvec4(bits, 0u))); }

float frusta_sum(vec3 a, vec3 b, float offset) { return fma(a.z, b.z, fma(a.y, b.y, fma(a.x, b.x, offset))); }

// `precise` keeps a compiler from adding the coordinates first, which could overflow. It has no hold on fma().
float frusta_share(float share, vec3 v) {
    precise float sum = share * abs(v.x) + share * abs(v.y) + share * abs(v.z);
    return sum;
}

FrustaBox frusta_whole_world() { return FrustaBox(vec3(-frusta_largest), vec3(frusta_largest)); }

// Every test keeps it.
vec4 frusta_endless_sphere() { return vec4(0.0f, 0.0f, 0.0f, frusta_largest); }

// A finite sphere. One infinite coordinate tells which way it lies, and anything else that is not finite is doubt.
vec4 frusta_sphere(uvec4 bits) {
    uvec4 sizes = bits & ~frusta_sign_bit;
    if (max(frusta_size(uvec3(bits)), sizes.w) < frusta_infinity_bits) return uintBitsToFloat(bits);
    uvec3 endless = uvec3(equal(uvec3(sizes), uvec3(frusta_infinity_bits)));
    if (frusta_size(uvec3(bits)) > frusta_infinity_bits || sizes.w >= frusta_infinity_bits ||
        endless.x + endless.y + endless.z > 1u)
        return frusta_endless_sphere();
    return frusta_finite(bits);
}

// Box::empty().
bool frusta_is_empty(uvec3 low, uvec3 high) {
    return low == uvec3(frusta_infinity_bits) && high == uvec3(frusta_infinity_bits | frusta_sign_bit);
}

bool frusta_is_empty(FrustaBox box) { return frusta_is_empty(floatBitsToUint(box.low), floatBitsToUint(box.high)); }

// A finite box with its corners in order. A NaN gives the whole world, and so does an empty box.
FrustaBox frusta_box(uvec3 low, uvec3 high) {
    uint size = max(frusta_size(low), frusta_size(high));
    if (size > frusta_infinity_bits) return frusta_whole_world();
    vec3 a = size == frusta_infinity_bits ? frusta_finite(low) : uintBitsToFloat(low);
    vec3 b = size == frusta_infinity_bits ? frusta_finite(high) : uintBitsToFloat(high);
    return FrustaBox(min(a, b), max(a, b));
}

FrustaBox frusta_tidy(FrustaBox box) { return frusta_box(floatBitsToUint(box.low), floatBitsToUint(box.high)); }

// Finite columns. With an entry that was not, every transformed bound is kept.
mat4 frusta_matrix(uvec4 a, uvec4 b, uvec4 c, uvec4 d) {
    return mat4(frusta_finite(a), frusta_finite(b), frusta_finite(c), frusta_finite(d));
}

// Given a plain `i < plane_count`, Mesa 22's lavapipe compiles the shader again at each dispatch.
bool frusta_has_plane(uint view, uint i) { return int(frusta_views[view].plane_count - i) > 0; }

bool frusta_in_layers(uint view, uint mask) {
    uint wanted = frusta_views[view].layers;
    return (mask & wanted) != 0u || wanted == ~0u;
}

bool frusta_is_outside(vec4 plane, vec3 center, float reach) {
    return frusta_sum(vec3(plane), center, plane.w) > reach;
}

// Takes half the distance from the lamp along each axis, and half the radius of a sphere there.
bool frusta_is_out_of_range(uint view, vec3 half_gap, float half_radius) {
    vec3 gap = min(half_gap, vec3(1e18f));
    float reach = min(0.5f * frusta_views[view].range.w + half_radius, 1e19f);
    return (1.0f - 2.0f * frusta_rounding) * frusta_sum(gap, gap, 0.0f) > reach * reach + frusta_underflow;
}

bool frusta_has_range(uint view) { return frusta_views[view].range.w > 0.0f; }
vec3 frusta_half_of_lamp(uint view) { return 0.5f * vec3(frusta_views[view].range); }

// False only if the sphere is surely out of view.
bool frusta_intersects(uint view, vec4 sphere) {
    if (frusta_size(sphere) >= frusta_largest_bits) {
        sphere = frusta_sphere(floatBitsToUint(sphere));
        if (frusta_size(vec3(sphere.w)) == frusta_largest_bits) return true;
    }
    vec3 center = vec3(sphere);
    float slack = 0.5f * (frusta_views[view].slack + frusta_rounding);
    precise float reach = (0.5f + 2.0f * slack) * abs(sphere.w) + frusta_share(slack, center);

    bool outside = false;
    for (uint i = 0u; i < frusta_usual_planes; ++i)
        outside = frusta_is_outside(frusta_views[view].planes[i], center, reach) || outside;
    for (uint i = frusta_usual_planes; frusta_has_plane(view, i); ++i)
        outside = frusta_is_outside(frusta_views[view].planes[i], center, reach) || outside;
    if (frusta_has_range(view))
        outside = frusta_is_out_of_range(view, abs(0.5f * center - frusta_half_of_lamp(view)), 0.5f * abs(sphere.w)) ||
                  outside;
    return !outside;
}

// The box with its margin, at half scale so that it can grow. Each face moves by a share of its own coordinate, so
// that a box with one end at infinity is still culled by the other.
FrustaBox frusta_halved_with_margin(uint view, FrustaBox box) {
    box = frusta_tidy(box);
    float growth = frusta_share(0.5f * frusta_views[view].slack, max(-box.low, box.high));
    precise vec3 low = 0.5f * box.low - (0.5f * frusta_rounding * abs(box.low) + growth);
    precise vec3 high = 0.5f * box.high + (0.5f * frusta_rounding * abs(box.high) + growth);
    return FrustaBox(low, high);
}

bool frusta_is_outside(vec4 plane, FrustaBox halved) {
    vec3 corner = mix(halved.low, halved.high, lessThan(vec3(plane), vec3(0.0f)));
    return frusta_sum(vec3(plane), corner, 0.5f * plane.w) > 0.0f;
}

bool frusta_is_outside_any(uint view, FrustaBox halved) {
    bool outside = false;
    for (uint i = 0u; i < frusta_usual_planes; ++i)
        outside = frusta_is_outside(frusta_views[view].planes[i], halved) || outside;
    for (uint i = frusta_usual_planes; frusta_has_plane(view, i); ++i)
        outside = frusta_is_outside(frusta_views[view].planes[i], halved) || outside;
    if (frusta_has_range(view)) {
        vec3 lamp = frusta_half_of_lamp(view);
        outside = frusta_is_out_of_range(view, max(max(halved.low - lamp, lamp - halved.high), 0.0f), 0.0f) || outside;
    }
    return outside;
}

// False only if the box is surely out of view, or empty.
bool frusta_intersects(uint view, FrustaBox box) {
    return !frusta_is_empty(box) && !frusta_is_outside_any(view, frusta_halved_with_margin(view, box));
}

// True only if frusta_intersects() would keep every point of the box, so that what it holds needs no test.
bool frusta_keeps_all(uint view, FrustaBox box) {
    // With its corners swapped, a box is judged by its outermost corner.
    FrustaBox halved = frusta_halved_with_margin(view, box);
    return !frusta_is_outside_any(view, FrustaBox(halved.high, halved.low));
}

uint frusta_linear_size(mat4x3 world) {
    return max(frusta_size(world[0]), max(frusta_size(world[1]), frusta_size(world[2])));
}

// Whether all is finite and stays so: the factors are under 2^61, and their products and the shift under 2^122.
bool frusta_can_transform(uint local_size, mat4x3 world) {
    uint local = local_size >> 23;
    uint linear = frusta_linear_size(world) >> 23;
    return local < 127u + 122u && linear < 127u + 61u && local + linear < 254u + 121u &&
           frusta_size(world[3]) >> 23 < 127u + 122u;
}

vec3 frusta_apply(mat4x3 world, vec3 p) {
    return fma(world[2], vec3(p.z), fma(world[1], vec3(p.y), fma(world[0], vec3(p.x), world[3])));
}

// A sphere that holds the transformed one, under any affine matrix.
vec4 frusta_transformed(vec4 sphere, mat4x3 world) {
    if (!frusta_can_transform(frusta_size(sphere), world)) return frusta_endless_sphere();

    // Gershgorin's bound on the greatest stretch.
    float xy = abs(frusta_sum(world[0], world[1], 0.0f));
    float xz = abs(frusta_sum(world[0], world[2], 0.0f));
    float yz = abs(frusta_sum(world[1], world[2], 0.0f));
    float squared = max(frusta_sum(world[0], world[0], xy + xz),
                        max(frusta_sum(world[1], world[1], xy + yz), frusta_sum(world[2], world[2], xz + yz)));
    float stretch = sqrt(squared + frusta_underflow);

    // Vulkan's square root may be 4.5 ulps off, so the radius gets the widest margin.
    precise float local = (1.0f + 4.0f * frusta_rounding) * abs(sphere.w) + frusta_underflow;
    precise float radius = stretch * (local + frusta_share(frusta_rounding, vec3(sphere))) + frusta_underflow;
    return vec4(frusta_apply(world, vec3(sphere)), radius + frusta_share(frusta_rounding, world[3]));
}

// A box that holds the transformed one, under any affine matrix. An empty box stays empty.
FrustaBox frusta_transformed(FrustaBox box, mat4x3 world) {
    uint size = frusta_size(box);
    if (!frusta_can_transform(size, world)) return frusta_is_empty(box) ? box : frusta_whole_world();

    precise vec3 center = 0.5f * (box.high + box.low);
    precise vec3 extent = 0.5f * abs(box.high - box.low);
    precise vec3 widened = extent + 2.0f * frusta_rounding * (abs(center) + extent);
    // A denormal that was lost may have been multiplied by the largest of the other factors.
    float lost = frusta_underflow * max(uintBitsToFloat(max(size, frusta_linear_size(world))), 1.0f);
    vec3 error = frusta_rounding * abs(world[3]) + lost;
    vec3 reach = frusta_apply(mat4x3(abs(world[0]), abs(world[1]), abs(world[2]), error), widened);
    vec3 middle = frusta_apply(world, center);
    precise vec3 low = middle - reach;
    precise vec3 high = middle + reach;
    return FrustaBox(low, high);
}

vec4 frusta_last_row(mat4 world) { return vec4(world[0].w, world[1].w, world[2].w, world[3].w); }

bool frusta_is_affine(mat4 world) {
    vec4 last = frusta_last_row(world);
    return frusta_size(vec3(last)) == 0u && floatBitsToUint(last.w) == floatBitsToUint(1.0f);
}

// Dividing by w moves a point by at most this share of its distance from the origin, if the share is under a half.
// `local_size` is frusta_size() of a bound that frusta_can_transform().
float frusta_projective_growth(uint local_size, mat4 world) {
    vec4 last = frusta_last_row(world);
    if (frusta_size(last) >= floatBitsToUint(2.0f)) return 1.0f;
    vec3 size = vec3(2.0f * uintBitsToFloat(local_size) + frusta_underflow);
    return 2.0f * min(frusta_sum(abs(vec3(last)) + frusta_underflow, size, abs(last.w - 1.0f)), 1.0f) + frusta_rounding;
}

// The same under any matrix. If the last row is far from 0, 0, 0, 1, the result is always kept.
vec4 frusta_transformed(vec4 sphere, mat4 world) {
    vec4 moved = frusta_transformed(sphere, mat4x3(world));
    if (frusta_is_affine(world) || frusta_size(moved) >= frusta_largest_bits) return moved;
    float growth = frusta_projective_growth(frusta_size(sphere), world);
    if (growth >= 0.5f) return frusta_endless_sphere();
    precise float radius = (1.0f + growth) * moved.w + frusta_share(growth, vec3(moved));
    return vec4(vec3(moved), radius);
}

FrustaBox frusta_transformed(FrustaBox box, mat4 world) {
    FrustaBox moved = frusta_transformed(box, mat4x3(world));
    if (frusta_is_affine(world) || !frusta_can_transform(frusta_size(box), mat4x3(world))) return moved;
    float growth = frusta_projective_growth(frusta_size(box), world);
    if (growth >= 0.5f) return frusta_whole_world();
    precise vec3 room = growth * max(abs(moved.low), abs(moved.high));
    return FrustaBox(moved.low - room, moved.high + room);
}

#endif
