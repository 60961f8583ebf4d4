// The kernels are chosen at run time, so callers need no compiler flags.
#pragma once

#include "frusta/export.h"

#include <array>

namespace frusta {

enum class InstructionSet { portable, sse4, avx2, avx512, neon, wasm_simd };

inline constexpr std::array all_instruction_sets = {InstructionSet::portable, InstructionSet::sse4,
                                                    InstructionSet::avx2,     InstructionSet::avx512,
                                                    InstructionSet::neon,     InstructionSet::wasm_simd};

/// The one in use: the best that this machine has, unless use_instruction_set() chose another.
FRUSTA_API InstructionSet instruction_set();

/// For tests and benchmarks; it applies to the whole process. False if this machine or build lacks it.
FRUSTA_API bool use_instruction_set(InstructionSet set);

/// "portable", "SSE4", "AVX2", "AVX-512", "NEON" or "WebAssembly SIMD".
FRUSTA_API const char* describe(InstructionSet set);

} // namespace frusta
