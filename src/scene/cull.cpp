// Culling a scene. Its cells come first and then its blocks of movers, numbered in that order to divide them into
// tasks.
#include "cull/mistakes.hpp"
#include "cull/reporter.hpp"
#include "frusta/scene.hpp"
#include "scene/search.hpp"

#include <algorithm>
#include <cstring>

namespace frusta {

using namespace detail;

namespace {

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

    void test_leaves(const Leaves<State>& leaves, Bits<block_size>& bits) const {
        const Block& block = leaves.block;
        const State crossed = leaves.of_block & ~untouched;
        if (crossed != 0 || leaves.passed != all_children) {
            kernels().test_leaves(planes, crossed, block, leaves.spheres, leaves.passed, leaves.states, block.live,
                                  bits);
        } else {
            std::memcpy(bits.data(), block.live.data(), sizeof bits);
        }
        if (planes.slack != 0) [[unlikely]] {
            Bits<block_size> passed;
            kernels().scan(planes, block.view(leaves.spheres).bounds(), 0, block_size, passed.data());
            for (std::size_t i = 0; i < bits.size(); ++i) bits[i] &= passed[i];
        }
    }

    Word test_run(Columns<run_size>& columns, bool spheres, std::size_t count) const {
        return kernels().test_run(planes, columns, spheres, count);
    }
    void scan(const BlockArray& array, std::size_t first, std::size_t count, Word* bits) const {
        kernels().scan_blocks(planes, array, first, count, bits);
    }
};

// Returns how many the planes keep, and writes those that fit.
std::size_t cull_plainly(const SceneState& scene, const PlaneSet& planes, std::span<std::uint32_t> room) {
    std::size_t kept = 0;
    search(scene, InView{planes}, [&](const Objects& objects, std::span<Word> bits) {
        kept += list_bits(bits, 0, objects.ids, after(room, kept));
    });
    return kept;
}

HWY_NOINLINE void cull_resting(const SceneState& scene, IndexRange range, Reporter& reporter, std::size_t view) {
    const ViewStages& stages = reporter.plan()[view];
    const InView test = {stages.planes(), stages.prunes_nodes() ? &stages : nullptr};
    search_resting(scene, range, test, [&](const Objects& objects, std::span<Word> bits, InView::State state) {
        reporter.report(view, objects, 0, bits, (state & test.untouched) != 0);
    });
}

// Each stretch is read from memory once, for all the views that have to scan it.
HWY_NOINLINE void cull_movers(const Section& section, Reporter& reporter) {
    const Plan& plan = reporter.plan();
    const auto report = [&reporter](std::size_t view) {
        return [&reporter, view](const Objects& objects, std::span<Word> bits) {
            reporter.report(view, objects, 0, bits);
        };
    };
    std::uint32_t scanning = 0;
    for (std::size_t view = 0; view < plan.size(); ++view)
        scanning |= section.search_tree(InView{plan[view].planes()}, reporter.reads_bounds(view), report(view))
                        ? 0
                        : 1U << view;
    if (scanning == 0) return;
    std::array<std::uint32_t, max_views> passed = {};
    section.for_stretches([&](IndexRange stretch) {
        for (std::uint32_t rest = scanning; rest != 0;) {
            const std::size_t view = take_lowest(rest);
            passed[view] +=
                static_cast<std::uint32_t>(section.scan(stretch, InView{plan[view].planes()}, report(view)));
        }
    });
    while (scanning != 0) section.note_scan(passed[take_lowest(scanning)]);
}

void cull_range(const SceneState& scene, IndexRange range, Reporter& reporter) {
    for (std::size_t view = 0; view < reporter.plan().size(); ++view) cull_resting(scene, range, reporter, view);
    for_sections(scene, range, [&](const Section& section) { cull_movers(section, reporter); });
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
        first_ranges[tasks] = static_cast<std::uint32_t>(everything_in(scene).end);
    }
};

HWY_NOINLINE CullResult cull_in_tasks(const SceneState& scene, Views views, const Output& output,
                                      const ParallelFor& parallel) {
    // Any task may hold any id, so tasks cannot share masks. A scene skips most objects, so a task needs more of them.
    const Division division(scene, is_list(output) ? task_count(scene.size, 65536, views.size(), output, parallel) : 1);
    return run_tasks(views, output, {division.first_objects.data(), division.tasks + 1}, Room::for_results, parallel,
                     [&](Reporter& reporter, std::uint32_t task) {
                         cull_range(scene, {division.first_ranges[task], division.first_ranges[task + 1]}, reporter);
                     });
}

} // namespace

CullResult Scene::cull(Views views, const Output& output, const ParallelFor& parallel) const {
    if (const Status status = check(views, output); status != Status::ok) return refuse(status, *this, views, output);
    if (empty()) return frusta::cull(views, Bounds(), output);
    if (!is_plain(views, output, parallel)) return cull_in_tasks(*state_, views, output, parallel);
    return write_plainly(output, state_->size, Room::for_results, [&](std::span<std::uint32_t> room) {
        return cull_plainly(*state_, planes_of(views.frustum(0)), room);
    });
}

} // namespace frusta
