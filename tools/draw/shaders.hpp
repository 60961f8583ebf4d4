#pragma once

namespace frusta::tools::shaders {

/// The explicit locations below.
enum Uniform {
    view_projection,
    sun,
    haze,
    clip_to_ray,
    opacity,
    to_shadow,
    shadow_texel = to_shadow + 2,
    relief = shadow_texel + 2
};

inline constexpr const char* object_vertex = R"(#version 450 core
layout(location = 0) uniform mat4 view_projection;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 object_color;
layout(location = 2) in mat4x3 transform;
out vec3 world;
flat out vec4 color;
void main() {
    world = transform * vec4(position, 1);
    color = object_color;
    gl_Position = view_projection * vec4(world, 1);
})";

// The fragment shaders of objects follow a version line, the constants `shadows` and `see_through`, and this.
// What is not opaque leaves out some pixels, so that it needs no sorting and has numbers behind it.
inline constexpr const char* screen_door = R"(
layout(location = 4) uniform int opacity; // in sixteenths
void leave_gaps() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    ivec2 order = ivec2(at.x ^ at.y, at.y);
    if (see_through && (order.x & 1) * 8 + (order.y & 1) * 4 + (order.x & 2) + (order.y & 2) / 2 >= opacity) discard;
})";

inline constexpr const char* plain_fragment = R"(
flat in vec4 color;
out vec4 pixel;
void main() {
    leave_gaps();
    pixel = color;
})";

// OpenGL may carry a line's depth on past its ends, which brings one that is seen end on far in front of its bound.
inline constexpr const char* line_geometry = R"(#version 450 core
layout(lines) in;
layout(line_strip, max_vertices = 2) out;
flat in vec4 color[];
flat out vec4 line_color;
flat out float nearest_depth;
float depth_of(vec4 end) { return end.w > 0 ? end.z / end.w : 1; }
void main() {
    for (int i = 0; i < 2; ++i) {
        gl_Position = gl_in[i].gl_Position;
        line_color = color[i];
        nearest_depth = max(depth_of(gl_in[0].gl_Position), depth_of(gl_in[1].gl_Position));
        EmitVertex();
    }
})";

inline constexpr const char* line_fragment = R"(
flat in vec4 line_color;
flat in float nearest_depth;
out vec4 pixel;
void main() {
    leave_gaps();
    pixel = line_color;
    gl_FragDepth = min(gl_FragCoord.z, nearest_depth);
})";

// Normals come from the faces, so a file needs none. Points and lines have no face: an alpha of 1 leaves them unlit.
inline constexpr const char* lit_fragment = R"(
layout(location = 1) uniform vec3 sun;
layout(location = 2) uniform vec4 haze; // its dot product with a point is 1 at the far plane
layout(location = 5) uniform mat4 to_shadow[2]; // the near cascade first
layout(location = 7) uniform float shadow_texel[2];
layout(location = 9) uniform vec2 relief; // a cut's height and the depth that is shaded below it, or zeros
layout(binding = 1) uniform sampler2DArrayShadow shadow_map;
in vec3 world;
flat in vec4 color;
out vec4 pixel;
void main() {
    vec3 across = cross(normalize(dFdx(world)), normalize(dFdy(world)));
    vec3 normal = length(across) > 1e-6 ? normalize(across) : sun;
    float direct = max(dot(normal, sun), 0);
    for (int i = 0; shadows && i < 2; ++i) {
        vec3 at = (to_shadow[i] * vec4(world + (1.5 * normal + sun) * shadow_texel[i], 1)).xyz;
        if (i == 0 && max(abs(at.x), abs(at.y)) > 0.99) continue;
        direct *= texture(shadow_map, vec4(at.xy * 0.5 + 0.5, i, at.z));
        break;
    }
    vec3 ambient = vec3(0.27, 0.33, 0.46) * (1 + dot(normal, vec3(0.14, 0.3, 0.07)));
    vec3 lit = sqrt(color.rgb * color.rgb * (ambient + vec3(1.02, 0.86, 0.62) * direct));
    lit = mix(lit, 0.8 * color.rgb, color.a);
    if (relief.y > 0) lit *= 1.2 - 0.6 * sqrt(clamp((relief.x - world.y) / relief.y, 0, 1));
    float depth = clamp(dot(haze, vec4(world, 1)), 0, 1);
    leave_gaps();
    pixel = vec4(mix(lit, vec3(0.93, 0.91, 0.88), depth * depth * depth), 1);
})";

inline constexpr const char* sky_vertex = R"(#version 450 core
layout(location = 3) uniform mat3 clip_to_ray;
out vec3 ray;
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
    ray = clip_to_ray * gl_Position.xyw;
})";

inline constexpr const char* sky_fragment = R"(#version 450 core
in vec3 ray;
out vec4 pixel;
void main() {
    float height = normalize(ray).y;
    vec3 sky = mix(vec3(0.93, 0.91, 0.88), vec3(0.47, 0.67, 0.89), 1 - exp(-5 * max(height + 0.06, 0)));
    pixel = vec4(mix(sky, vec3(0.45, 0.47, 0.52), smoothstep(0.15, 0.7, -height)), 1);
})";

} // namespace frusta::tools::shaders
