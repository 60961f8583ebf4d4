// Highway compiles this file once for each instruction set.
#include "kernels/drawing.hpp"

#include "kernels/kernels.hpp"
#include "kernels/targets.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/drawing.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace frusta::detail::HWY_NAMESPACE {
namespace {

// Each builds on those before it.
// clang-format off
#include "kernels/simd/lanes.hpp"
#include "kernels/drawing/patches.hpp"
#include "kernels/drawing/edges.hpp"
#include "kernels/drawing/outline.hpp"
#include "kernels/drawing/footprints.hpp"
#include "kernels/drawing/commit.hpp"
// clang-format on

constexpr DrawingKernels table = {
    .target = HWY_TARGET,
    .judge_patches = judge_patches,
    .make_footprints = make_footprints,
    .place_edges = place_edges,
    .project_edges = project_edges,
    .add_outline = add_outline,
    .add_footprints = add_footprints,
    .commit = commit,
};

} // namespace
} // namespace frusta::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

const frusta::detail::DrawingKernels& frusta::detail::drawing_kernels() {
    const std::array<const DrawingKernels*, 4> tables = {HWY_CHOOSE_AVX3(table), HWY_CHOOSE_AVX2(table),
                                                         HWY_CHOOSE_SSE4(table), HWY_CHOOSE_FALLBACK(table)};
    const std::int64_t target = kernels().target;
    const auto found = std::ranges::find_if(
        tables, [target](const DrawingKernels* one) { return one != nullptr && one->target == target; });
    return found != tables.end() ? **found : HWY_STATIC_DISPATCH(table);
}

#endif
