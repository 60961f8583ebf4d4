// A scene is culled in parts, always in the same order: its cells, then its blocks of movers.
#include "cull/reporter.hpp"
#include "cull/results.hpp"
#include "frusta/scene.hpp"
#include "geometry/parts.hpp"
#include "geometry/vector.hpp"
#include "scene/state.hpp"

#include <algorithm>
#include <bit>
#include <optional>

namespace frusta {

using namespace detail;

namespace {

struct Range {
    std::size_t first, end;
};

std::size_t part_count(const SceneState& scene) {
    return scene.tree.cells().size() + scene.movers[0].block_count() + scene.movers[1].block_count();
}

// Calls visit(block, whether it holds spheres, bits) for the blocks of the tree that may have objects in view.
template <class Visit>
void for_resting(const SceneState& scene, const PlaneSet& planes, Range parts, Visit visit) {
    const auto cells = scene.tree.cells();
    const std::size_t end = std::min(parts.end, cells.size());
    for (std::size_t base = parts.first / node_width * node_width; base < end; base += node_width) {
        const std::uint32_t from_first = ~0U << (std::max(parts.first, base) - base);
        const std::uint32_t before_end = (1U << std::min<std::size_t>(end - base, node_width)) - 1;
        Crossings crossings;
        std::uint32_t in_view =
            kernels().open_node(planes, scene.tree.top_node(base / node_width), from_first & before_end, crossings);
        while (in_view != 0) {
            const std::size_t child = take_lowest(in_view);
            const Cell& cell = cells[base + child];
            if (in_view != 0)
                prefetch(&cells[base + static_cast<std::size_t>(std::countr_zero(in_view))], 0, sizeof(Cell));
            std::uint32_t crossed = 0;
            for (std::uint32_t plane = 0; plane < planes.count; ++plane)
                crossed |= (crossings[plane] >> child & 1U) << plane;
            CellBits bits;
            for (std::uint32_t blocks = kernels().walk_cell(planes, cell, crossed, bits); blocks != 0;) {
                const std::size_t block = take_lowest(blocks);
                if (blocks != 0) prefetch(&cell.blocks[std::countr_zero(blocks)]->ids, 0, sizeof(Block::ids));
                visit(*cell.blocks[block], cell.spheres, std::span(bits[block]));
            }
        }
    }
}

// Up to a stretch of movers, in whole blocks.
struct MoverStretch {
    MoverBlocks movers;
    Range blocks;

    // Calls visit(block, its index among the movers, bits).
    template <class Visit>
    void for_blocks(const PlaneSet& planes, Visit visit) const {
        const std::size_t first = blocks.first * block_size;
        const std::size_t count = std::min(blocks.end * block_size, movers.count) - first;
        StretchBits bits;
        kernels().scan_movers(planes, movers, first, count, bits.data());
        for (std::size_t done = 0; done < count; done += block_size) {
            const std::size_t index = blocks.first + done / block_size;
            const std::size_t size = std::min<std::size_t>(block_size, count - done);
            if (done + 2 * std::size_t{block_size} < count)
                prefetch(&movers.blocks[index + 2]->ids, 0, sizeof(Block::ids));
            visit(*movers.blocks[index], index, std::span(bits).subspan(done / run_size, words_for(size)));
        }
    }
};

template <class Visit>
void for_movers(const SceneState& scene, Range parts, Visit visit) {
    constexpr std::size_t step = stretch_size / block_size;
    std::size_t base = scene.tree.cells().size();
    for (const Movers& movers : scene.movers) {
        const std::size_t end = std::min(parts.end, base + movers.block_count());
        for (std::size_t part = std::max(parts.first, base); part < end; part += step)
            visit(MoverStretch{movers.all(), {part - base, std::min(part + step, end) - base}});
        base += movers.block_count();
    }
}

// One frustum and no rules. Returns how many it keeps, and writes those that fit.
std::size_t list_ids(const SceneState& scene, const PlaneSet& planes, std::span<std::uint32_t> list) {
    const Range everything = {0, part_count(scene)};
    std::size_t kept = 0;
    const auto list_block = [&](const Block& block, auto /*about_the_block*/, std::span<Word> bits) {
        kept += write_list<block_size>(list.subspan(std::min(kept, list.size())), bits, [&](std::uint32_t* to) {
            return kernels().list_ids(bits, block.ids.data(), to);
        });
    };
    for_resting(scene, planes, everything, list_block);
    for_movers(scene, everything, [&](const MoverStretch& stretch) { stretch.for_blocks(planes, list_block); });
    return kept;
}

// A distance limit prunes the tree as one more plane, which touches the sphere of that distance from outside.
std::optional<PlaneSet> planes_within_distance(const Frustum& frustum, const Rules* rules) {
    const auto& viewpoint = FrustumParts::viewpoint(frustum);
    if (rules == nullptr || !viewpoint || !(rules->max_distance < 1e18F)) return std::nullopt;
    const double reach =
        std::abs(rules->max_distance) * (1 + 1e-5) + 2 * viewpoint->eye_error + 1e-6 * manhattan(viewpoint->eye);
    const Linear plane = plane_through(viewpoint->eye + reach * viewpoint->forward, -viewpoint->forward);
    return frustum.clipped(round_nearest(plane)).culling_planes();
}

// Any views, rules and output, over a range of the parts.
void cull_parts(const SceneState& scene, Views views, const Reporter& reporter, std::uint32_t task, Range parts) {
    const auto report = [&](std::size_t view, const Block& block, const Bounds& bounds, std::span<Word> bits) {
        const Strided<std::uint32_t> layers(block.layers, scene.pool.has_layers() ? bounds.count : 0);
        reporter.report<block_size>(task, view, {{&bounds, 0, block.ids.data()}, 0, bits, layers});
    };
    for (std::size_t view = 0; view < views.size(); ++view) {
        const auto nearer = planes_within_distance(views.frustum(view), views.rules(view));
        for_resting(scene, nearer ? *nearer : views.frustum(view).culling_planes(), parts,
                    [&](const Block& block, bool spheres, std::span<Word> bits) {
                        report(view, block, columns_of(block, spheres), bits);
                    });
    }
    // Each stretch is read from memory once, for all the views.
    for_movers(scene, parts, [&](const MoverStretch& stretch) {
        for (std::size_t view = 0; view < views.size(); ++view)
            stretch.for_blocks(views.frustum(view).culling_planes(),
                               [&](const Block& block, std::size_t index, std::span<Word> bits) {
                                   report(view, block, stretch.movers.bounds_of(index), bits);
                               });
    });
}

CullResult cull_in_parts(const SceneState& scene, Views views, const Output& output, const ParallelFor& parallel) {
    // Any task may hold any id, so tasks cannot share masks.
    const bool listed = output.form == Output::Form::lists || output.form == Output::Form::buffers;
    const std::uint32_t tasks = listed ? std::max(task_count(scene.size, output, parallel) / 4, 1U) : 1;
    std::array<std::size_t, max_tasks + 1> starts = {};
    std::array<std::size_t, max_tasks + 1> first_parts = {};
    std::size_t objects = 0;
    std::size_t parts = 0;
    std::uint32_t task = 1;
    const auto count_part = [&](std::size_t size) {
        for (; task < tasks && objects >= scene.size / tasks * task; ++task) {
            starts[task] = objects;
            first_parts[task] = parts;
        }
        objects += size;
        ++parts;
    };
    if (tasks > 1) {
        for (const Cell& cell : scene.tree.cells()) count_part(cell.live);
        for (const Movers& movers : scene.movers)
            for (std::size_t block = 0; block < movers.block_count(); ++block) count_part(movers.size_of_block(block));
    }
    starts[task] = scene.size;
    first_parts[task] = part_count(scene);

    Results results(output, views.size(), {starts.data(), task + 1});
    const Reporter reporter(views, results);
    parallel.for_each(task, [&](std::uint32_t index) {
        cull_parts(scene, views, reporter, index, {first_parts[index], first_parts[index + 1]});
    });
    return results.finish();
}

} // namespace

CullResult Scene::cull(Views views, const Output& output, const ParallelFor& parallel) const {
    if (const Status status = check(views, output); status != Status::ok) return {status};
    if (empty()) return frusta::cull(views, Bounds(), output);
    if (!is_plain(views, output, parallel)) return cull_in_parts(*state_, views, output, parallel);
    return write_plainly(output, state_->size, [&](std::span<std::uint32_t> room) {
        return list_ids(*state_, views.frustum(0).culling_planes(), room);
    });
}

} // namespace frusta
