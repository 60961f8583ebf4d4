// Puts the objects of a cell in an order in which each leaf and each block is compact.
#pragma once

#include "scene/object.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace frusta::detail {

// A centre, and a fourth value that fills a vector.
struct Key {
    std::array<float, 3> center;
    std::uint32_t index;
};

inline Key key_of(const float* values, bool sphere, std::uint32_t index) {
    if (sphere) return {{values[0], values[1], values[2]}, index};
    return {{(values[0] + values[3]) / 2, (values[1] + values[4]) / 2, (values[2] + values[5]) / 2}, index};
}

// A plane between two groups of keys.
struct Split {
    std::uint32_t axis;
    float position;
};

// Moves the first `count` keys along their longest axis to the front.
Split split_at(std::span<Key> keys, std::size_t count);

// `sizes` holds the longest side of the object at each key's index. `spare` is as long as `keys`.
void arrange(std::span<Key> keys, std::span<const float> sizes, Key* spare);

} // namespace frusta::detail
