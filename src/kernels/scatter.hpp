#pragma once

#include "kernels/prefetch.hpp"

#include <array>
#include <cstddef>

namespace frusta::detail {

// Calls write(find(i), i) for each i below count, finding several addresses before writing to any. Where a processor
// may not guess a store's address, as in most virtual machines, every later load waits for it.
template <class Find, class Write>
HWY_INLINE void scatter(std::size_t count, Find find, Write write) {
    constexpr std::size_t group = 8;
    std::size_t first = 0;
    for (; first + group <= count; first += group) {
        std::array<decltype(find(first)), group> found;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < group; ++i) found[i] = find(first + i);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < group; ++i) write(found[i], first + i);
    }
    for (; first < count; ++first) write(find(first), first);
}

} // namespace frusta::detail
