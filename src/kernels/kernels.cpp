// Highway compiles this file once for each instruction set.
#include "kernels/kernels.hpp"

#include "geometry/affine.hpp"
#include "geometry/extent.hpp"
#include "kernels/targets.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "kernels/bit_positions.hpp"

HWY_BEFORE_NAMESPACE();
namespace frusta::detail::HWY_NAMESPACE {
namespace {

// Each builds on those before it.
// clang-format off
#include "kernels/simd/lanes.hpp"
#include "kernels/simd/lists.hpp"
#include "kernels/simd/plane_tests.hpp"
#include "kernels/simd/single.hpp"
#include "kernels/simd/transform.hpp"
#include "kernels/simd/readers.hpp"
#include "kernels/simd/instances.hpp"
#include "kernels/simd/tables.hpp"
#include "kernels/simd/columns.hpp"
#include "kernels/simd/scan_order.hpp"
#include "kernels/simd/scan_runs.hpp"
#include "kernels/simd/loose_instances.hpp"
#include "kernels/simd/scan.hpp"
#include "kernels/simd/meshlets.hpp"
#include "kernels/simd/measure.hpp"
#include "kernels/simd/nodes.hpp"
#include "kernels/simd/bevels.hpp"
#include "kernels/simd/overlap.hpp"
#include "kernels/simd/rays.hpp"
#include "kernels/simd/movers.hpp"
#include "kernels/simd/projection.hpp"
#include "kernels/simd/hidden.hpp"
#include "kernels/simd/points.hpp"
// clang-format on

template <class Kernel>
constexpr Kernel* unless_javascript(Kernel* kernel) {
    return for_javascript ? nullptr : kernel;
}

constexpr Kernels table = {
    .target = HWY_TARGET,
    .intersects_sphere = test_sphere<Part::some>,
    .intersects_box = test_box<Part::some>,
    .intersects_oriented = unless_javascript(test_oriented<Part::some>),
    .contains_sphere = test_sphere<Part::all>,
    .contains_box = test_box<Part::all>,
    .contains_oriented = unless_javascript(test_oriented<Part::all>),
    .measure_sphere = measure_one<Sphere>,
    .measure_box = measure_one<Box>,
    .transform_box = transform_box<float>,
    .transform_box_in_double = transform_box<double>,
    .scan = scan,
    .scan_blocks = scan_blocks,
    .scan_meshlets = unless_javascript(scan_meshlets),
    .test_run = test_run,
    .keep_layers = keep_layers,
    .list_indices = list_indices,
    .list_ids = list_ids,
    .count_bits = count_bits,
    .fetch = fetch,
    .copy_columns = copy_columns,
    .gather = gather,
    .gather_spheres = gather_spheres,
    .box_of_columns = box_of_columns,
    .measure = measure,
    .centers_outside = centers_outside,
    .contained = contained,
    .above = past_limit<true>,
    .below = past_limit<false>,
    .level_ranges = level_ranges,
    .test_node = test_node,
    .test_leaves = test_leaves,
    .test_bevels = test_bevels,
    .touching = touching,
    .touching_children = touching_children,
    .touching_in_leaves = touching_in_leaves,
    .cube_faces = unless_javascript(cube_faces),
    .crossed = crossed,
    .crossed_children = crossed_children,
    .copy_matching = copy_matching,
    .gather_movers = gather_movers,
    .fit_leaves = fit_leaves,
    .place_on_curve = place_on_curve,
    .summarize = summarize,
    .hidden = hidden,
    .touch_shadow = touch_shadow,
    .hides_sphere = unless_javascript(hides_one<Sphere>),
    .hides_box = hides_one<Box>,
    .box_of_points = box_of_points,
    .farthest_point = unless_javascript(farthest_point),
};

} // namespace
} // namespace frusta::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace frusta::detail {

const Kernels* kernels_for(InstructionSet set) {
    const auto if_available = [](std::int64_t target, const Kernels* table) {
        return (HWY_SUPPORTED_TARGETS & target) != 0 ? table : nullptr;
    };
    switch (set) {
    case InstructionSet::portable: return HWY_STATIC_TARGET == HWY_WASM ? nullptr : HWY_CHOOSE_FALLBACK(table);
    case InstructionSet::sse4: return if_available(HWY_SSE4, HWY_CHOOSE_SSE4(table));
    case InstructionSet::avx2: return if_available(HWY_AVX2, HWY_CHOOSE_AVX2(table));
    case InstructionSet::avx512: return if_available(HWY_AVX3, HWY_CHOOSE_AVX3(table));
    case InstructionSet::neon: return HWY_ARCH_ARM_A64 ? &HWY_STATIC_DISPATCH(table) : nullptr;
    case InstructionSet::wasm_simd: return HWY_STATIC_TARGET == HWY_WASM ? &HWY_STATIC_DISPATCH(table) : nullptr;
    }
    return nullptr;
}

} // namespace frusta::detail

#endif
