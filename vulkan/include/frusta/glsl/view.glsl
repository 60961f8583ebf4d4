// A view as frusta::vulkan::pack() writes it. It is 544 bytes under std140 and std430 alike.
#ifndef FRUSTA_VIEW_GLSL
#define FRUSTA_VIEW_GLSL

struct FrustaView {
    vec4 planes[32]; // They face outwards, with normals just under 1/2 long. Those past plane_count cull nothing.
    uint plane_count;
    float slack;
    uint layers;
    uint user; // The tests do not read it.
    vec4 range; // The sphere that a lamp reaches, under 1e17 in size. Its radius is 0 if there is none.
};

#endif
