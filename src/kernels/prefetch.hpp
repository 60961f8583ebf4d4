#pragma once

#include <hwy/cache_control.h>

#include <bit>
#include <cstddef>
#include <cstdint>

// Vectors in a small array stay in registers only if the loops over it are unrolled, which -O2 would not do.
#if defined(__GNUC__)
#define FRUSTA_UNROLL _Pragma("GCC unroll 16")
#else
#define FRUSTA_UNROLL
#endif

namespace frusta::detail {

// The bytes need not exist.
HWY_INLINE void prefetch(const void* base, std::size_t offset, std::size_t bytes) {
    const auto first = reinterpret_cast<std::uintptr_t>(base) + offset;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < bytes; i += 64) hwy::Prefetch(std::bit_cast<const std::byte*>(first + i));
#if defined(__GNUC__)
    asm volatile(""); // or GCC takes a function that only prefetches to do nothing, and drops the calls to it
#endif
}

} // namespace frusta::detail
