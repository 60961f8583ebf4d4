// Searches up to a section of movers, by its tree or by a scan. Tests and visits are as in search.hpp.
#pragma once

#include "cull/plan.hpp"
#include "scene/position_set.hpp"
#include "scene/state.hpp"
#include "scene/traversal.hpp"

#include <algorithm>

namespace frusta::detail {

inline Objects objects_of(const Block& block, const Bounds& bounds) {
    return {bounds, {block.layers, block.layers != nullptr ? bounds.count : 0}, block.ids.data()};
}

class Section {
public:
    Section(const SceneState& scene, const Movers& movers, IndexRange blocks)
        : scene_(scene), movers_(movers), index_(blocks.first / blocks_in_section),
          array_(movers.section(index_)), blocks_{blocks.first - index_ * blocks_in_section,
                                                  blocks.end - index_ * blocks_in_section} {}

    // False, with nothing visited, if it has no tree or a scan is quicker. `visit` reads bounds only `with_bounds`.
    template <class Test, class Visit>
    bool search_tree(const Test& test, bool with_bounds, Visit visit) const {
        const MoverTree* tree = movers_.trees.find(index_, array_, scene_.sort_scratch);
        if (tree == nullptr || !search_in(*tree, test, with_bounds, visit)) return false;
        note_scan(0);
        return true;
    }

    // Calls visit(a stretch of blocks).
    template <class Visit>
    void for_stretches(Visit visit) const {
        constexpr std::size_t step = blocks_in_section / 4;
        static_assert(step * block_size <= stretch_size);
        for (std::size_t first = blocks_.first; first < blocks_.end; first += step)
            visit(IndexRange{first, std::min(first + step, blocks_.end)});
    }

    // Returns how many passed.
    template <class Test, class Visit>
    std::size_t scan(IndexRange stretch, const Test& test, Visit visit) const {
        const std::size_t first = stretch.first * block_size;
        const std::size_t count = std::min(stretch.end * block_size, array_.count) - first;
        Bits<stretch_size> bits;
        test.scan(movers_.array(), index_ * section_size + first, count, bits.data());
        const std::size_t passed = kernels().count_bits({bits.data(), words_for(count)});
        for (std::size_t index = stretch.first; index < stretch.end && passed != 0; ++index) {
            if (index + 2 < stretch.end && passed > count / 64) prefetch(&block(index + 2).ids, 0, sizeof(Block::ids));
            const Bounds bounds = array_.bounds_of_block(index);
            visit(objects_of(block(index), bounds),
                  std::span(bits).subspan(words_for(index * block_size - first), words_for(bounds.count)));
        }
        return passed;
    }

    // After scanning all of it.
    void note_scan(std::size_t passed) const {
        if (array_.count > least_for_a_tree && 32 * passed <= (blocks_.end - blocks_.first) * block_size &&
            blocks_.first == 0)
            movers_.trees.note_demand(index_, array_, scene_.sort_scratch);
    }

    template <class Test, class Visit>
    void search(const Test& test, bool with_bounds, Visit visit) const {
        if (search_tree(test, with_bounds, visit)) return;
        std::size_t passed = 0;
        for_stretches([&](IndexRange stretch) { passed += scan(stretch, test, visit); });
        note_scan(passed);
    }

private:
    static constexpr std::size_t least_for_a_tree = block_size;

    const Block& block(std::size_t index) const { return static_cast<const Block&>(*array_.blocks[index]); }

    template <class Test>
    HWY_NOINLINE bool mark_passing(const MoverTree& tree, const Test& test, PositionSet& marks) const {
        // Past an eighth of the leaves, a scan is quicker.
        std::array<const std::uint16_t*, section_size / node_width / 8 + 2 * node_width> leaves;
        std::size_t count = 0;
        const auto collect = [&](const Leaves<typename Test::State>& found) {
            for (std::uint32_t rest = found.passed; rest != 0;)
                leaves[count++] = &found.block.notes.order[take_lowest(rest) * node_width];
            return count <= std::min(array_.count / node_width / 8 + 8, leaves.size() - 2 * node_width);
        };
        if (!traverse(tree, {0, cells_in_section}, test, collect)) return false;

        std::array<std::uint16_t, run_size> positions = {};
        const auto test_positions = [&](std::size_t size) {
            Columns<run_size> columns;
            kernels().gather_movers(array_, positions.data(), size, columns);
            for (Word passed = test.test_run(columns, array_.spheres, size); passed != 0;)
                marks.add(std::min<std::size_t>(positions[take_lowest(passed)], array_.count - 1));
        };
        for (std::size_t first = 0; first < count; first += run_size / node_width) {
            const std::size_t some = std::min(run_size / node_width, count - first);
            for (std::size_t i = 0; i < some; ++i)
                std::copy_n(leaves[first + i], node_width, &positions[i * node_width]);
            test_positions(some * node_width);
        }
        for (std::size_t first = 0; first < tree.changed.size(); first += run_size) {
            const std::size_t size = std::min(run_size, tree.changed.size() - first);
            std::copy_n(tree.changed.begin() + first, size, positions.begin());
            test_positions(size);
        }
        return true;
    }

    template <class Test, class Visit>
    HWY_NOINLINE bool search_in(const MoverTree& tree, const Test& test, bool with_bounds, Visit& visit) const {
        PositionSet marks;
        if (!mark_passing(tree, test, marks)) return false;
        const bool has_layers = scene_.pool.has_layers();
        std::array<std::uint16_t, run_size> positions = {};
        while (const std::size_t count = marks.take(blocks_, positions)) {
            std::array<std::uint32_t, run_size> ids = {};
            std::array<std::uint32_t, run_size> layers;
            for (std::size_t i = 0; i < count; ++i) {
                const Block& home = block(positions[i] / block_size);
                ids[i] = home.ids[positions[i] % block_size];
                if (has_layers) layers[i] = home.layers[positions[i] % block_size];
            }
            Columns<run_size> columns;
            if (with_bounds) kernels().gather_movers(array_, positions.data(), count, columns);
            const Bounds bounds = columns.view(array_.spheres, count).bounds();
            Word bits = low_bits(count);
            visit(Objects{bounds, {layers.data(), has_layers ? count : 0}, ids.data()}, std::span(&bits, 1));
        }
        return true;
    }

    const SceneState& scene_;
    const Movers& movers_;
    std::size_t index_;
    BlockArray array_;
    IndexRange blocks_; // of the section
};

} // namespace frusta::detail
