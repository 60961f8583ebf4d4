#include "kernels/kernels.hpp"

#include <algorithm>

namespace frusta {

using namespace detail;

std::atomic<const Kernels*> detail::chosen_kernels = nullptr;

const Kernels& detail::choose_best_kernels() {
    const Kernels* best = kernels_for(InstructionSet::portable);
    for (const InstructionSet set : all_instruction_sets)
        if (const Kernels* table = kernels_for(set)) best = table;
    chosen_kernels.store(best, std::memory_order_relaxed);
    return *best;
}

InstructionSet instruction_set() {
    const Kernels* chosen = &kernels();
    return *std::ranges::find(all_instruction_sets, chosen, kernels_for);
}

bool use_instruction_set(InstructionSet set) {
    const Kernels* table = kernels_for(set);
    if (table != nullptr) chosen_kernels.store(table, std::memory_order_relaxed);
    return table != nullptr;
}

const char* describe(InstructionSet set) {
    switch (set) {
    case InstructionSet::portable: return "portable";
    case InstructionSet::sse4: return "SSE4";
    case InstructionSet::avx2: return "AVX2";
    case InstructionSet::avx512: return "AVX-512";
    case InstructionSet::neon: return "NEON";
    case InstructionSet::wasm_simd: return "WebAssembly SIMD";
    }
    return "unknown";
}

} // namespace frusta
