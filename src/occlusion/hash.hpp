#pragma once

#include "frusta/shapes.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

namespace frusta::detail {

// Equal for equal points. Adding 0 turns -0 into 0.
inline std::size_t hash_of(DVec3 point) {
    const auto mixed = [](double value, std::uint64_t factor) {
        const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
        return (bits ^ bits >> 32) * factor;
    };
    const std::uint64_t sum =
        mixed(point.x, 0x9e3779b97f4a7c15) + mixed(point.y, 0xc2b2ae3d27d4eb4f) + mixed(point.z, 0x165667b19e3779f9);
    return static_cast<std::size_t>(sum >> 32);
}

} // namespace frusta::detail
