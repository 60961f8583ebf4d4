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
#include <optional>
#include <span>
#include <vector>

namespace frusta::detail {

class Tree {
public:
    // A cell with fewer objects is dissolved, and with fewer than the second while cells are scarce.
    static constexpr std::uint32_t least_cell_size = cell_size / 8, least_mean_size = cell_size * 3 / 8;
    // The most cells that the objects may take. Each leaves part of a block unused.
    static constexpr std::size_t cells_for(std::size_t objects) { return objects / least_mean_size + 3; }

    Tree(BlockPool& pool, SlotTable& slots, std::pmr::memory_resource* memory);

    void reserve(std::size_t objects);
    void clear();

    std::span<const Cell> cells() const { return cells_; }
    const TopTree& top() const { return top_; }
    std::size_t root_level() const { return top_.root_level(); }
    const Node& node(std::size_t level, std::size_t index) const { return top_.node(level, index); }
    bool holds_spheres(const Block& block) const { return cells_[block.cell].spheres; }

    // Takes every mover that fits, and rebuilds everything. There is a scratch for each task.
    void build(std::span<Movers, 2> movers, std::span<RebuildScratch> scratches, const ParallelFor& parallel);
    RebuildScratch& scratch() { return scratch_; }

    void unload_all(std::span<Movers, 2> movers, std::uint8_t moved);

    // Makes new cells of the still movers from a block on, if they lie where the tree has little else.
    bool take_as_new_cells(Movers& movers, std::size_t first_block, StillFor still);

    // Takes the movers at these positions of a block, which ascend, except any that it has no room for. Returns how
    // many other objects it had to rewrite. The cells from `first_new_cell` on get their boxes and slots later.
    std::size_t take(Movers& movers, Block& block, std::span<const std::uint8_t> positions,
                     std::optional<std::uint32_t> first_new_cell = {});

    // True if that leaves its leaf empty.
    bool erase(Block& block, std::uint32_t position) {
        assert((block.live[position / node_width] >> position % node_width & 1) != 0);
        block.live[position / node_width] &= static_cast<std::uint16_t>(~(1U << position % node_width));
        --cells_[block.cell].live;
        unvisited_ = cells_.size();
        return block.live[position / node_width] == 0;
    }

    // Closes the holes in some cell, if the pool has no block left. Resting objects may change places.
    void free_a_block() {
        if (pool_.exhausted()) close_holes();
    }

    // Rebuilds untidy cells and breaks up small ones, until about `budget` objects are done, and returns how many were.
    std::size_t tidy(std::size_t budget, std::span<Movers, 2> movers, std::uint8_t moved);

private:
    // A mover on its way into the tree.
    struct Arrival {
        Block* to;
        std::uint8_t position, source;
    };

    Router& router(bool spheres) { return routers_[spheres ? 1 : 0]; }
    std::uint32_t new_cell(bool spheres);
    void set_block_count(std::uint32_t cell, std::uint32_t count);
    void store(std::uint32_t cell, std::span<const Key> keys, const RebuildScratch& scratch);
    void rewrite(std::uint32_t cell, std::span<const Key> keys);
    void rebuild(std::uint32_t cell);
    void close_holes();
    bool make_room(Key& key, bool sphere, std::uint32_t first_cell, std::size_t& work);
    std::optional<std::uint32_t> spare_cell(bool spheres, std::uint32_t first_cell);
    void split(std::uint32_t cell, std::uint32_t other);
    void rebalance(bool spheres, std::uint32_t first_cell);
    void fill_places(Movers& movers, Block& from, std::span<const Arrival> arrivals, bool with_boxes);
    void unload(std::uint32_t cell, std::span<Movers, 2> movers, std::uint8_t moved);
    void remove_cell(std::uint32_t cell);
    void put_cells_in_order();

    // For building.
    static std::size_t samples_for(std::size_t objects);
    void take_samples(const Movers& movers, std::size_t first_block);
    std::size_t planned_cells() const;
    bool is_occupied(Key key, bool spheres);
    void fill_new_cells(Movers& movers, std::size_t first_block, StillFor still);
    void arrange_cells(std::size_t first_cell, std::span<RebuildScratch> scratches, const ParallelFor& parallel);

    BlockPool& pool_;
    SlotTable& slots_;
    std::pmr::vector<Cell> cells_;
    TopTree top_;
    std::array<Router, 2> routers_;
    std::pmr::vector<Key> samples_;
    RebuildScratch scratch_;
    std::size_t most_cells_ = 0;
    std::size_t cursor_ = 0;       // upkeep goes round the cells
    std::size_t unvisited_ = 0;    // how many it has yet to see since the last edit
    std::size_t out_of_order_ = 0; // cells that got a number far from their neighbours'
};

} // namespace frusta::detail
