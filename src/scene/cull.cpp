// Culling a scene. Its cells come first and then its blocks of movers, numbered in that order to divide them into
// tasks.
#include "cull/mistakes.hpp"
#include "cull/reporter.hpp"
#include "frusta/scene.hpp"
#include "scene/state.hpp"
#include "scene/traversal.hpp"

#include <algorithm>
#include <cstring>

namespace frusta {

using namespace detail;

namespace {

std::size_t cells_and_blocks(const SceneState& scene) {
    return scene.tree.cells().size() + scene.movers[0].block_count() + scene.movers[1].block_count();
}

// The node test of a view.
struct InView {
    using State = std::uint32_t; // a bit for each plane that the box crosses, and perhaps `untouched`

    const PlaneSet& planes;
    const ViewStages* stages = nullptr; // if any of them prunes nodes
    // Set for a box that holds nothing for the stages to do. It is a bit that no plane needs.
    State untouched = stages != nullptr && planes.count < 32 ? 1U << 31 : 0;

    // Slack depends on each bound, so with it the planes are left to the objects.
    State root() const { return planes.slack == 0 ? static_cast<State>(low_bits(planes.count)) : 0; }
    bool reads_boxes(State state) const { return stages != nullptr ? state != untouched || state == 0 : state != 0; }

    std::uint32_t operator()(const Node& node, std::uint32_t children, State state, CrossedPlanes& states) const {
        if (const State crossed = state & ~untouched; crossed != 0) {
            children &= kernels().test_node(planes, crossed, node, states);
        } else {
            states = {};
        }
        return stages != nullptr && children != 0 ? pass_stages(node, children, state, states) : children;
    }

    std::uint32_t pass_stages(const Node& node, std::uint32_t children, State state, CrossedPlanes& states) const {
        const std::uint32_t done = (state & untouched) != 0 ? all_children : stages->untouched_children(node);
        for (std::size_t i = 0; i < node_width && done != 0; ++i) states[i] |= (done >> i & 1) != 0 ? untouched : 0;
        return (children & ~done) == 0 ? children : stages->passing_children(node, children);
    }
};

inline void test_objects(const InView& test, const Leaves<InView::State>& leaves, Bits<block_size>& bits) {
    const Block& block = leaves.block;
    const PlaneSet& planes = test.planes;
    const InView::State crossed = leaves.of_block & ~test.untouched;
    if (crossed != 0 || leaves.passed != all_children) {
        kernels().test_leaves(planes, crossed, block, leaves.spheres, leaves.passed, leaves.states, block.live, bits);
    } else {
        std::memcpy(bits.data(), block.live.data(), sizeof bits);
    }
    if (planes.slack != 0) [[unlikely]] {
        Bits<block_size> passed;
        kernels().scan(planes, block.view(leaves.spheres).bounds(), 0, block_size, passed.data());
        for (std::size_t i = 0; i < bits.size(); ++i) bits[i] &= passed[i];
    }
}

struct BlockKind {
    bool spheres, untouched;
};

// Calls visit(block, its kind, bits) for the blocks of the tree that may have objects in view.
template <class Visit>
void for_resting(const SceneState& scene, IndexRange range, const InView& test, Visit visit) {
    // Each block is visited after the next is tested. By then its ids have arrived, and so have the stores to its bits.
    struct Tested {
        const Block* block = nullptr;
        BlockKind kind;
        Bits<block_size> bits;
    };
    std::array<Tested, 2> pair;
    std::size_t count = 0;
    const auto visit_earlier = [&] {
        if (Tested& tested = pair[count % 2]; tested.block != nullptr) visit(*tested.block, tested.kind, tested.bits);
    };
    traverse(scene.tree, range, test, [&](const Leaves<InView::State>& leaves) {
        prefetch(&leaves.block.ids, 0, sizeof(Block::ids));
        Tested& tested = pair[count++ % 2];
        tested.block = &leaves.block;
        tested.kind = {leaves.spheres, (leaves.of_block & test.untouched) != 0};
        test_objects(test, leaves, tested.bits);
        visit_earlier();
        return true;
    });
    ++count;
    visit_earlier();
}

// Up to a stretch of movers, in whole blocks.
struct MoverStretch {
    const Movers& movers;
    IndexRange blocks;

    // Calls visit(block, its index among the movers, bits).
    template <class Visit>
    void for_blocks(const PlaneSet& planes, Visit visit) const {
        const BlockArray array = movers.array();
        const std::size_t first = blocks.first * block_size;
        Bits<stretch_size> bits;
        kernels().scan_blocks(planes, array, first, std::min(blocks.end * block_size, array.count) - first,
                              bits.data());
        for (std::size_t index = blocks.first; index < blocks.end; ++index) {
            if (index + 2 < blocks.end) prefetch(&movers.block(index + 2).ids, 0, sizeof(Block::ids));
            visit(
                movers.block(index), index,
                std::span(bits).subspan(words_for(index * block_size - first), words_for(array.size_of_block(index))));
        }
    }
};

template <class Visit>
void for_movers(const SceneState& scene, IndexRange range, Visit visit) {
    constexpr std::size_t step = stretch_size / block_size;
    std::size_t base = scene.tree.cells().size();
    for (const Movers& movers : scene.movers) {
        const std::size_t end = std::min(range.end, base + movers.block_count());
        for (std::size_t first = std::max(range.first, base); first < end; first += step)
            visit(MoverStretch{movers, {first - base, std::min(first + step, end) - base}});
        base += movers.block_count();
    }
}

// Returns how many the planes keep, and writes those that fit.
std::size_t cull_plainly(const SceneState& scene, const PlaneSet& planes, std::span<std::uint32_t> room) {
    const IndexRange everything = {0, cells_and_blocks(scene)};
    std::size_t kept = 0;
    const auto list_block = [&](const Block& block, auto /*about_the_block*/, std::span<Word> bits) {
        kept += list_bits(bits, 0, block.ids.data(), after(room, kept));
    };
    for_resting(scene, everything, {planes}, list_block);
    for_movers(scene, everything, [&](const MoverStretch& stretch) { stretch.for_blocks(planes, list_block); });
    return kept;
}

void cull_range(const SceneState& scene, IndexRange range, Reporter& reporter) {
    const Plan& plan = reporter.plan();
    const auto report = [&](std::size_t view, const Block& block, const Bounds& bounds, std::span<Word> bits,
                            bool untouched = false) {
        const Strided<std::uint32_t> layers(block.layers, scene.pool.has_layers() ? bounds.count : 0);
        reporter.report(view, {bounds, layers, block.ids.data()}, 0, bits, untouched);
    };
    for (std::size_t view = 0; view < plan.size(); ++view) {
        for_resting(scene, range, {plan[view].planes(), plan[view].prunes_nodes() ? &plan[view] : nullptr},
                    [&](const Block& block, BlockKind kind, std::span<Word> bits) {
                        report(view, block, block.view(kind.spheres).bounds(), bits, kind.untouched);
                    });
    }
    // Each stretch is read from memory once, for all the views.
    for_movers(scene, range, [&](const MoverStretch& stretch) {
        for (std::size_t view = 0; view < plan.size(); ++view)
            stretch.for_blocks(plan[view].planes(), [&](const Block& block, std::size_t index, std::span<Word> bits) {
                report(view, block, stretch.movers.array().bounds_of_block(index), bits);
            });
    });
}

// Gives each task about as many objects.
struct Division {
    std::uint32_t tasks = 1;
    std::array<std::uint32_t, max_tasks + 1> first_objects, first_ranges;

    Division(const SceneState& scene, std::uint32_t most_tasks) {
        first_objects[0] = first_ranges[0] = 0;
        std::uint32_t objects = 0;
        std::uint32_t counted = 0;
        const auto count = [&](std::size_t size) {
            for (; tasks < most_tasks && objects >= scene.size / most_tasks * tasks; ++tasks) {
                first_objects[tasks] = objects;
                first_ranges[tasks] = counted;
            }
            objects += static_cast<std::uint32_t>(size);
            ++counted;
        };
        if (most_tasks > 1) {
            for (const Cell& cell : scene.tree.cells()) count(cell.live);
            for (const Movers& movers : scene.movers)
                for (std::size_t block = 0; block < movers.block_count(); ++block)
                    count(movers.array().size_of_block(block));
        }
        first_objects[tasks] = static_cast<std::uint32_t>(scene.size);
        first_ranges[tasks] = static_cast<std::uint32_t>(cells_and_blocks(scene));
    }
};

HWY_NOINLINE CullResult cull_in_tasks(const SceneState& scene, Views views, const Output& output,
                                      const ParallelFor& parallel) {
    // Any task may hold any id, so tasks cannot share masks. A scene skips most objects, so a task needs more of them.
    const Division division(scene, is_list(output) ? task_count(scene.size, 65536, views.size(), output, parallel) : 1);
    return run_tasks(views, output, {division.first_objects.data(), division.tasks + 1}, parallel,
                     [&](Reporter& reporter, std::uint32_t task) {
                         cull_range(scene, {division.first_ranges[task], division.first_ranges[task + 1]}, reporter);
                     });
}

} // namespace

CullResult Scene::cull(Views views, const Output& output, const ParallelFor& parallel) const {
    if (const Status status = check(views, output); status != Status::ok) return refuse(status, *this, views, output);
    if (empty()) return frusta::cull(views, Bounds(), output);
    if (!is_plain(views, output, parallel)) return cull_in_tasks(*state_, views, output, parallel);
    return write_plainly(output, state_->size, [&](std::span<std::uint32_t> room) {
        return cull_plainly(*state_, planes_of(views.frustum(0)), room);
    });
}

} // namespace frusta
