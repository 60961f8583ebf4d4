// Gathers what the tasks of one cull keep into the caller's output, in the order of the tasks.
#pragma once

#include "frusta/cull.hpp"
#include "kernels/kernels.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace frusta::detail {

inline constexpr std::uint32_t max_tasks = 64;

// Whether the output has a place for each view.
Status check(Views views, const Output& output);

// How many tasks to split a cull into.
std::uint32_t task_count(std::size_t objects, const Output& output, const ParallelFor& parallel);

// Has list(where) list at most Most bits, and returns how many it did. Only those that fit reach `room`, whose end may
// leave no padding.
template <std::size_t Most, class List>
std::size_t write_list(std::span<std::uint32_t> room, std::span<const Word> bits, List list) {
    if (bits.size() * run_size + list_padding <= room.size() ||
        kernels().count_bits(bits) + list_padding <= room.size())
        return list(room.data());
    std::array<std::uint32_t, Most + list_padding> spare;
    const std::size_t listed = list(spare.data());
    std::copy_n(spare.begin(), std::min(listed, room.size()), room.begin());
    return listed;
}

// Whether a cull needs no tasks, rules or masks.
inline bool is_plain(Views views, const Output& output, const ParallelFor& parallel) {
    return output.lists.size() + output.buffers.size() == 1 && views.rules(0) == nullptr && !parallel;
}

// For such a cull of this many objects. cull(room) writes what fits, and returns how many it kept.
template <class Cull>
CullResult write_plainly(const Output& output, std::size_t objects, Cull cull) {
    if (output.form == Output::Form::buffers) {
        IndexBuffer& buffer = output.buffers[0];
        const std::size_t kept = cull(buffer.indices);
        buffer.count = std::min(kept, buffer.indices.size());
        return {buffer.count == kept ? Status::ok : Status::output_too_small, kept};
    }
    IndexList& list = output.lists[0];
    list.overwrite(objects, [&](std::uint32_t* first) {
        return cull(std::span(first, first == nullptr ? 0 : objects + list_padding));
    });
    return {Status::ok, list.size()};
}

class Results {
public:
    // Task t keeps at most starts[t + 1] - starts[t] objects for each view.
    Results(const Output& output, std::size_t views, std::span<const std::size_t> starts);

    // Different tasks may call these at once.
    void append(std::uint32_t task, std::size_t view, std::span<const std::uint32_t> kept);
    void count(std::uint32_t task, std::size_t view, std::size_t kept) {
        tasks_[task].counts[view] += static_cast<std::uint32_t>(kept);
    }
    bool& overflow(std::uint32_t task) { return tasks_[task].overflow; }

    CullResult finish();

private:
    struct alignas(64) Tally {
        std::array<std::uint32_t, max_views> counts;
        bool overflow;
    };

    const Output& output_;
    std::size_t views_;
    std::span<const std::size_t> starts_;
    std::array<std::uint32_t*, max_views> lists_;
    std::array<Tally, max_tasks> tasks_;
};

} // namespace frusta::detail
