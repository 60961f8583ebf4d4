#include "scene/tree.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace frusta::detail {
namespace {

// An object at the end is tested whenever its cell is crossed, while a hole costs little but its memory.
bool is_untidy(const Cell& cell) { return 4 * (cell.used - cell.sorted) + (cell.used - cell.live) > cell.live / 16; }

} // namespace

Tree::Tree(BlockPool& pool, SlotTable& slots, std::pmr::memory_resource* memory)
    : pool_(pool), slots_(slots), cells_(memory), top_(memory), routers_{Router(memory), Router(memory)},
      samples_(memory), scratch_(memory) {}

void Tree::reserve(std::size_t objects) {
    const std::size_t cells = cells_for(objects);
    reserve_gently(cells_, cells);
    top_.reserve(cells);
    for (Router& router : routers_) router.reserve(cells);
    reserve_gently(samples_, samples_for(objects));
    scratch_.reserve(objects);
    most_cells_ = cells;
}

void Tree::clear() {
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) set_block_count(cell, 0);
    cells_.clear();
    top_.resize(0);
    for (Router& router : routers_) router.clear();
}

std::uint32_t Tree::new_cell(bool spheres) {
    const auto cell = static_cast<std::uint32_t>(cells_.size());
    assert(cell < most_cells_);
    cells_.push_back({empty_node, {}, spheres, 0, 0, 0, {}});
    top_.resize(cells_.size());
    return cell;
}

// The caller then sets `used` to match.
void Tree::set_block_count(std::uint32_t cell, std::uint32_t count) {
    auto& blocks = cells_[cell].blocks;
    for (std::uint32_t i = cells_[cell].block_count(); i > count; --i) pool_.release(*blocks[i - 1]);
    for (std::uint32_t i = cells_[cell].block_count(); i < count; ++i) {
        blocks[i] = &pool_.take();
        blocks[i]->cell = cell;
        blocks[i]->leaves = empty_node;
        blocks[i]->live = {};
    }
}

// Leaves the nodes above the cell to the caller.
void Tree::store(std::uint32_t cell, std::span<const Key> keys, const RebuildScratch& scratch) {
    set_block_count(cell, blocks_for(keys.size()));
    top_.set(cell, scratch.store(keys, cells_[cell], slots_));
    cells_[cell].sorted = cells_[cell].used;
}

void Tree::rewrite(std::uint32_t cell, std::span<const Key> keys) {
    store(cell, keys, scratch_);
    top_.refit(cell);
}

void Tree::rebuild(std::uint32_t cell) { rewrite(cell, scratch_.arrange(scratch_.load(cells_[cell]))); }

// The pool is sized so that, when it runs out, some cell has a block's worth of holes.
void Tree::close_holes() {
    do {
        cursor_ = (cursor_ + 1) % cells_.size();
    } while (blocks_for(cells_[cursor_].live) == cells_[cursor_].block_count());
    const auto cell = static_cast<std::uint32_t>(cursor_);
    rewrite(cell, scratch_.load(cells_[cell]));
    cells_[cell].sorted = 0;
    unvisited_ = cells_.size();
}

// A new cell, or else one that is empty, as those planned for a pile of equal objects are. The router does not know it.
std::optional<std::uint32_t> Tree::spare_cell(bool spheres, std::uint32_t first_cell) {
    if (cells_.size() < most_cells_) return new_cell(spheres);
    for (std::uint32_t cell = first_cell; cell < cells_.size(); ++cell) {
        if (cells_[cell].used != 0 || cells_[cell].spheres != spheres) continue;
        router(spheres).remove(cell);
        return cell;
    }
    return std::nullopt;
}

void Tree::split(std::uint32_t cell, std::uint32_t other) {
    const bool spheres = cells_[cell].spheres;
    const std::span<Key> keys = scratch_.load(cells_[cell]);
    const std::size_t half = keys.size() / 2;
    router(spheres).split(cell, split_at(keys, half), other);
    rewrite(cell, scratch_.arrange(keys.first(half)));
    rewrite(other, scratch_.arrange(keys.subspan(half)));
    ++out_of_order_;
}

// The router then knows the cells from `first_cell` on.
void Tree::rebalance(bool spheres, std::uint32_t first_cell) {
    samples_.clear();
    for (std::uint32_t cell = first_cell; cell < cells_.size(); ++cell)
        if (cells_[cell].spheres == spheres) samples_.push_back({cells_[cell].center, cell});
    router(spheres).build(samples_, samples_.size(), [](std::span<Key> one) { return one[0].index; });
}

// Makes sure that the key's cell has room, and a block to grow into. It may route the key to another cell.
bool Tree::make_room(Key& key, bool sphere, std::uint32_t first_cell, std::size_t& work) {
    while (cells_[key.index].used % block_size == 0) {
        free_a_block();
        const Cell& cell = cells_[key.index];
        if (cell.used < cell_size) break;
        if (cell.live <= cell_size / 8 * 7) {
            work += cell.live;
            rebuild(key.index);
            continue;
        }
        const std::optional<std::uint32_t> other = spare_cell(sphere, first_cell);
        if (!other) return false;
        work += cell.live;
        split(key.index, *other);
        // Objects that arrive in order, as along a road, split the same end again and again.
        if (router(sphere).route({&key, 1}) > 2 * static_cast<std::size_t>(std::bit_width(cells_.size())) + 8)
            rebalance(sphere, first_cell);
    }
    return true;
}

// Hands all the cell's objects back to the movers.
void Tree::unload(std::uint32_t cell, std::span<Movers, 2> movers, std::uint8_t moved) {
    const std::span<Key> keys = scratch_.load(cells_[cell]);
    rewrite(cell, {});
    for (const Key& key : keys) movers[cells_[cell].spheres ? 1 : 0].push(scratch_.object(key), moved);
}

// The last cell takes its number.
void Tree::remove_cell(std::uint32_t cell) {
    router(cells_[cell].spheres).remove(cell);
    const auto last = static_cast<std::uint32_t>(cells_.size() - 1);
    if (cell != last) {
        cells_[cell] = cells_[last];
        for (std::uint32_t i = 0; i < cells_[cell].block_count(); ++i) cells_[cell].blocks[i]->cell = cell;
        top_.set(cell, top_.box_of(last));
        top_.refit(cell);
        router(cells_[cell].spheres).renumber(last, cell);
        ++out_of_order_;
    }
    cells_.pop_back();
    top_.resize(cells_.size());
}

// The top tree groups cells by their numbers.
void Tree::put_cells_in_order() {
    samples_.resize(cells_.size());
    std::uint32_t count = 0;
    for (Router& router : routers_)
        router.renumber_all([&](std::uint32_t cell) { return samples_[cell].index = count++; });
    assert(count == cells_.size());
    for (std::uint32_t cell = 0; cell < count; ++cell) {
        while (samples_[cell].index != cell) {
            const std::uint32_t other = samples_[cell].index;
            std::swap(cells_[cell], cells_[other]);
            std::swap(samples_[cell], samples_[other]);
        }
        for (std::uint32_t i = 0; i < cells_[cell].block_count(); ++i) cells_[cell].blocks[i]->cell = cell;
        top_.set(cell, box_around(cells_[cell].boxes));
    }
    for (std::size_t cell = 0; cell < count; cell += node_width) top_.refit(cell);
    out_of_order_ = 0;
}

std::size_t Tree::tidy(std::size_t budget, std::span<Movers, 2> movers, std::uint8_t moved) {
    if (out_of_order_ > cells_.size() / 32) put_cells_in_order();
    std::size_t work = 0;
    for (std::size_t visits = 0; unvisited_ > 0 && !cells_.empty() && work + visits / 4 < budget; ++visits) {
        --unvisited_;
        cursor_ = (cursor_ + 1) % cells_.size();
        const auto index = static_cast<std::uint32_t>(cursor_);
        const Cell& cell = cells_[index];
        const std::uint32_t least =
            cells_.size() > most_cells_ - most_cells_ / 8 - 1 ? least_mean_size : least_cell_size;
        if (cell.live == 0 || (cell.live < least && router(cell.spheres).cell_count() > 1)) {
            work += cell.live;
            unload(index, movers, moved);
            remove_cell(index);
            unvisited_ = cells_.size();
        } else if (is_untidy(cell)) {
            work += cell.live;
            rebuild(index);
        }
    }
    return work;
}

// Moves the objects, whose places are taken already. Their positions descend.
void Tree::fill_places(Movers& movers, Block& from, std::span<const Arrival> arrivals, bool with_boxes) {
    const bool spheres = movers.spheres();
    for (const auto [to, position, source] : arrivals) {
        Object object = movers.read(from, source);
        if (!spheres) object.values = with_corners_in_order(object.values);
        write_resting(*to, position, object);
        to->live[position / node_width] |= static_cast<std::uint16_t>(1U << position % node_width);
        if (!with_boxes) continue;
        const Floats box = box_around(object.values, spheres);
        include(to->leaves, position / node_width, box);
        include(cells_[to->cell].boxes, cells_[to->cell].block_count() - 1, box);
        top_.grow(to->cell, box);
        slots_[object.slot].set(Home::tree, place_in(*to, position));
        unvisited_ = cells_.size();
    }
    if (!arrivals.empty() && movers.position_of(from, arrivals.back().source) + arrivals.size() == movers.size())
        return movers.erase_last(static_cast<std::uint32_t>(arrivals.size()));
    const Place first = place_in(from, 0);
    for (const Arrival& arrival : arrivals) movers.erase(first + arrival.source);
}

std::size_t Tree::take(Movers& movers, Block& block, std::span<const std::uint8_t> positions,
                       std::optional<std::uint32_t> first_new_cell) {
    const bool spheres = movers.spheres();
    std::array<Key, block_size> keys;
    std::array<std::uint8_t, block_size> sources;
    std::size_t count = 0;
    for (const std::uint8_t position : positions) {
        const Floats values = movers.bound(block, position);
        if (!fits_in_tree(values)) continue;
        keys[count] = key_of(values.data(), spheres, 0);
        sources[count++] = position;
    }
    if (router(spheres).cell_count() == 0) {
        if (cells_.size() == most_cells_) return 0;
        router(spheres).build({}, 1, [&](std::span<Key> /*keys*/) { return new_cell(spheres); });
    }
    for (std::size_t first = 0; first < count; first += run_size)
        router(spheres).route({&keys[first], std::min(run_size, count - first)});

    // Places are taken for many objects before any is written, for the reason that scatter() gives.
    std::array<Arrival, run_size> arrivals;
    std::size_t waiting = 0;
    const auto flush = [&] {
        fill_places(movers, block, {arrivals.data(), std::exchange(waiting, 0)}, !first_new_cell);
    };
    std::size_t work = 0;
    for (std::size_t i = count; i-- > 0;) {
        if (waiting == arrivals.size()) flush();
        if (cells_[keys[i].index].used % block_size == 0) {
            flush();
            if (!make_room(keys[i], spheres, first_new_cell.value_or(0), work)) continue;
            const Cell& cell = cells_[keys[i].index];
            if (cell.used % block_size == 0) set_block_count(keys[i].index, cell.block_count() + 1);
        }
        Cell& cell = cells_[keys[i].index];
        const std::uint32_t used = cell.used++;
        assert(used < cell_size);
        ++cell.live;
        arrivals[waiting++] = {cell.blocks[used / block_size], static_cast<std::uint8_t>(used % block_size),
                               sources[i]};
    }
    flush();
    return work;
}

} // namespace frusta::detail
