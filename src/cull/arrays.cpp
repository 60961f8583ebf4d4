// Culling an array.
#include "frusta/cull.hpp"

#include "cull/mistakes.hpp"
#include "cull/reporter.hpp"
#include "geometry/extent.hpp"

#include <algorithm>

namespace frusta {

using namespace detail;

namespace {

// Calls visit(first, count) for up to `step` bounds at a time. A short step comes first, if that lets the loads of the
// others stay within cache lines.
template <class Visit>
void in_steps(const Bounds& bounds, std::size_t first, std::size_t end, std::size_t step, Visit visit) {
    const bool columns = bounds.layout == Bounds::Layout::columns;
    const std::size_t size = columns ? sizeof(float) : sizeof(Sphere);
    const auto address = columns ? reinterpret_cast<std::uintptr_t>(bounds.columns[0])
                                 : reinterpret_cast<std::uintptr_t>(bounds.structs);
    const std::size_t past_line = end - first > 32 * run_size ? (address + first * size) % 64 / size : 0;
    for (std::size_t count = past_line == 0 ? step : 2 * run_size - past_line; first < end;
         first += count, count = step)
        visit(first, std::min(count, end - first));
}

// Calls visit(first, bits) for each stretch, with a bit for each bound that passes the planes.
template <class Visit>
void scan_stretches(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t end, Visit visit) {
    in_steps(bounds, first, end, stretch_size, [&](std::size_t start, std::size_t count) {
        Bits<stretch_size> bits;
        kernels().scan(planes, bounds, start, count, bits.data());
        visit(start, std::span(bits).first(words_for(count)));
    });
}

// Pad the box by more than the rounding error, so that accepting or rejecting the whole chunk agrees with the tests of
// its objects. Otherwise the results could depend on where chunks begin, and so on the number of threads.
Box padded(const Box& box) {
    const Extent extent(box);
    const DVec3 padding = splat(0x1p-16 * largest(extent.size()) + 1e-30);
    return {round_nearest(extent.low - padding), round_nearest(extent.high + padding)};
}

// Reads each chunk once for several views.
class ChunkTest {
public:
    ChunkTest(const Plan& plan, const Bounds& bounds)
        : size(chunk_size(bounds.are_spheres())), plan_(plan), bounds_(bounds) {}

    // Returns a bit for each chosen view that may keep some of the chunk, and sets the bits of those views.
    // It is not inlined, so that the columns are off the stack again before the stages run.
    HWY_NOINLINE std::uint32_t test(std::uint32_t chosen, std::size_t first, std::size_t count) {
        alignas(64) std::array<float, std::max(4 * chunk_size(true), 6 * chunk_size(false))> memory;
        const ColumnView copy = kernels().copy_columns(bounds_, first, count, memory.data(), size);
        const Bounds columns = copy.bounds();

        // Neighbours in an array are mostly neighbours in space, so the box around a chunk decides most views. While
        // it decides none, try it only now and then.
        const bool try_box = count == size && (chunks_since_hit_ < 2 || chunks_since_hit_ % 64 == 0);
        const Box box = try_box ? kernels().box_of_columns(copy) : unknown_box;
        const bool has_box = !std::isnan(box.min.x);
        const Box around = has_box ? padded(box) : box;
        ++chunks_since_hit_;

        std::uint32_t views = 0;
        const std::size_t share = size / plan_.size();
        for (std::size_t view = 0; view < plan_.size(); ++view) {
            // Memory delivers a later chunk while the views work on this one.
            kernels().fetch(bounds_, first + size + view * share, share);
            if ((chosen >> view & 1) == 0) continue;
            const PlaneSet& planes = plan_[view].planes();
            const bool none = has_box && !kernels().intersects_box(planes, around);
            const bool all = has_box && !none && kernels().contains_box(planes, around);
            if (none || all) chunks_since_hit_ = 0;
            if (none) continue;
            views |= 1U << view;
            if (all) {
                bits[view].fill(~Word{0});
            } else {
                kernels().scan(planes, columns, 0, count, bits[view].data());
            }
        }
        return views;
    }

    const std::size_t size;
    std::array<Bits<chunk_size(true)>, max_views> bits;

private:
    const Plan& plan_;
    const Bounds& bounds_;
    std::size_t chunks_since_hit_ = 0;
};

HWY_NOINLINE void cull_for_many_views(Reporter& reporter, std::uint32_t chosen, const Objects& objects,
                                      std::size_t first, std::size_t end) {
    ChunkTest chunk(reporter.plan(), objects.bounds);
    in_steps(objects.bounds, first, end, chunk.size, [&](std::size_t start, std::size_t count) {
        for (std::uint32_t views = chunk.test(chosen, start, count); views != 0;) {
            const std::size_t view = take_lowest(views);
            reporter.report(view, objects, start, std::span(chunk.bits[view]).first(words_for(count)));
        }
    });
}

HWY_NOINLINE void cull_for_one_view(Reporter& reporter, std::size_t view, const Objects& objects, std::size_t first,
                                    std::size_t end) {
    scan_stretches(reporter.plan()[view].planes(), objects.bounds, first, end,
                   [&](std::size_t start, std::span<Word> bits) { reporter.report(view, objects, start, bits); });
}

// The scan's own bits are the output.
void cull_into_bit_mask(Reporter& reporter, const Objects& objects, std::size_t first, std::size_t end,
                        std::span<Word> words) {
    const std::span<Word> bits = words.subspan(first / run_size, words_for(end - first));
    kernels().scan(reporter.plan()[0].planes(), objects.bounds, first, end - first, bits.data());
    keep_layers(reporter.plan()[0].rules().layers, objects, first, bits);
    reporter.count(0, kernels().count_bits(bits));
}

HWY_NOINLINE CullResult cull_in_tasks(Views views, const Bounds& bounds, const Output& output,
                                      const CullOptions& options) {
    const auto count = static_cast<std::uint32_t>(bounds.count);
    const std::uint32_t tasks = task_count(count, 16384, views.size(), output, options.parallel);
    std::array<std::uint32_t, max_tasks + 1> starts;
    // No two tasks share a word of a bit mask.
    for (std::uint32_t task = 0; task < tasks; ++task) starts[task] = count / tasks / 64 * 64 * task;
    starts[tasks] = count;

    const Objects objects = {bounds, options.layers};
    const bool mask_fits = output.form == Output::Form::bit_mask && output.words.size() >= words_for(count);
    const auto cull_range = [&](Reporter& reporter, std::uint32_t task) {
        const std::size_t first = starts[task];
        const std::size_t end = starts[task + 1];
        if (mask_fits && !reporter.plan()[0].reads_bounds())
            return cull_into_bit_mask(reporter, objects, first, end, output.words);
        // A view with the exact rule has a pass of its own, since a task keeps the bevels of only one.
        std::uint32_t together = 0;
        for (std::size_t view = 0; view < views.size(); ++view) {
            if (views.size() == 1 || reporter.plan()[view].rules().exact) {
                cull_for_one_view(reporter, view, objects, first, end);
            } else {
                together |= 1U << view;
            }
        }
        if (together != 0) cull_for_many_views(reporter, together, objects, first, end);
    };
    return run_tasks(views, output, {starts.data(), tasks + 1}, Room::for_all, options.parallel, cull_range);
}

// Returns how many the planes keep, and writes those that fit.
std::size_t cull_plainly(const PlaneSet& planes, const Bounds& bounds, std::span<std::uint32_t> room) {
    std::size_t kept = 0;
    scan_stretches(planes, bounds, 0, bounds.count, [&](std::size_t first, std::span<Word> bits) {
        kept += list_bits(bits, first, nullptr, after(room, kept));
    });
    return kept;
}

} // namespace

CullResult cull(Views views, const Bounds& bounds, const Output& output, const CullOptions& options) {
    if (const Status status = check(views, bounds, options.layers, output); status != Status::ok)
        return refuse(status, bounds.count, views, output);
    if (!is_plain(views, output, options.parallel)) return cull_in_tasks(views, bounds, output, options);
    return write_plainly(output, bounds.count, Room::for_all, [&](std::span<std::uint32_t> room) {
        return cull_plainly(planes_of(views.frustum(0)), bounds, room);
    });
}

} // namespace frusta
