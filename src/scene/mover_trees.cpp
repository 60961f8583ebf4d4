#include "scene/mover_trees.hpp"

#include "kernels/kernels.hpp"
#include "kernels/radix_sort.hpp"
#include "scene/object.hpp"
#include "scene/order.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace frusta::detail {
namespace {

// What fitting costs, in scans.
constexpr std::uint32_t price_of_fitting = 3;
constexpr std::uint32_t price_of_sorting = 12;
// Movers are sorted again when their leaves have grown by this much.
constexpr float most_growth = 1.4F;

// Queries write only what no other query reads.
Block& block_of(const BlockArray& movers, std::size_t index) {
    return const_cast<Block&>(static_cast<const Block&>(*movers.blocks[index]));
}

// Spans a sample of the centres, less the farthest each way, which may be an outlier.
Curve curve_through(const BlockArray& movers) {
    constexpr std::size_t most_samples = 128;
    std::array<std::array<float, most_samples>, 3> centers = {};
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < most_samples; ++i) {
        const std::uint32_t scattered = i * 0x9e3779b1;
        const std::size_t at = std::uint64_t{scattered} * movers.count >> 32;
        const Key key = key_of(&movers.blocks[at / block_size]->values[at % block_size * floats_in(movers.spheres)],
                               movers.spheres, 0);
        for (std::size_t axis = 0; axis < 3; ++axis) centers[axis][count] = key.center[axis];
        count += fits_in_tree({key.center[0], key.center[1], key.center[2]}) ? 1 : 0;
    }
    count = std::max<std::size_t>(count, 4);

    Curve curve;
    std::array<float, 3> lengths;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        float* values = centers[axis].data();
        std::nth_element(values, values + 1, values + count);
        std::nth_element(values + 2, values + count - 2, values + count);
        lengths[axis] = std::max(1.5F * (values[count - 2] - values[1]), 1e-30F);
        curve.low[axis] = values[1] - lengths[axis] / 6;
        curve.scale[axis] = 1 / lengths[axis];
    }
    curve.largest_side = std::ranges::max(lengths) / 16;
    for (std::uint8_t& axis : curve.axes) {
        axis = static_cast<std::uint8_t>(std::ranges::max_element(lengths) - lengths.begin());
        lengths[axis] /= 2;
    }
    return curve;
}

float sum_of_sides(const Node& node, float longest_side) {
    std::array<float, node_width> sums = {};
    for (std::size_t axis = 0; axis < 3; ++axis)
        for (std::size_t i = 0; i < node_width; ++i)
            sums[i] += std::min(std::max(node.column(axis + 3)[i] - node.column(axis)[i], 0.0F), longest_side);
    return std::reduce(sums.begin(), sums.end());
}

} // namespace

// The order fills the last block. Positions past the end stand for the last mover, until a new one takes them.
void MoverTree::sort(const BlockArray& movers, std::uint64_t* scratch) {
    const Curve curve = curve_through(movers);
    for (std::size_t first = 0; first < movers.count; first += run_size) {
        Columns<run_size> columns;
        RunLevels places;
        const std::size_t count = std::min(run_size, movers.count - first);
        kernels().place_on_curve(curve,
                                 kernels().copy_columns(movers.bounds_of_block(first / block_size), first % block_size,
                                                        count, columns.values.data(), run_size),
                                 places);
        for (std::size_t i = 0; i < count; ++i) scratch[first + i] = item_of(places[i], first + i);
    }
    const SortItem* items = radix_sort(scratch, scratch + movers.count, movers.count, low_bits(Curve::bits + 1) << 32);
    for (std::size_t block = 0; block < blocks_for(movers.count); ++block) {
        LeafOrder& order = block_of(movers, block).notes.order;
        const std::size_t count = movers.size_of_block(block);
        for (std::size_t i = 0; i < count; ++i) order[i] = static_cast<std::uint16_t>(items[block * block_size + i]);
        for (std::size_t i = count; i < block_size; ++i) order[i] = static_cast<std::uint16_t>(block * block_size + i);
    }
    longest_side_ = 16 * curve.largest_side;
    sorted_ = true;
}

float MoverTree::fit(const BlockArray& movers) {
    float size = 0;
    root_ = empty_node;
    cell_count_ = (movers.count + cell_size - 1) / cell_size;
    for (std::size_t index = 0; index < cell_count_; ++index) {
        Cell& cell = cells_[index];
        cell.boxes = empty_node;
        cell.spheres = movers.spheres;
        cell.used = static_cast<std::uint32_t>(std::min<std::size_t>(cell_size, movers.count - index * cell_size));
        for (std::size_t i = 0; i < cell.block_count(); ++i) {
            Block& block = *(cell.blocks[i] = &block_of(movers, index * node_width + i));
            set_child_box(cell.boxes, i,
                          Object::floats_of(kernels().fit_leaves(movers, block.notes.order, block.leaves)));
            size += sum_of_sides(block.leaves, longest_side_);
        }
        set_child_box(root_, index, box_around(cell.boxes));
    }
    return size;
}

std::uint32_t MoverTree::price() const { return keeps_order_.get() ? price_of_fitting : price_of_sorting; }

void MoverTrees::note_demand(std::size_t section, const BlockArray& movers, const SortScratch& scratch) const {
    if (section >= trees_.size()) return;
    MoverTree& tree = trees_[section];
    // It stops counting, or threads would compete for the cache line.
    if (tree.demand_.get() < price_of_sorting) ++tree.demand_;
    if (!tree.fitted_.get() && tree.demand_.get() >= tree.price()) try_to_fit(tree, movers, scratch);
}

void MoverTrees::try_to_fit(MoverTree& tree, const BlockArray& movers, const SortScratch& scratch) const {
    std::uint64_t* items = scratch.try_take();
    if (items == nullptr) return;
    if (!tree.fitted_.get()) {
        const bool keeps_order = tree.sorted_ && tree.fit(movers) <= most_growth * tree.size_when_sorted_;
        if (!keeps_order) {
            tree.sort(movers, items);
            tree.size_when_sorted_ = tree.fit(movers);
        }
        tree.changed.clear();
        tree.keeps_order_.set(keeps_order);
        tree.paid_off_.set(false);
        tree.fitted_.set(true);
        ++fitted_count_;
    }
    scratch.give_back();
}

void MoverTrees::unfit(MoverTree& tree) {
    const std::uint32_t demand = tree.demand_.get();
    tree.demand_.set(0);
    if (!tree.fitted_.get()) return;
    tree.paid_off_.set(demand >= tree.price());
    tree.fitted_.set(false);
    --fitted_count_;
}

// They lie in one block.
void MoverTrees::note_changed(std::size_t first, std::size_t count) {
    MoverTree& tree = trees_[first / section_size];
    if (!tree.fitted_.get()) return;
    if (count > tree.changed.room()) return unfit(tree);
    for (std::size_t i = 0; i < count; ++i) tree.changed.append(static_cast<std::uint16_t>((first + i) % section_size));
}

void MoverTrees::note_block_added_or_removed(std::size_t block) {
    if (trees_.empty()) return;
    MoverTree& tree = trees_[block / blocks_in_section];
    unfit(tree);
    tree.sorted_ = false;
    tree.keeps_order_.set(false);
}

void MoverTrees::end_frame() {
    for (MoverTree& tree : trees_)
        if (!tree.fitted_.get() || tree.changed.size() > run_size) unfit(tree);
}

} // namespace frusta::detail
