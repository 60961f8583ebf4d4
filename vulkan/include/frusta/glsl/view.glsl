// The structs that frusta's C++ and its shaders share. <frusta/vulkan.hpp> includes this file too, so it is written in
// what the two languages have in common. Each struct is the same under std140 and std430.
#ifndef FRUSTA_VIEW_GLSL
#define FRUSTA_VIEW_GLSL

#ifdef __cplusplus
#define FRUSTA_CORNER Vec3
#else
#define FRUSTA_CORNER uvec3
#endif

// A view's planes, as frusta::vulkan::pack() writes them.
struct FrustaView {
    vec4 planes[32]; // They face outwards, with normals just under 1/2 long. Those past plane_count cull nothing.
    uint plane_count;
    float slack;
    uint layers;
    uint user; // The tests do not read it.
    vec4 range; // The sphere that a lamp reaches, under 1e17 in size. Its radius is 0 if there is none.
};

// Who looks at a view and by what rules, as frusta::vulkan::pack_rules() writes it. A place is under 1e17 in size, and
// its fourth float is its error.
struct FrustaRules {
    vec4 eyes[4];
    vec4 pixels_per_unit; // For each eye: at a distance of 1, if in perspective.
    vec4 sources[4]; // Where lines of sight come from: a point, or a direction if they are parallel.
    vec4 thresholds[4];
    uint eye_count, source_count, threshold_count;
    uint parallel_eyes, parallel_sources; // A bit for each.
    float min_distance, max_distance, min_pixels, hysteresis;
    float widening, widening_on_screen; // A distance, and a share of the screen.
    uint unused;
};

// The start of a depth pyramid. Its quads follow: the closeness of 2 by 2 texels in a uvec2, level after level.
struct FrustaPyramid {
    vec4 rows[4]; // They give a point's x and y in pixels and its closeness, all times w, and then w.
    vec4 errors[4]; // They give how far those may be off, from the sizes of the point's coordinates.
    uvec4 first_quads[4]; // Of each level.
    uint width, height;
    float reach; // A bound counts for the pixels whose centres are this near it.
    float depth_step;
};

// A box in the world around 128 consecutive objects. Shaders take its corners as bits, since they may be infinite.
struct FrustaCluster {
    FRUSTA_CORNER min;
    uint has_empty_box; // Not 0 if a member is Box::empty(), which bars accepting the cluster unread.
    FRUSTA_CORNER max;
    uint unused;
};

// What to draw for one object.
struct FrustaMesh {
    uint index_count;
    uint first_index;
    int vertex_offset;
};

// The meshlets of one mesh.
struct FrustaMeshletRange {
    uint first;
    uint count;
};

// One list's result. The list was too small if the two differ, and then holds the lowest indices.
struct FrustaCount {
    uint written; // The count for vkCmdDrawIndexedIndirectCount.
    uint visible;
};

#undef FRUSTA_CORNER
#endif
