// The installed GLSL tests, compiled as C++ and run on the weakest arithmetic that Vulkan allows. No one device has it.
#pragma once

#include <frusta/vulkan.hpp>

namespace frusta::vulkan {

struct WeakAnswer {
    bool kept;
    bool stayed_finite; // No operation overflowed or made a NaN.
};

// `rounding` is a mode of <cfenv>. Products round before they are added, and on x86 denormals count as 0.
// The bound is local where there is a matrix.
template <class Bound>
WeakAnswer weak_test(int rounding, const PackedView& view, const Bound& bound, const std::array<float, 16>* matrix);

} // namespace frusta::vulkan
