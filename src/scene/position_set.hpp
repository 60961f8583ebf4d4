// A set of positions in a section of movers, which gives them back in order.
#pragma once

#include "scene/mover_trees.hpp"
#include "scene/traversal.hpp"

namespace frusta::detail {

class PositionSet {
public:
    void add(std::size_t position) {
        const std::size_t word = position / 64;
        Word& used = used_[word / 64];
        words_[word] = ((used >> word % 64 & 1) != 0 ? words_[word] : 0) | Word{1} << position % 64;
        used |= Word{1} << word % 64;
        groups_ |= 1U << word / 64;
    }

    // Removes the least positions, and lists those that lie in the blocks. Returns how many, which is 0 at the end.
    std::size_t take(IndexRange blocks, std::span<std::uint16_t> room) {
        std::size_t count = 0;
        while (groups_ != 0 && count < room.size()) {
            const auto group = static_cast<std::size_t>(std::countr_zero(groups_));
            const std::size_t word = 64 * group + static_cast<std::size_t>(std::countr_zero(used_[group]));
            const std::size_t position = 64 * word + take_lowest(words_[word]);
            used_[group] &= used_[group] - (words_[word] == 0 ? 1 : 0);
            groups_ &= groups_ - (used_[group] == 0 ? 1 : 0);
            room[count] = static_cast<std::uint16_t>(position);
            count += position / block_size - blocks.first < blocks.end - blocks.first ? 1 : 0;
        }
        return count;
    }

private:
    // Each level has a bit for each word of the next that is in use. The other words hold anything.
    std::uint32_t groups_ = 0;
    Bits<section_size / 64> used_ = {};
    Bits<section_size> words_;
};

} // namespace frusta::detail
