// Gathers what the tasks of one cull keep into the caller's output, in the order of the tasks.
#pragma once

#include "cull/draw_columns.hpp"
#include "frusta/cull.hpp"
#include "frustum/data.hpp"
#include "kernels/kernels.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace frusta::detail {

inline constexpr std::uint32_t max_tasks = 64;

inline bool is_list(const Output& output) {
    return output.form != Output::Form::bit_mask && output.form != Output::Form::view_masks;
}

// How much room a list is given. With room for its results, a cull that finds more makes room and runs again.
enum class Room { for_all, for_results };

// Leaves room to grow, so that few frames allocate.
inline std::size_t room_for(std::size_t results, std::size_t objects) {
    return results > objects / 16 ? objects : std::min(4 * results + block_size, objects);
}

// How many tasks to split a cull into, so that each has at least `least_objects`.
std::uint32_t task_count(std::size_t objects, std::size_t least_objects, std::size_t views, const Output& output,
                         const ParallelFor& parallel);

// Lists first + i, or ids[first + i], for each set bit i.
inline std::size_t list_bits(std::span<const Word> bits, std::size_t first, const std::uint32_t* ids,
                             std::uint32_t* list) {
    return ids != nullptr ? kernels().list_ids(bits, ids + first, list)
                          : kernels().list_indices(bits, static_cast<std::uint32_t>(first), list);
}

// The same where `room` may be too small, or leave no padding. Returns how many there are, and writes those that fit.
std::size_t list_bits_near_end(std::span<const Word> bits, std::size_t first, const std::uint32_t* ids,
                               std::span<std::uint32_t> room);

inline std::size_t list_bits(std::span<const Word> bits, std::size_t first, const std::uint32_t* ids,
                             std::span<std::uint32_t> room) {
    if (bits.size() * run_size + list_padding <= room.size()) [[likely]]
        return list_bits(bits, first, ids, room.data());
    return list_bits_near_end(bits, first, ids, room);
}

// What is left of `room` after this many were listed, whether or not they fitted.
inline std::span<std::uint32_t> after(std::span<std::uint32_t> room, std::size_t listed) {
    return room.subspan(std::min(listed, room.size()));
}

// Whether a cull is of one view's planes alone, into one list, on this thread.
inline bool is_plain(Views views, const Output& output, const ParallelFor& parallel) {
    return output.lists.size() + output.buffers.size() == 1 && views.rules(0) == nullptr && !parallel &&
           !data_of(views.frustum(0)).volume.range;
}

// For such a cull of this many objects. cull(room) writes what fits, and returns how many it kept.
template <class Cull>
CullResult write_plainly(const Output& output, std::size_t objects, Room room, Cull cull) {
    if (output.form == Output::Form::buffers) {
        IndexBuffer& buffer = output.buffers[0];
        const std::size_t kept = cull(buffer.indices);
        buffer.count = std::min(kept, buffer.indices.size());
        return {buffer.count == kept ? Status::ok : Status::output_too_small, kept};
    }
    IndexList& list = output.lists[0];
    for (std::size_t wanted = room == Room::for_all ? objects : room_for(0, objects), kept = SIZE_MAX;
         kept != list.size(); wanted = room_for(kept, objects)) {
        list.overwrite(wanted, [&](std::uint32_t* first) {
            kept = cull(std::span(first, first == nullptr ? 0 : list.capacity() + list_padding));
            return std::min(kept, list.capacity());
        });
    }
    return {Status::ok, list.size()};
}

class Results {
public:
    // Task t keeps at most starts[t + 1] - starts[t] objects for each view.
    Results(const Output& output, std::size_t views, std::span<const std::uint32_t> starts, Room room);

    const Output& output() const { return output_; }

    // The part of a view's list that a task may write.
    std::span<std::uint32_t> room(std::uint32_t task, std::size_t view) const {
        const std::size_t first = start_of(task, view);
        return lists_[view].subspan(first,
                                    (task + 1 < tasks() ? start_of(task + 1, view) : lists_[view].size()) - first);
    }

    // Takes how many a task kept for each view. Different tasks may call it at once.
    void end_task(std::uint32_t task, std::span<const std::uint32_t> counts, bool all_fitted);

    // If a list was too short, it makes room and returns true: the tasks then have to run again.
    bool grow();
    CullResult finish();

    // The most counts that it has room for: one for each task and view.
    static constexpr std::size_t max_counts = 256;

private:
    std::size_t tasks() const { return starts_.size() - 1; }
    // Tasks share a short list equally.
    std::size_t start_of(std::size_t task, std::size_t view) const {
        if (task == 0) return 0;
        return lists_[view].size() >= starts_.back() ? starts_[task] : lists_[view].size() / tasks() * task;
    }
    void make_room(std::size_t view, std::size_t results);

    const Output& output_;
    std::size_t views_;
    std::span<const std::uint32_t> starts_;
    std::array<std::span<std::uint32_t>, max_views> lists_;
    std::array<std::uint32_t, max_counts> counts_;
    std::array<bool, max_tasks> all_fitted_;
};

} // namespace frusta::detail
