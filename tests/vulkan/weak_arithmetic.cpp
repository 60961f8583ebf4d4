#include "weak_arithmetic.hpp"

#include <glm/glm.hpp>

#include <bit>
#include <cfenv>
#include <utility>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace frusta::vulkan {
namespace {
namespace glsl {

using glm::abs, glm::max, glm::min, glm::mix, glm::sqrt;
using glm::mat4, glm::mat4x3, glm::uint, glm::uvec3, glm::uvec4, glm::vec3, glm::vec4;

float fma(float a, float b, float c) { return a * b + c; }
vec3 fma(vec3 a, vec3 b, vec3 c) { return a * b + c; }
uint floatBitsToUint(float v) { return std::bit_cast<uint>(v); }
uvec3 floatBitsToUint(vec3 v) { return std::bit_cast<uvec3>(v); }
float uintBitsToFloat(uint bits) { return std::bit_cast<float>(bits); }
vec3 uintBitsToFloat(uvec3 bits) { return std::bit_cast<vec3>(bits); }
vec4 uintBitsToFloat(uvec4 bits) { return std::bit_cast<vec4>(bits); }

#define precise
#define FrustaBox(...) (FrustaBox{__VA_ARGS__})
#include <frusta/glsl/view.glsl>
std::array<FrustaView, 1> frusta_views;
#include <frusta/glsl/cull.glsl>
[[maybe_unused]] constexpr std::pair tested_on_the_device = {&frusta_keeps_all, &frusta_in_layers};

} // namespace glsl
} // namespace

template <class Bound>
WeakAnswer weak_test(int rounding, const PackedView& view, const Bound& bound, const std::array<float, 16>* matrix) {
    glsl::frusta_views[0] = std::bit_cast<glsl::FrustaView>(view);
    using InGlsl = std::conditional_t<std::same_as<Bound, Sphere>, glm::vec4, glsl::FrustaBox>;
    // Called through a volatile pointer, the arithmetic cannot be moved out from between the changes of mode.
    bool (*volatile const test)(InGlsl, const std::array<float, 16>*) = [](InGlsl shape,
                                                                           const std::array<float, 16>* m) {
        if (m != nullptr) shape = glsl::frusta_transformed(shape, std::bit_cast<glm::mat4>(*m));
        return glsl::frusta_intersects(0, shape);
    };

    std::fenv_t usual;
    std::feholdexcept(&usual);
    std::fesetround(rounding);
#ifdef __SSE__
    constexpr unsigned flush_denormals = 0x8040;
    _mm_setcsr(_mm_getcsr() | flush_denormals);
#endif
    const bool kept = test(std::bit_cast<InGlsl>(bound), matrix);
    const bool stayed_finite = std::fetestexcept(FE_OVERFLOW | FE_INVALID) == 0;
    std::fesetenv(&usual);
    return {kept, stayed_finite};
}

template WeakAnswer weak_test(int, const PackedView&, const Sphere&, const std::array<float, 16>*);
template WeakAnswer weak_test(int, const PackedView&, const Box&, const std::array<float, 16>*);

} // namespace frusta::vulkan
