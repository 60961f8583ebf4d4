// Fits a box around each cluster, one to a workgroup.
#version 450
#include "interface.glsl"
#include "bounds.glsl"

layout(set = 0, binding = clusters_binding) writeonly buffer Clusters { FrustaCluster clusters[]; };

shared vec3 subgroup_lows[columns];
shared vec3 subgroup_highs[columns];
shared uint has_empty_box;

FrustaBox box_around(vec4 sphere) {
    if (frusta_size(sphere) >= floatBitsToUint(0.25 * frusta_largest)) return frusta_whole_world();
    precise vec3 reach = abs(sphere.w) + (frusta_rounding * (abs(sphere.xyz) + abs(sphere.w)) + frusta_underflow);
    precise vec3 low = sphere.xyz - reach;
    precise vec3 high = sphere.xyz + reach;
    return FrustaBox(low, high);
}

void main() {
    uint cluster = dispatch.first_cluster + gl_WorkGroupID.x;
    uint object = min(cluster * columns + gl_LocalInvocationIndex, dispatch.objects - 1u);
    if (gl_LocalInvocationIndex == 0u) has_empty_box = 0u;
    barrier();

    BoundBits bits = load_bound(object);
    FrustaBox box = shape == shape_sphere ? box_around(sphere_of(bits, object)) : box_of(bits, object);
    if (is_empty(bits)) {
        atomicOr(has_empty_box, 1u);
        box = FrustaBox(vec3(frusta_largest), vec3(-frusta_largest));
    }
    vec3 low = subgroupMin(box.low);
    vec3 high = subgroupMax(box.high);
    if (subgroupElect()) {
        subgroup_lows[gl_SubgroupID] = low;
        subgroup_highs[gl_SubgroupID] = high;
    }
    barrier();

    if (gl_LocalInvocationIndex != 0u) return;
    for (uint i = 0u; i < gl_NumSubgroups; ++i) {
        low = min(low, subgroup_lows[i]);
        high = max(high, subgroup_highs[i]);
    }
    // A cluster of nothing but empty boxes is empty too.
    clusters[cluster] = low.x > high.x
                            ? FrustaCluster(uvec3(frusta_infinity_bits), 1u, uvec3(frusta_infinity_bits | frusta_sign_bit), 0u)
                            : FrustaCluster(floatBitsToUint(low), has_empty_box, floatBitsToUint(high), 0u);
}
