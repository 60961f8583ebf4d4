// The instruction sets that Highway compiles the kernels for. It has to come before Highway's own headers.
#pragma once

// Only the targets that kernels_for() hands out. The kernels keep vectors in arrays, which rules out SVE and RVV.
// The bit above HWY_NEON is NEON without AES, for which Highway 1.0.3 has no name.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS                                                                                           \
    (~(HWY_SCALAR | HWY_EMU128 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON | HWY_NEON << 1 | HWY_WASM))
#endif
// Every AArch64 processor has NEON. This turns off Highway's dispatch there, whose NEON would need AES too.
#define TOOLCHAIN_MISS_SYS_AUXV_H 1
// A WebAssembly module with SIMD does not load at all where that is missing, so other kernels would only add bytes.
#ifdef __wasm_simd128__
#define HWY_COMPILE_ONLY_STATIC
#else
#define HWY_COMPILE_ALL_ATTAINABLE
#endif

namespace frusta::detail {

// The JavaScript package is downloaded, so it leaves out the kernels and layouts that it has no call for.
#ifdef FRUSTA_FOR_JAVASCRIPT
inline constexpr bool for_javascript = true;
#else
inline constexpr bool for_javascript = false;
#endif

} // namespace frusta::detail
