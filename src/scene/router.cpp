#include "scene/router.hpp"

#include <algorithm>

namespace frusta::detail {

void Router::clear() {
    forks_.clear();
    root_ = nothing;
}

std::size_t Router::route(std::span<Key> keys) const {
    // Objects that come together mostly lie together, so the box around them goes down first, as far as it can.
    Floats box = no_box;
    for (const Key& key : keys) {
        const auto [x, y, z] = key.center;
        include(box, {x, y, z, x, y, z});
    }
    std::uint32_t start = root_;
    std::size_t depth = 0;
    for (; (start & cell_flag) == 0; ++depth) {
        const auto [axis, position] = forks_[start].split;
        if ((box[axis] >= position) != (box[axis + 3] >= position)) break;
        start = forks_[start].links[box[axis] >= position ? 1 : 0];
    }
    // Then a level at a time for all the keys, since one key's descent is a chain of loads that wait for each other.
    for (Key& key : keys) key.index = start;
    for (std::uint32_t arrived = start; (arrived & cell_flag) == 0; ++depth) {
        arrived = cell_flag;
        for (Key& key : keys) {
            const std::uint32_t stay = 0 - (key.index >> 31);
            const Fork& fork = forks_[key.index & ~stay];
            const std::uint32_t next = fork.links[key.center[fork.split.axis] >= fork.split.position ? 1 : 0];
            key.index = (key.index & stay) | (next & ~stay);
            arrived &= key.index;
        }
    }
    for (Key& key : keys) key.index &= ~cell_flag;
    return depth;
}

void Router::split(std::uint32_t cell, Split where, std::uint32_t new_cell) {
    link_to(cell | cell_flag) = static_cast<std::uint32_t>(forks_.size());
    forks_.push_back({where, {cell | cell_flag, new_cell | cell_flag}});
}

void Router::remove(std::uint32_t cell) {
    Fork* parent = parent_of(cell | cell_flag);
    if (parent == nullptr) return clear();
    const auto index = static_cast<std::uint32_t>(parent - forks_.data());
    const auto last = static_cast<std::uint32_t>(forks_.size() - 1);
    const std::uint32_t sibling = parent->links[parent->links[0] == (cell | cell_flag) ? 1 : 0];
    parent->links = {nothing, nothing};
    link_to(index) = sibling;
    if (index != last) {
        link_to(last) = index;
        *parent = forks_.back();
    }
    forks_.pop_back();
}

Router::Fork* Router::parent_of(std::uint32_t link) {
    const auto found = std::ranges::find_if(
        forks_, [link](const Fork& fork) { return fork.links[0] == link || fork.links[1] == link; });
    return found == forks_.end() ? nullptr : &*found;
}

std::uint32_t& Router::link_to(std::uint32_t link) {
    Fork* parent = parent_of(link);
    return parent == nullptr ? root_ : parent->links[parent->links[0] == link ? 0 : 1];
}

} // namespace frusta::detail
