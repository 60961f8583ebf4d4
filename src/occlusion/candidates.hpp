#pragma once

#include "kernels/aligned_array.hpp"
#include "occlusion/effort.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace frusta::detail {

// Things to draw, by their worth: the cells that they cover for each unit of work.
class Candidates {
public:
    explicit Candidates(std::pmr::memory_resource* memory) : memory_(memory) {}

    void start(std::size_t most) { first_ = end_ = memory_.with_room_for(most + 1); }

    // The order in which they are added does not matter.
    void add_if(bool wanted, float worth, std::uint32_t id) {
        *end_ = std::uint64_t{std::bit_cast<std::uint32_t>(worth)} << 32 | id;
        end_ += wanted ? 1 : 0;
    }

    // Calls draw(id), the best first, for as long as they are worth the price.
    template <class Draw>
    void take(const Effort& effort, Draw draw) {
        std::make_heap(first_, end_);
        for (; end_ != first_ && !effort.over_budget(); std::pop_heap(first_, end_--)) {
            if (std::bit_cast<float>(static_cast<std::uint32_t>(*first_ >> 32)) < effort.price()) return;
            draw(static_cast<std::uint32_t>(*first_));
        }
    }

private:
    AlignedArray<std::uint64_t> memory_;
    std::uint64_t *first_ = nullptr, *end_ = nullptr;
};

} // namespace frusta::detail
