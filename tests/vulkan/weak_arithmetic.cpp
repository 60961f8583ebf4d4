#include "weak_arithmetic.hpp"

#include "src/pyramid_header.hpp"

#include <glm/glm.hpp>

#include <bit>
#include <utility>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace frusta::vulkan {
namespace {
namespace shader {

using glm::abs, glm::clamp, glm::findLSB, glm::findMSB, glm::max, glm::min, glm::mix, glm::sqrt;
using glm::bvec2, glm::ivec2, glm::ivec3, glm::mat4, glm::mat4x3, glm::uint, glm::uvec2, glm::uvec3, glm::uvec4,
    glm::vec2, glm::vec3, glm::vec4;

float fma(float a, float b, float c) { return a * b + c; }
vec3 fma(vec3 a, vec3 b, vec3 c) { return a * b + c; }
uint floatBitsToUint(float v) { return std::bit_cast<uint>(v); }
uvec3 floatBitsToUint(vec3 v) { return std::bit_cast<uvec3>(v); }
uvec4 floatBitsToUint(vec4 v) { return std::bit_cast<uvec4>(v); }
float uintBitsToFloat(uint bits) { return std::bit_cast<float>(bits); }
vec3 uintBitsToFloat(uvec3 bits) { return std::bit_cast<vec3>(bits); }
vec4 uintBitsToFloat(uvec4 bits) { return std::bit_cast<vec4>(bits); }

#define precise
#define FrustaBox(...) (FrustaBox{__VA_ARGS__})
#define FrustaMeasures(...) (FrustaMeasures{__VA_ARGS__})
#define FrustaMeshlet(...) (FrustaMeshlet{__VA_ARGS__})
#define FrustaFootprint(...) (FrustaFootprint{__VA_ARGS__})
#undef FRUSTA_VIEW_GLSL
#include <frusta/glsl/view.glsl>
std::array<FrustaView, 1> frusta_views;
std::array<FrustaRules, 1> frusta_rules;
FrustaPyramid frusta_pyramid;
std::array<uvec2, 1> frusta_quads;
// clang-format off
#include <frusta/glsl/cull.glsl>
#include <frusta/glsl/rules.glsl>
#include <frusta/glsl/meshlet.glsl>
#include <frusta/glsl/occlusion.glsl>
// clang-format on
[[maybe_unused]] constexpr std::pair tested_on_the_device = {&frusta_keeps_all, &frusta_in_layers};

vec4 loaded(const Sphere& sphere) { return frusta_sphere(std::bit_cast<uvec4>(sphere)); }
FrustaBox loaded(const Box& box) { return frusta_box(std::bit_cast<uvec3>(box.min), std::bit_cast<uvec3>(box.max)); }
mat4 loaded(const std::array<float, 16>& matrix) {
    const auto [a, b, c, d] = std::bit_cast<std::array<uvec4, 4>>(matrix);
    return frusta_matrix(a, b, c, d);
}

} // namespace shader

template <class Test>
WeakAnswer weakly(int rounding, const Test& test) {
    // Called through a volatile pointer, the arithmetic cannot be moved out from between the changes of mode.
    bool (*volatile const call)(const Test&) = [](const Test& own) { return own(); };
    std::fenv_t usual;
    std::feholdexcept(&usual);
    std::fesetround(rounding);
#ifdef __SSE__
    constexpr unsigned flush_denormals = 0x8040;
    _mm_setcsr(_mm_getcsr() | flush_denormals);
#endif
    const bool kept = call(test);
    const bool stayed_finite = std::fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO) == 0;
    std::fesetenv(&usual);
    return {kept, stayed_finite};
}

} // namespace

using namespace shader;

template <class Bound>
WeakAnswer weak_test(int rounding, const PackedView& view, const Bound& bound, const std::array<float, 16>* matrix) {
    frusta_views[0] = std::bit_cast<FrustaView>(view);
    return weakly(rounding, [&] {
        return frusta_intersects(0, matrix != nullptr ? frusta_transformed(loaded(bound), loaded(*matrix))
                                                      : loaded(bound));
    });
}

template <class Bound>
WeakAnswer weak_rule_test(int rounding, const PackedRules& rules, const Bound& bound,
                          const std::array<float, 16>* matrix) {
    frusta_rules[0] = std::bit_cast<FrustaRules>(rules);
    return weakly(rounding, [&] {
        FrustaMeasures measures =
            frusta_measure(0, matrix != nullptr ? frusta_transformed(loaded(bound), loaded(*matrix)) : loaded(bound));
        if constexpr (std::same_as<Bound, Box>) {
            if (matrix != nullptr)
                measures.pixels = frusta_measure(0, frusta_sphere_around(loaded(bound), loaded(*matrix))).pixels;
        }
        return frusta_passes(0, measures) && frusta_levels(0, measures.pixels).x == 0;
    });
}

WeakAnswer weak_cone_test(int rounding, const PackedRules& rules, const MeshletBounds& meshlet,
                          const std::array<float, 16>& matrix) {
    frusta_rules[0] = std::bit_cast<FrustaRules>(rules);
    const auto bits = std::bit_cast<std::array<uvec4, 3>>(meshlet);
    return weakly(rounding,
                  [&] { return !frusta_faces_away(0, frusta_meshlet(bits[0], bits[1], bits[2]), loaded(matrix)); });
}

template <class Bound>
WeakAnswer weak_pyramid_test(int rounding, const DepthCamera& camera, std::size_t pixel, float depth,
                             const Bound& bound) {
    glsl::FrustaPyramid header;
    detail::make_header({.format = VK_FORMAT_D32_SFLOAT, .size = {2, 2}}, camera, 24, header);
    frusta_pyramid = std::bit_cast<FrustaPyramid>(header);
    frusta_rules[0] = {};
    std::array<std::uint16_t, 4> codes = {frusta_closest, frusta_closest, frusta_closest, frusta_closest};
    codes[pixel] =
        static_cast<std::uint16_t>(frusta_closeness_code(detail::is_reversed(camera.compare) ? depth : 1 - depth));
    frusta_quads[0] = std::bit_cast<uvec2>(codes);
    return weakly(rounding, [&] { return !frusta_hides(0, loaded(bound)); });
}

template WeakAnswer weak_test(int, const PackedView&, const Sphere&, const std::array<float, 16>*);
template WeakAnswer weak_test(int, const PackedView&, const Box&, const std::array<float, 16>*);
template WeakAnswer weak_rule_test(int, const PackedRules&, const Sphere&, const std::array<float, 16>*);
template WeakAnswer weak_rule_test(int, const PackedRules&, const Box&, const std::array<float, 16>*);
template WeakAnswer weak_pyramid_test(int, const DepthCamera&, std::size_t, float, const Sphere&);
template WeakAnswer weak_pyramid_test(int, const DepthCamera&, std::size_t, float, const Box&);

} // namespace frusta::vulkan
