#include "frusta/cull.hpp"

#include "batch/results.hpp"
#include "batch/rules.hpp"
#include "kernels/kernels.hpp"

#include <algorithm>

namespace frusta {

using namespace detail;

namespace {

using Form = Output::Form;

Status check_lengths(Views views, const Bounds& bounds, const CullOptions& options) {
    if (bounds.count > max_objects) return Status::too_many_objects;
    bool match = (bounds.layout != Bounds::Layout::instances || bounds.world.size() == bounds.count) &&
                 (options.layers.count == 0 || options.layers.count == bounds.count);
    for (std::size_t view = 0; view < views.size(); ++view) {
        const Rules* rules = views.rules(view);
        match &= rules == nullptr || rules->lod.thresholds.empty() || rules->lod.levels.size() >= bounds.count;
    }
    return match ? Status::ok : Status::length_mismatch;
}

// Goes through the bounds in chunks that stay in the cache while every view and rule reads them.
class Pass {
public:
    Pass(Views views, const Bounds& bounds, const Output& output, const CullOptions& options, Results& results)
        : views_(views), bounds_(bounds), output_(output), layers_(options.layers), results_(results) {
        for (std::size_t view = 0; view < views.size(); ++view) rules_[view] = {views.frustum(view), views.rules(view)};
    }

    void run(std::uint32_t task, std::size_t first, std::size_t end) const {
        if (views_.size() == 1 && output_.form == Form::bit_mask && output_.words.size() * 64 >= bounds_.count &&
            !rules_[0].applies(layers_.count != 0)) {
            const Destination bits = {.words = output_.words.data() + first / 64};
            results_.count(task, 0, kernels().scan(planes(0), bounds_, first, end - first, bits));
        } else if (views_.size() == 1) {
            for (; first < end; first += chunk_size)
                cull_chunk(task, 0, bounds_, first, 0, std::min(chunk_size, end - first));
        } else {
            for (; first < end; first += stage_size) cull_staged(task, first, std::min(stage_size, end - first));
        }
    }

private:
    static constexpr std::size_t chunk_size = 2048;

    const PlaneSet& planes(std::size_t view) const { return views_.frustum(view).culling_planes(); }

    void cull_staged(std::uint32_t task, std::size_t first, std::size_t count) const {
        Stage stage;
        const Bounds staged = kernels().stage(bounds_, first, count, stage);
        for (std::size_t view = 0; view < views_.size(); ++view) cull_chunk(task, view, staged, 0, first, count);
    }

    // Tests `source` from `first` on. Its bound 0 is the caller's bound `base`.
    void cull_chunk(std::uint32_t task, std::size_t view, const Bounds& source, std::size_t first, std::size_t base,
                    std::size_t count) const {
        std::array<std::uint32_t, chunk_size + list_padding> indices;
        const bool ruled = rules_[view].applies(layers_.count != 0);
        const auto first_index = static_cast<std::uint32_t>(ruled ? first : base + first);
        std::size_t kept = kernels().scan(planes(view), source, first, count, {indices.data(), first_index});
        if (ruled) {
            Strided<std::uint32_t> layers = layers_;
            if (layers.count != 0) layers.data += base * layers.stride;
            kept = rules_[view].apply({&source, base, nullptr, results_.overflow(task)}, layers, indices.data(), kept);
            if (base != 0)
                std::for_each_n(indices.begin(), kept,
                                [base](std::uint32_t& i) { i += static_cast<std::uint32_t>(base); });
        }
        results_.append(task, view, {indices.data(), kept});
    }

    Views views_;
    const Bounds& bounds_;
    const Output& output_;
    Strided<std::uint32_t> layers_;
    Results& results_;
    std::array<RuleSet, max_views> rules_;
};

CullResult cull_in_chunks(Views views, const Bounds& bounds, const Output& output, const CullOptions& options) {
    const std::uint32_t tasks = task_count(bounds.count, output, options.parallel);
    std::array<std::size_t, max_tasks + 1> starts;
    // No two tasks share a word of a bit mask.
    for (std::size_t task = 0; task < tasks; ++task) starts[task] = bounds.count / tasks / 64 * 64 * task;
    starts[tasks] = bounds.count;
    Results results(output, views.size(), {starts.data(), tasks + 1});
    const Pass pass(views, bounds, output, options, results);
    options.parallel.for_each(tasks, [&](std::uint32_t task) { pass.run(task, starts[task], starts[task + 1]); });
    return results.finish();
}

} // namespace

CullResult cull(Views views, const Bounds& bounds, const Output& output, const CullOptions& options) {
    if (const Status status = check(views, output); status != Status::ok) return {status};
    if (const Status status = check_lengths(views, bounds, options); status != Status::ok) return {status};
    if (output.lists.size() != 1 || views.rules(0) != nullptr || options.parallel)
        return cull_in_chunks(views, bounds, output, options);

    IndexList& list = output.lists[0];
    list.overwrite(bounds.count, [&](std::uint32_t* indices) {
        return kernels().scan(views.frustum(0).culling_planes(), bounds, 0, bounds.count, {indices});
    });
    return {Status::ok, list.size()};
}

} // namespace frusta
