// What was visible. The first half of the history is written in a frame's second pass. The first pass of the next frame
// starts by moving it to the second half, which both of that frame's passes read.
//
// Each half has a word for each column of objects, and after those, bits for hashes of meshlets. Whatever it holds, the
// second pass knows what the first drew, so a stale bit costs only time.
layout(set = 0, binding = history_binding) buffer History { uint history[]; };

layout(set = 0, binding = pyramid_binding) readonly buffer Pyramid {
    FrustaPyramid frusta_pyramid;
    uvec2 frusta_quads[];
};
#include <frusta/glsl/occlusion.glsl>

bool tests_pyramid() { return has_occlusion && dispatch.pass >= second_pass; }

uint last_frame(uint word) { return history[dispatch.history_words + word]; }
