// Finds the objects of a scene that pass a test, in an order that depends only on where they are stored.
//
// A test is a node test of the traversal that also has
//     void test_leaves(const Leaves<State>&, Bits<block_size>&) const      for resting objects;
//     Word test_run(Columns<run_size>&, bool spheres, size_t count) const   for any bounds, which it may change;
//     void scan(const BlockArray&, size_t first, size_t count, Word*) const for movers.
// The search calls visit(const Objects&, bits), with a bit for each object that passed.
#pragma once

#include "scene/section.hpp"

#include <algorithm>

namespace frusta::detail {

// Its `visit` also gets the state of the block.
template <class Test, class Visit>
void search_resting(const SceneState& scene, IndexRange cells, const Test& test, Visit visit) {
    // Each block is visited after the next is tested. By then its ids have arrived, and so have the stores to its bits.
    struct Tested {
        const Block* block = nullptr;
        bool spheres;
        typename Test::State state;
        Bits<block_size> bits;
    };
    std::array<Tested, 2> pair;
    std::size_t count = 0;
    const auto visit_earlier = [&] {
        Tested& tested = pair[count % 2];
        if (tested.block == nullptr) return;
        const Bounds bounds = tested.block->view(tested.spheres).bounds();
        visit(objects_of(*tested.block, bounds), std::span<Word>(tested.bits), tested.state);
    };
    traverse(scene.tree, cells, test, [&](const Leaves<typename Test::State>& leaves) {
        const auto first_leaf = static_cast<std::size_t>(std::countr_zero(leaves.passed));
        if (leaves.passed >> first_leaf == 1) {
            prefetch(&leaves.block.ids[first_leaf * node_width], 0, 1);
        } else {
            prefetch(&leaves.block.ids, 0, sizeof(Block::ids));
        }
        Tested& tested = pair[count++ % 2];
        tested.block = &leaves.block;
        tested.spheres = leaves.spheres;
        tested.state = leaves.of_block;
        test.test_leaves(leaves, tested.bits);
        visit_earlier();
        return true;
    });
    ++count;
    visit_earlier();
}

// A range counts the cells first, and then the blocks of movers.
inline IndexRange everything_in(const SceneState& scene) {
    return {0, scene.tree.cells().size() + scene.movers[0].block_count() + scene.movers[1].block_count()};
}

template <class Visit>
void for_sections(const SceneState& scene, IndexRange range, Visit visit) {
    std::size_t base = scene.tree.cells().size();
    for (const Movers& movers : scene.movers) {
        const std::size_t end = std::clamp(range.end, base, base + movers.block_count()) - base;
        for (std::size_t first = std::max(range.first, base) - base; first < end;) {
            const std::size_t next = std::min((first / blocks_in_section + 1) * blocks_in_section, end);
            visit(Section(scene, movers, {first, next}));
            first = next;
        }
        base += movers.block_count();
    }
}

// For a `visit` that reads no bounds.
template <class Test, class Visit>
void search(const SceneState& scene, const Test& test, Visit visit) {
    search_resting(scene, everything_in(scene), test,
                   [&](const Objects& objects, std::span<Word> bits, auto /*state*/) { visit(objects, bits); });
    for_sections(scene, everything_in(scene), [&](const Section& section) { section.search(test, false, visit); });
}

// The `scan` of a test that has no kernel for it.
template <class Test>
void scan_by_runs(const Test& test, const Bounds& bounds, std::size_t first, std::size_t count, Word* bits) {
    for (std::size_t done = 0; done < count; done += run_size) {
        Columns<run_size> columns;
        kernels().fetch(bounds, first + done + 4 * run_size, run_size);
        const ColumnView run = kernels().copy_columns(bounds, first + done, std::min(run_size, count - done),
                                                      columns.values.data(), run_size);
        bits[done / run_size] = test.test_run(columns, run.spheres, run.count);
    }
}

template <class Test>
void scan_by_runs(const Test& test, const BlockArray& array, std::size_t first, std::size_t count, Word* bits) {
    for (std::size_t done = 0; done < count; done += block_size) {
        const std::size_t block = (first + done) / block_size;
        scan_by_runs(test, array.bounds_of_block(block), 0, array.size_of_block(block), bits + done / run_size);
    }
}

} // namespace frusta::detail
