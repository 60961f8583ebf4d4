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
#define HWY_COMPILE_ALL_ATTAINABLE
