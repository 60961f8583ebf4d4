// The installed GLSL tests, compiled as C++ and run on the weakest arithmetic that Vulkan allows. No one device has it.
#pragma once

#include <frusta/vulkan.hpp>

#include <cfenv>

namespace frusta::vulkan {

inline constexpr std::array roundings = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

struct WeakAnswer {
    bool kept;
    bool stayed_finite; // No operation overflowed or made a NaN.
};

// `rounding` is a mode of <cfenv>. Products round before they are added, and on x86 denormals count as 0.
// The bound is local where there is a matrix.
template <class Bound>
WeakAnswer weak_test(int rounding, const PackedView& view, const Bound& bound, const std::array<float, 16>* matrix);

// The distances and the smallest size.
template <class Bound>
WeakAnswer weak_rule_test(int rounding, const PackedRules& rules, const Bound& bound,
                          const std::array<float, 16>* matrix);

WeakAnswer weak_cone_test(int rounding, const PackedRules& rules, const MeshletBounds& meshlet,
                          const std::array<float, 16>& matrix);

// Against an image of 2 by 2 pixels, of which one has this depth and the others are at the near plane.
template <class Bound>
WeakAnswer weak_pyramid_test(int rounding, const DepthCamera& camera, std::size_t pixel, float depth,
                             const Bound& bound);

} // namespace frusta::vulkan
