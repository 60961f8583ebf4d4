#pragma once

#include <cstddef>
#include <cstdint>

namespace frusta::detail {

// A key to sort by, above a position.
using SortItem = std::uint64_t;
inline SortItem item_of(std::uint32_t key, std::size_t position) { return SortItem{key} << 32 | position; }
inline std::uint32_t key_of(SortItem item) { return static_cast<std::uint32_t>(item >> 32); }
inline std::uint32_t position_of(SortItem item) { return static_cast<std::uint32_t>(item); }

// Sorts integers of 32 or 64 bits by these of their bits, and perhaps by some above each of those. Equal ones keep
// their order. Returns `values` or `spare`, whichever holds the result.
template <class T>
T* radix_sort(T* values, T* spare, std::size_t count, std::uint64_t bits);

} // namespace frusta::detail
