#include "cull/results.hpp"

#include <algorithm>

namespace frusta::detail {

using Form = Output::Form;

Status check(Views views, const Output& output) {
    if (views.size() > max_views) return Status::too_many_views;
    const bool matches = (output.form == Form::lists && output.lists.size() == views.size()) ||
                         (output.form == Form::buffers && output.buffers.size() == views.size()) ||
                         (output.form == Form::bit_mask && views.size() == 1) || output.form == Form::view_masks;
    return matches ? Status::ok : Status::length_mismatch;
}

std::uint32_t task_count(std::size_t objects, const Output& output, const ParallelFor& parallel) {
    // Tasks write apart and are joined afterwards, which a buffer has to have room for.
    const bool room = std::ranges::all_of(output.buffers,
                                          [&](const IndexBuffer& buffer) { return buffer.indices.size() >= objects; });
    constexpr std::size_t least_worth_a_task = 16384;
    return parallel && room
               ? static_cast<std::uint32_t>(std::clamp<std::size_t>(objects / least_worth_a_task, 1, max_tasks))
               : 1;
}

Results::Results(const Output& output, std::size_t views, std::span<const std::size_t> starts)
    : output_(output), views_(views), starts_(starts) {
    // Every list grows before any changes, in case the memory resource throws.
    for (IndexList& list : output.lists) list.reserve(starts.back());
    for (std::size_t view = 0; view < output.lists.size(); ++view) {
        output.lists[view].overwrite(0, [&](std::uint32_t* first) {
            lists_[view] = first;
            return std::size_t{0};
        });
    }
    for (std::size_t view = 0; view < output.buffers.size(); ++view) lists_[view] = output.buffers[view].indices.data();
    std::ranges::fill(output.words, 0);
    std::ranges::fill(output.masks, 0);
    std::fill_n(tasks_.begin(), starts.size() - 1, Tally{});
}

void Results::append(std::uint32_t task, std::size_t view, std::span<const std::uint32_t> kept) {
    const std::size_t written = starts_[task] + tasks_[task].counts[view];
    count(task, view, kept.size());
    bool fits = true;
    const auto set_bits = [&](auto words, auto word_of, auto bit_of) {
        for (const std::uint32_t object : kept) {
            if (word_of(object) < words.size()) {
                words[word_of(object)] |= bit_of(object);
            } else {
                fits = false;
            }
        }
    };
    switch (output_.form) {
    case Form::lists: std::ranges::copy(kept, lists_[view] + written); break;
    case Form::buffers: {
        const std::size_t capacity = output_.buffers[view].indices.size();
        fits = written + kept.size() <= capacity;
        if (written < capacity)
            std::copy_n(kept.begin(), std::min(kept.size(), capacity - written), lists_[view] + written);
        break;
    }
    case Form::bit_mask:
        set_bits(
            output_.words, [](std::uint32_t i) { return i / 64; },
            [](std::uint32_t i) { return std::uint64_t{1} << i % 64; });
        break;
    case Form::view_masks:
        set_bits(
            output_.masks, [](std::uint32_t i) { return i; }, [view](std::uint32_t /*i*/) { return 1U << view; });
        break;
    }
    tasks_[task].overflow |= !fits;
}

CullResult Results::finish() {
    CullResult result;
    const bool listed = output_.form == Form::lists || output_.form == Form::buffers;
    for (std::size_t view = 0; view < views_; ++view) {
        std::size_t total = 0;
        for (std::size_t task = 0; task + 1 < starts_.size(); ++task) {
            const std::size_t kept = tasks_[task].counts[view];
            if (listed && total != starts_[task]) std::copy_n(lists_[view] + starts_[task], kept, lists_[view] + total);
            if (tasks_[task].overflow) result.status = Status::output_too_small;
            total += kept;
        }
        if (output_.form == Form::lists)
            output_.lists[view].overwrite(total, [total](std::uint32_t* /*first*/) { return total; });
        if (output_.form == Form::buffers)
            output_.buffers[view].count = std::min(total, output_.buffers[view].indices.size());
        result.visible += total;
    }
    return result;
}

} // namespace frusta::detail
