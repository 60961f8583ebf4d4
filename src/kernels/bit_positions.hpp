// What the kernels of all instruction sets have in common.
#pragma once

#include <array>
#include <cstdint>

namespace frusta::detail {

alignas(64) inline constexpr auto set_bit_positions = [] {
    std::array<std::array<std::uint32_t, 8>, 256> table = {};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        for (std::uint32_t bit = 0, count = 0; bit < 8; ++bit)
            if ((byte >> bit & 1U) != 0) table[byte][count++] = bit;
    }
    return table;
}();

} // namespace frusta::detail
