// Making many cells at once: for a whole scene, or for a part of the world that has just arrived.
#include "kernels/kernels.hpp"
#include "scene/tree.hpp"

#include <algorithm>

namespace frusta::detail {
namespace {

// A new cell is left a quarter empty, and planned from a sample of its objects.
constexpr std::size_t planned_cell_size = cell_size * 3 / 4;
constexpr std::uint32_t sample_step = 64;

} // namespace

std::size_t Tree::samples_for(std::size_t objects) { return objects / sample_step + cells_for(objects); }

void Tree::take_samples(const Movers& movers, std::size_t first_block) {
    samples_.clear();
    for (auto first = static_cast<std::uint32_t>(first_block * block_size); first < movers.size();
         first += sample_step) {
        // Not evenly spaced, since objects often come in repeating groups.
        const std::uint32_t index = std::min(first + (first * 0x9e3779b1 >> 26), movers.size() - 1);
        const Floats values = movers.read(movers.block(index / block_size), index % block_size).values;
        if (fits_in_tree(values)) samples_.push_back(key_of(values.data(), movers.spheres(), 0));
    }
}

std::size_t Tree::planned_cells() const { return samples_.size() * sample_step / planned_cell_size + 1; }

// The router then knows only the new cells.
void Tree::fill_new_cells(Movers& movers, std::size_t first_block, StillFor still) {
    const auto first_cell = static_cast<std::uint32_t>(cells_.size());
    router(movers.spheres()).build(samples_, planned_cells(), [&](std::span<Key> /*keys*/) {
        return new_cell(movers.spheres());
    });
    // From the end, so that each block is free for the tree as soon as it is read.
    for (std::size_t index = movers.block_count(); index-- > first_block;) {
        std::array<std::uint8_t, block_size> positions;
        take(movers, movers.block(index), movers.find_still(index, still, positions), first_cell);
    }
}

// No new cell has a hole, so no rebuild touches the pool.
void Tree::arrange_cells(std::size_t first_cell, std::span<RebuildScratch> scratches, const ParallelFor& parallel) {
    const auto tasks = static_cast<std::uint32_t>(scratches.size());
    const auto start_of = [&](std::size_t task) { return first_cell + (cells_.size() - first_cell) * task / tasks; };
    parallel.for_each(tasks, [&](std::uint32_t task) {
        RebuildScratch& scratch = scratches[task];
        for (std::size_t cell = start_of(task); cell < start_of(task + 1); ++cell)
            store(static_cast<std::uint32_t>(cell), scratch.arrange(scratch.load(cells_[cell])), scratch);
    });
    for (std::size_t cell = first_cell / node_width * node_width; cell < cells_.size(); cell += node_width)
        top_.refit(cell);
}

void Tree::unload_all(std::span<Movers, 2> movers, std::uint8_t moved) {
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) unload(cell, movers, moved);
    clear();
}

void Tree::build(std::span<Movers, 2> movers, std::span<RebuildScratch> scratches, const ParallelFor& parallel) {
    unload_all(movers, 0);
    for (Movers& kind : movers) {
        take_samples(kind, 0);
        if (kind.size() > 0 && cells_.size() + planned_cells() <= most_cells_) fill_new_cells(kind, 0, {});
    }
    arrange_cells(0, scratches, parallel);
    unvisited_ = out_of_order_ = 0;
}

bool Tree::is_occupied(Key key, bool spheres) {
    if (router(spheres).cell_count() == 0) return false;
    router(spheres).route({&key, 1});
    const auto [x, y, z] = key.center;
    const Region point = {{{x, y, z}, {x, y, z}}, 0};
    const Cell& cell = cells_[key.index];
    for (Word blocks = kernels().touching_children(point, cell.boxes) & low_bits(cell.block_count()); blocks != 0;) {
        const Block& block = *cell.blocks[take_lowest(blocks)];
        for (std::uint32_t leaves = kernels().touching_children(point, block.leaves); leaves != 0;)
            if (block.live[take_lowest(leaves)] != 0) return true;
    }
    return false;
}

bool Tree::take_as_new_cells(Movers& movers, std::size_t first_block, StillFor still) {
    constexpr std::size_t probes = 32;
    take_samples(movers, first_block);
    if (samples_.size() < probes || cells_.size() + planned_cells() > most_cells_) return false;
    std::size_t occupied = 0;
    for (std::size_t i = 0; i < probes; ++i)
        occupied += is_occupied(samples_[i * samples_.size() / probes], movers.spheres()) ? 1 : 0;
    if (occupied > probes / 4) return false;

    const std::size_t first_cell = cells_.size();
    fill_new_cells(movers, first_block, still);
    arrange_cells(first_cell, {&scratch_, 1}, {});
    rebalance(movers.spheres(), 0);
    out_of_order_ += cells_.size() - first_cell;
    return true;
}

} // namespace frusta::detail
