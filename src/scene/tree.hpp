// The objects at rest, in cells of up to 4,096 neighbours. Each cell is a small tree that is rebuilt by itself, so
// upkeep comes in small pieces. Between rebuilds, a removal leaves a hole and an insertion goes to the cell's end.
#pragma once

#include "frusta/parallel.hpp"
#include "scene/block.hpp"
#include "scene/movers.hpp"
#include "scene/rebuild.hpp"
#include "scene/router.hpp"
#include "scene/top_tree.hpp"

#include <array>
#include <cassert>
#include <memory_resource>
#include <span>
#include <vector>

namespace frusta::detail {

class Tree {
public:
    // The most cells that the objects may take. Each leaves part of a block unused.
    static constexpr std::size_t cells_for(std::size_t objects) { return objects / (cell_size / 4) + 2; }

    Tree(BlockPool& pool, SlotTable& slots, std::pmr::memory_resource* memory);

    void reserve(std::size_t objects);
    void clear();

    std::span<const Cell> cells() const { return cells_; }
    const TopTree& top() const { return top_; }
    bool holds_spheres(const Block& block) const { return cells_[block.cell].spheres; }

    // Takes every mover that fits, and rebuilds everything. There is a scratch for each task.
    void build(std::span<Movers, 2> movers, std::span<RebuildScratch> scratches, const ParallelFor& parallel);
    RebuildScratch& scratch() { return scratch_; }

    // Takes the movers at these positions of a block, which ascend, except any that it has no room for. Returns how
    // many other objects it had to rewrite.
    std::size_t take(Movers& movers, Block& block, std::span<const std::uint8_t> positions, bool to_be_rebuilt = false);

    void erase(Block& block, std::uint32_t position) {
        assert((block.live[position / node_width] >> position % node_width & 1) != 0);
        block.live[position / node_width] &= static_cast<std::uint16_t>(~(1U << position % node_width));
        --cells_[block.cell].live;
        unvisited_ = cells_.size();
    }

    // Closes the holes in some cell, if the pool has no block left. Resting objects may change places.
    void free_a_block() {
        if (pool_.exhausted()) close_holes();
    }

    // Rebuilds untidy cells and breaks up small ones, until about `budget` objects are done, and returns how many were.
    std::size_t tidy(std::size_t budget, std::span<Movers, 2> movers, std::uint8_t moved);

private:
    Router& router(bool spheres) { return routers_[spheres ? 1 : 0]; }
    std::uint32_t new_cell(bool spheres);
    void set_block_count(std::uint32_t cell, std::uint32_t count);
    void store(std::uint32_t cell, std::span<const Key> keys, const RebuildScratch& scratch);
    void rewrite(std::uint32_t cell, std::span<const Key> keys);
    void rebuild(std::uint32_t cell);
    void close_holes();
    bool make_room(Key& key, bool sphere, std::size_t& work);
    void split(std::uint32_t cell);
    void rebalance(bool spheres);
    Place append(std::uint32_t cell, const Object& object);
    void unload(std::uint32_t cell, std::span<Movers, 2> movers, std::uint8_t moved);
    void remove_cell(std::uint32_t cell);
    void plan_cells(const Movers& movers);

    BlockPool& pool_;
    SlotTable& slots_;
    std::pmr::vector<Cell> cells_;
    TopTree top_;
    std::array<Router, 2> routers_;
    std::pmr::vector<Key> samples_;
    RebuildScratch scratch_;
    std::size_t most_cells_ = 0;
    std::size_t cursor_ = 0;    // upkeep goes round the cells
    std::size_t unvisited_ = 0; // how many it has yet to see since the last edit
};

} // namespace frusta::detail
