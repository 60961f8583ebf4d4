#include "scene/rebuild.hpp"

#include "kernels/scatter.hpp"

#include <algorithm>
#include <bit>

namespace frusta::detail {

void RebuildScratch::reserve(std::size_t objects) {
    const std::size_t count = std::min<std::size_t>(std::bit_ceil(objects), cell_size);
    if (count <= objects_.size()) return;
    keys_.resize(2 * count);
    sizes_.resize(count);
    objects_.resize(count);
}

std::span<Key> RebuildScratch::load(const Cell& cell) {
    std::uint32_t count = 0;
    for (std::uint32_t first = 0; first < cell.used; first += node_width) {
        const Block& block = *cell.blocks[first / block_size];
        if (first + block_size < cell.used && cell.live > cell.used / 8) {
            const Block& next = *cell.blocks[first / block_size + 1];
            prefetch(&next, first % block_size * sizeof(Block) / block_size, sizeof(Block) / node_width);
        }
        for (std::uint32_t live = block.live[first / node_width % node_width]; live != 0; live &= live - 1) {
            read_resting(block, first % block_size + static_cast<std::uint32_t>(std::countr_zero(live)),
                         objects_[count]);
            const Floats& v = objects_[count].values;
            keys_[count] = key_of(v.data(), cell.spheres, count);
            sizes_[count++] = cell.spheres ? 2 * std::abs(v[3]) : std::max({v[3] - v[0], v[4] - v[1], v[5] - v[2]});
        }
    }
    return {keys_.data(), count};
}

Floats RebuildScratch::store(std::span<const Key> keys, Cell& cell, const SlotTable& slots) const {
    cell.used = cell.live = static_cast<std::uint32_t>(keys.size());
    cell.boxes = empty_node;
    Floats cell_box = no_box;
    for (std::uint32_t first = 0; first < cell.used; first += node_width) {
        Block& block = *cell.blocks[first / block_size];
        const std::uint32_t leaf = first / node_width % node_width;
        const std::uint32_t count = std::min(node_width, cell.used - first);
        if (leaf == 0) {
            block.leaves = empty_node;
            block.live = {};
        }
        Floats box = no_box;
        for (std::uint32_t i = 0; i < count; ++i) {
            const Object& object = objects_[keys[first + i].index];
            prefetch(&slots[object.slot], 0, 1);
            write_resting(block, leaf * node_width + i, object);
            include(box, box_around(object.values, cell.spheres));
        }
        block.live[leaf] = static_cast<std::uint16_t>((1U << count) - 1);
        set_child_box(block.leaves, leaf, box);
        include(cell.boxes, first / block_size, box);
        include(cell_box, box);
    }
    cell.center = {};
    const std::size_t step = keys.size() / 16 | 1;
    for (std::size_t i = 0, count = (keys.size() + step - 1) / step; i < keys.size(); i += step)
        for (std::size_t axis = 0; axis < 3; ++axis)
            cell.center[axis] += keys[i].center[axis] / static_cast<float>(count);
    for (std::uint32_t first = 0; first < cell.used; first += block_size) {
        const Block& block = *cell.blocks[first / block_size];
        const Place place = place_in(block, 0);
        scatter(
            std::min(block_size, cell.used - first), [&](std::size_t i) { return &slots[block.slots[i]]; },
            [place](Slot* slot, std::size_t i) { slot->set(Home::tree, place + static_cast<Place>(i)); });
    }
    return cell_box;
}

} // namespace frusta::detail
