// What a scene holds, and whether its parts agree with each other.
#include "frusta/scene.hpp"
#include "scene/state.hpp"

#include <bit>
#include <bitset>

namespace frusta {

using namespace detail;

namespace {

bool slot_leads_to(const SceneState& scene, const Block& block, std::uint32_t position, Home home) {
    const std::uint32_t index = block.slots[position];
    return index < scene.slots.used() && scene.slots[index].home() == home &&
           scene.slots[index].place == place_in(block, position) && &scene.pool.block_at(place_in(block, 0)) == &block;
}

const char* fault_of_cell(const SceneState& scene, std::uint32_t index) {
    const Cell& cell = scene.tree.cells()[index];
    if (cell.used > cell_size || cell.sorted > cell.used) return "a cell's counts are out of order";
    std::uint32_t live = 0;
    for (std::uint32_t i = 0; i < cell.block_count() * block_size; ++i) {
        const Block& block = *cell.blocks[i / block_size];
        const std::uint32_t position = i % block_size;
        if (block.cell != index) return "a block names another cell";
        if ((block.live[position / node_width] >> position % node_width & 1) == 0) continue;
        ++live;
        if (i >= cell.used) return "an object lies past the end of its cell";
        if (!slot_leads_to(scene, block, position, Home::tree)) return "a resting object's slot leads elsewhere";
        const Floats values = read_resting(block, position).values;
        if (!fits_in_tree(values)) return "a bound in the tree is not finite";
        const Floats box = box_around(values, cell.spheres);
        if (box != with_corners_in_order(box)) return "a box in the tree has its corners swapped";
        if (!holds(child_box(block.leaves, position / node_width), box)) return "a leaf's box misses an object";
        if (!holds(child_box(cell.boxes, i / block_size), box)) return "a block's box misses an object";
        if (!holds(scene.tree.top().box_of(index), box)) return "a cell's box misses an object";
    }
    if (live != cell.live) return "a cell miscounts its objects";
    for (std::size_t level = 1, child = index / node_width; level < TopTree::level_count;
         ++level, child /= node_width) {
        const Floats above = child_box(scene.tree.top().node(level, child / node_width), child % node_width);
        if (!holds(above, scene.tree.top().box_of(index))) return "a top node's box misses a cell";
    }
    return nullptr;
}

const char* fault_of_tree(const Movers& movers, std::size_t section, const MoverTree& tree) {
    const BlockArray array = movers.section(section);
    std::bitset<section_size> changed;
    std::bitset<section_size> found;
    for (const std::uint16_t position : tree.changed) changed.set(position);
    for (std::size_t i = 0; i < std::size_t{blocks_for(array.count)} * block_size; ++i) {
        const Cell& cell = tree.cells()[i / cell_size];
        const Block& block = *cell.blocks[i % cell_size / block_size];
        const std::uint32_t position = block.notes.order[i % block_size];
        found.set(position);
        if (position >= array.count || changed[position]) continue;
        const Floats values =
            movers.read(movers.block(section * blocks_in_section + position / block_size), position % block_size)
                .values;
        if (!fits_in_tree(values)) continue;
        const Floats box = with_corners_in_order(box_around(values, array.spheres));
        if (!holds(child_box(block.leaves, i % block_size / node_width), box) ||
            !holds(child_box(cell.boxes, i % cell_size / block_size), box) ||
            !holds(child_box(tree.node(0, 0), i / cell_size), box))
            return "a box of the movers' tree misses an object";
    }
    return found.count() == std::size_t{blocks_for(array.count)} * block_size ? nullptr
                                                                              : "the movers' tree lacks an object";
}

const char* fault_of_movers(const SceneState& scene, const Movers& movers) {
    if (movers.block_count() != blocks_for(movers.size())) return "the movers have the wrong number of blocks";
    for (std::uint32_t i = 0; i < movers.block_count() * block_size; ++i) {
        const Block& block = movers.block(i / block_size);
        const std::uint32_t position = i % block_size;
        const bool used = i < movers.size();
        if (used && !slot_leads_to(scene, block, position, movers.home())) return "a mover's slot leads elsewhere";
        const std::uint32_t generation = used ? scene.slots[block.slots[position]].generation() : UINT32_MAX;
        if (block.notes.generations[position] != Movers::short_generation(generation))
            return "a mover's copy of its generation is wrong";
        if (block.cell != i / block_size) return "a block of movers has the wrong index";
    }
    for (std::size_t section = 0; section * section_size < movers.size(); ++section) {
        const MoverTree* tree = movers.trees.find(section);
        if (const char* fault = tree != nullptr ? fault_of_tree(movers, section, *tree) : nullptr) return fault;
    }
    return nullptr;
}

} // namespace

SceneStats Scene::stats() const {
    if (state_ == nullptr) return {};
    return {state_->size - state_->moving(), state_->moving(), sizeof(SceneState) + state_->memory.bytes()};
}

const char* Scene::validate() const {
    if (state_ == nullptr) return nullptr;
    const SceneState& scene = *state_;
    std::size_t objects = scene.moving();
    std::size_t blocks = scene.pool.count_free();
    for (std::uint32_t cell = 0; cell < scene.tree.cells().size(); ++cell) {
        if (const char* fault = fault_of_cell(scene, cell)) return fault;
        objects += scene.tree.cells()[cell].live;
        blocks += scene.tree.cells()[cell].block_count();
    }
    for (const Movers& movers : scene.movers) {
        if (const char* fault = fault_of_movers(scene, movers)) return fault;
        blocks += movers.block_count();
    }
    std::size_t slots = 0;
    for (std::uint32_t i = 0; i < scene.slots.used(); ++i) slots += scene.slots[i].home() != Home::none ? 1 : 0;
    if (objects != scene.size) return "the scene miscounts its objects";
    if (slots != scene.size) return "a slot is in use with no object";
    if (blocks != scene.pool.size()) return "a block is lost, or used twice";
    return nullptr;
}

} // namespace frusta
