#include "cull/results.hpp"

#include <algorithm>
#include <cassert>

namespace frusta::detail {

using Form = Output::Form;

std::uint32_t task_count(std::size_t objects, std::size_t least_objects, std::size_t views, const Output& output,
                         const ParallelFor& parallel) {
    // Tasks write apart and are joined afterwards, which a buffer has to have room for.
    const auto has_room = [&](const IndexBuffer& buffer) { return buffer.indices.size() >= objects; };
    if (!parallel || views == 0 || !std::ranges::all_of(output.buffers, has_room)) return 1;
    const std::size_t most = std::min<std::size_t>(max_tasks, Results::max_counts / views);
    return static_cast<std::uint32_t>(std::clamp<std::size_t>(objects / least_objects, 1, most));
}

std::size_t list_bits_near_end(std::span<const Word> bits, std::size_t first, const std::uint32_t* ids,
                               std::span<std::uint32_t> room) {
    const std::size_t total = kernels().count_bits(bits);
    if (total + list_padding <= room.size()) return list_bits(bits, first, ids, room.data());
    constexpr std::size_t step = words_for(block_size);
    for (std::size_t word = 0; word < bits.size() && !room.empty(); word += step) {
        std::array<std::uint32_t, block_size + list_padding> spare;
        const std::size_t listed = list_bits(bits.subspan(word, std::min(step, bits.size() - word)),
                                             first + word * run_size, ids, spare.data());
        std::copy_n(spare.begin(), std::min(listed, room.size()), room.begin());
        room = after(room, listed);
    }
    return total;
}

Results::Results(const Output& output, std::size_t views, std::span<const std::uint32_t> starts)
    : output_(output), views_(views), starts_(starts) {
    assert((starts.size() - 1) * views <= max_counts);
    // Every list grows before any changes, in case the memory resource throws.
    for (IndexList& list : output.lists) list.reserve(starts.back());
    for (std::size_t view = 0; view < output.lists.size(); ++view) {
        output.lists[view].overwrite(0, [&](std::uint32_t* first) {
            lists_[view] = {first, first == nullptr ? 0 : starts.back() + list_padding};
            return std::size_t{0};
        });
    }
    for (std::size_t view = 0; view < output.buffers.size(); ++view) lists_[view] = output.buffers[view].indices;
    std::ranges::fill(output.words, 0);
    std::ranges::fill(output.masks, 0);
}

void Results::end_task(std::uint32_t task, std::span<const std::uint32_t> counts, bool all_fitted) {
    for (std::size_t view = 0; view < views_; ++view) counts_[task * views_ + view] = counts[view];
    all_fitted_[task] = all_fitted;
}

CullResult Results::finish() {
    CullResult result;
    for (std::size_t view = 0; view < views_; ++view) {
        std::size_t total = 0;
        for (std::size_t task = 0; task + 1 < starts_.size(); ++task) {
            const std::size_t kept = counts_[task * views_ + view];
            if (is_list(output_) && total != starts_[task])
                std::copy_n(lists_[view].data() + starts_[task], kept, lists_[view].data() + total);
            if (!all_fitted_[task]) result.status = Status::output_too_small;
            total += kept;
        }
        if (output_.form == Form::lists)
            output_.lists[view].overwrite(total, [total](std::uint32_t* /*first*/) { return total; });
        if (output_.form == Form::buffers) {
            output_.buffers[view].count = std::min(total, lists_[view].size());
            if (total > lists_[view].size()) result.status = Status::output_too_small;
        }
        result.visible += total;
    }
    return result;
}

} // namespace frusta::detail
