// Distances, sizes and levels of detail, as on the CPU. Include cull.glsl first, and declare the array `frusta_rules`
// as you do `frusta_views`.
#ifndef FRUSTA_RULES_GLSL
#define FRUSTA_RULES_GLSL

// Each is rounded towards keeping the bound, for whichever eye keeps the most.
struct FrustaMeasures {
    float nearest, farthest, pixels;
};

// Up to here, squares do not overflow.
const float frusta_measurable = 1e18f;

// Vulkan's square root may be 4.5 ulps off.
float frusta_longest(vec3 v) { return (1.0f + 2.0f * frusta_rounding) * sqrt(frusta_sum(v, v, frusta_underflow)); }

float frusta_shortest(vec3 v) {
    return (1.0f - 2.0f * frusta_rounding) * sqrt(frusta_sum(v, v, frusta_underflow)) - 1e-17f;
}

// For the points within `radius` of a box.
FrustaMeasures frusta_measure(uint view, FrustaBox box, float radius) {
    // Cutting a huge bound short brings it no nearer than it is, or than any limit that acts.
    bool huge = max(frusta_size(box), floatBitsToUint(radius)) > floatBitsToUint(frusta_measurable);
    vec3 low = clamp(box.low, -frusta_measurable, frusta_measurable);
    vec3 high = clamp(box.high, -frusta_measurable, frusta_measurable);
    if (radius > frusta_measurable || frusta_rules[view].eye_count == 0u)
        return FrustaMeasures(0.0f, frusta_largest, frusta_largest);
    float diameter = frusta_longest(high - low) + 2.0f * radius;

    FrustaMeasures most = FrustaMeasures(frusta_largest, 0.0f, 0.0f);
    for (uint i = 0u; int(frusta_rules[view].eye_count - i) > 0; ++i) {
        vec4 eye = frusta_rules[view].eyes[i];
        precise vec3 before = low - vec3(eye);
        precise vec3 after = vec3(eye) - high;
        precise float nearest = frusta_shortest(max(max(before, after), 0.0f)) - eye.w - radius;
        float pixels = (1.0f + frusta_rounding) * diameter * frusta_rules[view].pixels_per_unit[i];
        if ((frusta_rules[view].parallel_eyes >> i & 1u) == 0u)
            pixels = nearest > 1e-30f * max(pixels, 1.0f) ? pixels / nearest : frusta_largest;
        most.nearest = min(most.nearest, nearest);
        most.farthest = max(most.farthest, frusta_longest(min(before, after)) + (1.0f + frusta_rounding) * (radius + eye.w));
        most.pixels = max(most.pixels, pixels);
    }
    return huge ? FrustaMeasures(most.nearest, frusta_largest, frusta_largest) : most;
}

FrustaMeasures frusta_measure(uint view, vec4 sphere) {
    sphere = frusta_sphere(floatBitsToUint(sphere));
    return frusta_measure(view, FrustaBox(vec3(sphere), vec3(sphere)), abs(sphere.w));
}

FrustaMeasures frusta_measure(uint view, FrustaBox box) { return frusta_measure(view, frusta_tidy(box), 0.0f); }

// The sphere around a turned box, whose size stays the same as it turns. Measure an instance's pixels by it.
vec4 frusta_sphere_around(FrustaBox box, mat4 world) {
    mat4x3 affine = mat4x3(world);
    uint size = frusta_size(box);
    if (!frusta_can_transform(size, affine) || (size >> 23) + (frusta_linear_size(affine) >> 23) > 254u + 58u)
        return frusta_endless_sphere();
    precise vec3 center = 0.5f * (box.high + box.low);
    precise vec3 extent = 0.5f * abs(box.high - box.low) + frusta_underflow;
    vec3 x = extent.x * affine[0], y = extent.y * affine[1], z = extent.z * affine[2];
    // At least the longest half diagonal, and exactly that unless the matrix shears.
    float shear = 2.0f * (abs(frusta_sum(x, y, 0.0f)) + abs(frusta_sum(x, z, 0.0f)) + abs(frusta_sum(y, z, 0.0f)));
    float squared = frusta_sum(x, x, frusta_sum(y, y, frusta_sum(z, z, shear + frusta_underflow)));
    vec4 sphere = frusta_transformed(vec4(center, 0.0f), affine);
    float growth = 4.0f * frusta_rounding;
    if (!frusta_is_affine(world)) {
        growth = frusta_projective_growth(size, world);
        if (growth >= 0.5f) return frusta_endless_sphere();
        sphere.w += frusta_share(growth, vec3(sphere));
    }
    return vec4(vec3(sphere), sphere.w + (1.0f + growth) * sqrt(squared));
}

// False only if the distances or the smallest size surely drop the bound.
bool frusta_passes(uint view, FrustaMeasures measures) {
    return measures.nearest <= frusta_rules[view].max_distance && measures.farthest >= frusta_rules[view].min_distance &&
           measures.pixels >= frusta_rules[view].min_pixels;
}

// The finest and the coarsest level that an object of this size may have. Clamp its last level between them.
uvec2 frusta_levels(uint view, float pixels) {
    uvec2 levels = uvec2(0u);
    for (uint i = 0u; int(frusta_rules[view].threshold_count - i) > 0; ++i) {
        float threshold = frusta_rules[view].thresholds[i / 4u][i % 4u];
        levels.x += pixels < threshold * (1.0f - frusta_rules[view].hysteresis) ? 1u : 0u;
        levels.y += pixels < threshold * (1.0f + frusta_rules[view].hysteresis) ? 1u : 0u;
    }
    return levels;
}

#endif
