#include "frusta/cull.hpp"

#include "cull/reporter.hpp"
#include "cull/results.hpp"
#include "geometry/extent.hpp"
#include "kernels/kernels.hpp"

#include <algorithm>

namespace frusta {

using namespace detail;

namespace {

using Form = Output::Form;

// The most objects in one list. Rules run faster on long lists, but they are on the stack.
constexpr std::size_t report_size = stretch_size / 2;

Status check_lengths(Views views, const Bounds& bounds, const CullOptions& options) {
    if (bounds.count > max_objects) return Status::too_many_objects;
    bool match = (bounds.layout != Bounds::Layout::instances ||
                  (bounds.world.size() == bounds.count && fit_their_layout(bounds.world))) &&
                 (options.layers.count == 0 || options.layers.count == bounds.count);
    for (std::size_t view = 0; view < views.size(); ++view) {
        const Rules* rules = views.rules(view);
        match &= rules == nullptr || rules->lod.thresholds.empty() || rules->lod.levels.size() >= bounds.count;
    }
    return match ? Status::ok : Status::length_mismatch;
}

// Calls visit(first, count) for pieces of up to `size`. A short one comes first, if that lets the others' loads stay
// within cache lines.
template <class Visit>
void for_pieces(const Bounds& bounds, std::size_t first, std::size_t end, std::size_t size, Visit visit) {
    const bool columns = bounds.layout == Bounds::Layout::columns;
    const std::size_t step = columns ? sizeof(float) : sizeof(Sphere);
    const auto address = columns ? reinterpret_cast<std::uintptr_t>(bounds.columns[0])
                                 : reinterpret_cast<std::uintptr_t>(bounds.structs);
    const std::size_t past_line = end - first > 2 * chunk_size ? (address + first * step) % 64 / step : 0;
    for (std::size_t count = past_line == 0 ? size : 2 * run_size - past_line; first < end;
         first += count, count = size)
        visit(first, std::min(count, end - first));
}

// Calls visit(first, count, bits) for pieces of up to report_size, with a bit for each bound that passes the planes.
template <class Visit>
void scan_in_pieces(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t end, Visit visit) {
    for_pieces(bounds, first, end, stretch_size, [&](std::size_t start, std::size_t count) {
        StretchBits bits;
        kernels().scan(planes, bounds, start, count, bits.data());
        for (std::size_t done = 0; done < count; done += report_size) {
            const std::size_t size = std::min(report_size, count - done);
            visit(start + done, size, std::span(bits).subspan(done / run_size, words_for(size)));
        }
    });
}

// By more than any test rounds, so that it settles only what each bound's own test would. Otherwise the results could
// depend on where chunks begin, and so on the number of threads.
Box padded(const Box& box) {
    const Extent extent(box);
    return (extent + around(splat(0x1p-16 * largest(extent.size()) + 1e-30))).rounded();
}

// Any views, rules and output, over a range of the bounds.
class Pass {
public:
    Pass(Views views, const Bounds& bounds, const Output& output, const CullOptions& options, Results& results)
        : views_(views), bounds_(bounds), output_(output), layers_(options.layers), results_(results),
          reporter_(views, results) {}

    void run(std::uint32_t task, std::size_t first, std::size_t end) const {
        if (output_.form == Form::bit_mask && output_.words.size() >= words_for(bounds_.count) &&
            !reporter_.has_filter(0)) {
            const std::span<Word> bits = output_.words.subspan(first / run_size, words_for(end - first));
            kernels().scan(planes(0), bounds_, first, end - first, bits.data());
            reporter_.keep_layers(0, layers(first, end - first), bits);
            results_.count(task, 0, kernels().count_bits(bits));
        } else if (views_.size() == 1) {
            cull_one_view(task, first, end);
        } else {
            std::size_t chunks_since_hit = 0;
            for_pieces(bounds_, first, end, chunk_size, [&](std::size_t start, std::size_t count) {
                cull_staged(task, start, count, chunks_since_hit);
            });
        }
    }

private:
    const PlaneSet& planes(std::size_t view) const { return views_.frustum(view).culling_planes(); }

    Strided<std::uint32_t> layers(std::size_t first, std::size_t count) const {
        if (layers_.count == 0) return {};
        return {layers_.data + first * layers_.stride, count, layers_.stride};
    }

    // This and the next are not inlined, or their buffers would be on the stack together.
    HWY_NOINLINE void cull_one_view(std::uint32_t task, std::size_t first, std::size_t end) const {
        scan_in_pieces(planes(0), bounds_, first, end, [&](std::size_t start, std::size_t count, std::span<Word> bits) {
            reporter_.report<report_size>(task, 0, {{&bounds_, 0, nullptr}, start, bits, layers(start, count)});
        });
    }

    // Neighbours in an array are mostly neighbours in space, so the box around a chunk settles most views.
    // `chunks_since_hit` counts the chunks since that last helped.
    HWY_NOINLINE void cull_staged(std::uint32_t task, std::size_t start, std::size_t count,
                                  std::size_t& chunks_since_hit) const {
        Stage stage;
        const Bounds staged = kernels().stage(bounds_, start, count, stage);
        const bool with_box = count == chunk_size && (chunks_since_hit < 2 || chunks_since_hit % 16 == 0);
        const Box box = with_box ? padded(kernels().box_of_staged(staged)) : unknown_box;
        ++chunks_since_hit;
        for (std::size_t view = 0; view < views_.size(); ++view) {
            // Memory delivers the next chunk while the views work on this one.
            const std::size_t share = chunk_size / views_.size();
            kernels().fetch(bounds_, start + count + view * share, share);
            const Containment containment = with_box ? views_.frustum(view).classify(box) : Containment::partial;
            if (containment != Containment::partial) chunks_since_hit = 0;
            if (containment == Containment::outside) continue;
            std::array<Word, words_for(chunk_size)> bits;
            bits.fill(~Word{0});
            if (containment == Containment::partial) kernels().scan(planes(view), staged, 0, count, bits.data());
            reporter_.report<chunk_size>(
                task, view,
                {{&staged, start, nullptr}, 0, std::span(bits).first(words_for(count)), layers(start, count)});
        }
    }

    Views views_;
    const Bounds& bounds_;
    const Output& output_;
    Strided<std::uint32_t> layers_;
    Results& results_;
    Reporter reporter_;
};

CullResult cull_in_tasks(Views views, const Bounds& bounds, const Output& output, const CullOptions& options) {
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

// One frustum and no rules. Returns how many it keeps, and writes those that fit.
std::size_t cull_plainly(const PlaneSet& planes, const Bounds& bounds, std::span<std::uint32_t> indices) {
    std::size_t kept = 0;
    scan_in_pieces(
        planes, bounds, 0, bounds.count, [&](std::size_t first, std::size_t /*count*/, std::span<Word> bits) {
            kept +=
                write_list<report_size>(indices.subspan(std::min(kept, indices.size())), bits, [&](std::uint32_t* to) {
                    return kernels().list_indices(bits, static_cast<std::uint32_t>(first), to);
                });
        });
    return kept;
}

} // namespace

CullResult cull(Views views, const Bounds& bounds, const Output& output, const CullOptions& options) {
    if (const Status status = check(views, output); status != Status::ok) return {status};
    if (const Status status = check_lengths(views, bounds, options); status != Status::ok) return {status};
    if (!is_plain(views, output, options.parallel)) return cull_in_tasks(views, bounds, output, options);
    return write_plainly(output, bounds.count, [&](std::span<std::uint32_t> room) {
        return cull_plainly(views.frustum(0).culling_planes(), bounds, room);
    });
}

} // namespace frusta
