// Takes what the planes kept through the rules and the levels of detail, and the first view's through occlusion.
#version 450
#include "interface.glsl"
#include "bounds.glsl"
#include "history.glsl"
#include "kept.glsl"
#include <frusta/glsl/rules.glsl>

layout(set = 0, binding = levels_binding) buffer Levels { uint levels[]; };

void refine(uint row) {
    uint object = object_at(row);
    BoundBits bits = load_bound(object);
    bool turns = shape != shape_sphere && matrix_layout != no_matrices;
    vec4 sphere;
    FrustaBox box;
    if (shape == shape_sphere) sphere = sphere_of(bits, object);
    if (shape != shape_sphere) box = box_of(bits, object);
    if (turns) sphere = frusta_sphere_around(frusta_box(bits.low, bits.high), read_matrix(object));

    // Hidden objects get their levels too, so that occlusion changes no level.
    uvec2 range = uvec2(~0u);
    for (uint view = 0u; is_view(view); ++view) {
        if ((kept[view] >> row & 1u) == 0u || frusta_rules[view].eye_count + frusta_rules[view].threshold_count == 0u) continue;
        FrustaMeasures measures = shape == shape_sphere ? frusta_measure(view, sphere) : frusta_measure(view, box);
        if (turns) measures.pixels = frusta_measure(view, sphere).pixels;
        if (!frusta_passes(view, measures))
            kept[view] &= ~(1u << row);
        else if (level_count != 0u && frusta_rules[view].threshold_count != 0u)
            range = min(range, frusta_levels(view, measures.pixels));
    }
    if (level_count != 0u && range.x != ~0u && !tests_pyramid()) {
        uint at = element(levels_binding, object);
        uint level = max(min(levels[at], range.y), range.x);
        if (level != levels[at]) levels[at] = level;
    }

    if (tests_pyramid() && (kept[0] >> row & 1u) != 0u) {
        if (shape == shape_sphere ? frusta_hides(0u, sphere) : frusta_hides(0u, box)) kept[0] &= ~(1u << row);
    }
}

void main() {
    uint pending = 0u;
    for (uint view = 0u; is_view(view); ++view) {
        kept[view] = scratch[column_at(view, own_tile())];
        bool acts = frusta_rules[view].eye_count + frusta_rules[view].threshold_count != 0u || tests_pyramid();
        pending |= acts ? kept[view] : 0u;
    }
    // Each invocation goes through its own rows, so that few idle where few objects are kept.
    for (; pending != 0u; pending &= pending - 1u) refine(findLSB(pending));

    uint word = own_tile() * columns + gl_LocalInvocationIndex;
    if (has_occlusion && dispatch.pass == first_pass) kept[0] &= last_frame(word);
    if (tests_pyramid()) {
        history[word] = kept[0];
        // An object that was drawn may have meshlets that were not.
        if (!has_meshlets) kept[0] &= ~last_frame(word);
    }
    store_kept();
}
