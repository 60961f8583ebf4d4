// A view as frusta::vulkan::pack() writes it. It is 528 bytes under std140 and std430 alike.
#ifndef FRUSTA_VIEW_GLSL
#define FRUSTA_VIEW_GLSL

struct FrustaView {
    vec4 planes[32]; // They face outwards, with normals just under 1/2 long. Those past plane_count cull nothing.
    uint plane_count;
    float slack;
    uint layers;
    uint user; // The tests do not read it.
};

#endif
