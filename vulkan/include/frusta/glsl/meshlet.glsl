// The cone test of a meshlet, as on the CPU. Include rules.glsl first.
#ifndef FRUSTA_MESHLET_GLSL
#define FRUSTA_MESHLET_GLSL

struct FrustaMeshlet {
    vec4 sphere;
    vec3 cone_apex;
    vec3 cone_axis;
    float cone_cutoff;
};

// From the 48 bytes of meshoptimizer's meshopt_Bounds.
FrustaMeshlet frusta_meshlet(uvec4 a, uvec4 b, uvec4 c) {
    return FrustaMeshlet(frusta_sphere(a), frusta_finite(uvec3(b)), frusta_finite(uvec3(b.w, c.x, c.y)), frusta_finite(c).z);
}

// A cone's cutoff is the square root of one less a square, so rounding may have moved it this far.
const float frusta_cone_error = 1.0f / 1024.0f;

// True only if every triangle surely shows its back to every eye of the view. The eyes are taken into the mesh's own
// space, where no affine matrix has changed a triangle's facing.
bool frusta_faces_away(uint view, FrustaMeshlet meshlet, mat4 world) {
    mat4x3 affine = mat4x3(world);
    uint scale_bits = frusta_linear_size(affine) & frusta_infinity_bits;
    uint size = max(max(frusta_size(meshlet.cone_apex), frusta_size(vec3(meshlet.sphere.w))), frusta_size(affine[3]));
    if (frusta_rules[view].source_count == 0u || !frusta_is_affine(world) || size > floatBitsToUint(frusta_measurable) ||
        frusta_size(vec4(meshlet.cone_axis, meshlet.cone_cutoff)) >= floatBitsToUint(2.0f) ||
        scale_bits < floatBitsToUint(1e-12f) || scale_bits > floatBitsToUint(1e12f))
        return false;

    // With its greatest entry between 1 and 2, the matrix's products stay in range.
    float shrink = uintBitsToFloat((254u << 23) - scale_bits);
    vec3 x = shrink * affine[0], y = shrink * affine[1], z = shrink * affine[2];
    vec3 yz = cross(y, z), zx = cross(z, x), xy = cross(x, y);
    float determinant = frusta_sum(x, yz, 0.0f);
    if (abs(determinant) < 1e-6f) return false;
    // The same sums without their signs bound the rounding.
    vec3 a = abs(x), b = abs(y), c = abs(z);
    vec3 minors = vec3(b.y * c.z + b.z * c.y, b.z * c.x + b.x * c.z, b.x * c.y + b.y * c.x) +
                  vec3(c.y * a.z + c.z * a.y, c.z * a.x + c.x * a.z, c.x * a.y + c.y * a.x) +
                  vec3(a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x);
    float stretch = max(minors.x, max(minors.y, minors.z)) / abs(determinant);
    // How far rounding moves a point, for each unit of its distance from the mesh's origin.
    float drift = 2.0f * frusta_rounding * stretch * frusta_share(1.0f, max(a, max(b, c)));
    if (drift > frusta_cone_error) return false;

    float own_error = frusta_share(2.0f * frusta_rounding, meshlet.cone_apex) + frusta_cone_error * abs(meshlet.sphere.w);
    for (uint i = 0u; int(frusta_rules[view].source_count - i) > 0; ++i) {
        vec4 source = frusta_rules[view].sources[i];
        float weight = (frusta_rules[view].parallel_sources >> i & 1u) == 0u ? 1.0f : 0.0f;
        precise vec3 offset = vec3(source) - weight * affine[3];
        float error = shrink * stretch * (source.w + frusta_share(weight * frusta_rounding, affine[3]));
        vec3 place = shrink * vec3(frusta_sum(yz, offset, 0.0f), frusta_sum(zx, offset, 0.0f), frusta_sum(xy, offset, 0.0f));
        if (max(frusta_size(place), floatBitsToUint(error)) > floatBitsToUint(1e12f)) return false;
        place = place / determinant;
        // It moves both sides of the comparison.
        error = 3.0f * (error + frusta_share(drift, place)) + weight * own_error;
        precise vec3 sight = weight * meshlet.cone_apex - place;
        if (frusta_sum(sight, meshlet.cone_axis, -error) <= (abs(meshlet.cone_cutoff) + frusta_cone_error) * frusta_longest(sight))
            return false;
    }
    return true;
}

#endif
