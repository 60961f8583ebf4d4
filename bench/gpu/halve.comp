// One level of the usual depth pyramid, which starts at half the image's size: the farthest of 2 by 2 texels.
#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) uniform Level {
    ivec2 size; // of the level that is read
    bool reads_image;
};
layout(binding = 1) uniform texture2D image;
layout(binding = 2) readonly buffer Finer { float finer[]; };
layout(binding = 3) writeonly buffer Coarser { float coarser[]; };

void main() {
    ivec2 own = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(2 * own, size))) return;
    float farthest = 1.0;
    for (int i = 0; i < 4; ++i) {
        ivec2 at = min(2 * own + ivec2(i % 2, i / 2), size - 1);
        farthest = min(farthest, reads_image ? texelFetch(image, at, 0).x : finer[at.y * size.x + at.x]);
    }
    coarser[own.y * ((size.x + 1) / 2) + own.x] = farthest;
}
