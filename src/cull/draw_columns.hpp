// What a DrawList holds: one allocation, with this at its start.
#pragma once

#include "frusta/draw_list.hpp"
#include "kernels/radix_sort.hpp"

#include <cstdint>

namespace frusta::detail {

struct DrawColumns {
    // Small enough to be moved together.
    struct Results {
        std::uint32_t* ids;
        float* distances;
        std::uint8_t *levels, *faces;
    };

    // Null until it has made room.
    static DrawColumns* of(DrawList& list) { return list.columns_; }

    std::size_t bytes, capacity; // each column has padding past its capacity
    std::size_t size = 0, range_count = 0;
    Results results, spare;
    SortItem* items; // twice the capacity, for sorting
    DrawRange* ranges;
};

} // namespace frusta::detail
