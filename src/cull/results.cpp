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

Results::Results(const Output& output, std::size_t views, std::span<const std::uint32_t> starts, Room room)
    : output_(output), views_(views), starts_(starts) {
    assert(tasks() * views <= max_counts);
    // Every list grows before any changes, in case the memory resource throws.
    const bool for_all = room == Room::for_all && output.form == Form::lists;
    for (std::size_t view = 0; view < output.lists.size() + output.draw_lists.size(); ++view)
        make_room(view, for_all ? starts.back() : room_for(0, starts.back()));
    for (IndexList& list : output.lists) list.clear();
    for (DrawList& list : output.draw_lists) list.clear();
    for (std::size_t view = 0; view < output.buffers.size(); ++view) lists_[view] = output.buffers[view].indices;
    std::ranges::fill(output.words, 0);
    std::ranges::fill(output.masks, 0);
}

void Results::make_room(std::size_t view, std::size_t results) {
    if (output_.form == Form::lists) {
        IndexList& list = output_.lists[view];
        list.overwrite(results, [&](std::uint32_t* first) {
            lists_[view] = {first, first == nullptr ? 0 : list.capacity() + list_padding};
            return list.size();
        });
        return;
    }
    output_.draw_lists[view].reserve(results);
    if (const DrawColumns* columns = DrawColumns::of(output_.draw_lists[view]))
        lists_[view] = {columns->results.ids, columns->capacity + list_padding};
}

bool Results::grow() {
    bool any = false;
    for (std::size_t view = 0; view < output_.lists.size() + output_.draw_lists.size(); ++view) {
        std::size_t most = 0;
        std::size_t total = 0;
        bool fitted = true;
        for (std::uint32_t task = 0; task < tasks(); ++task) {
            const std::size_t kept = counts_[task * views_ + view];
            most = std::max(most, kept);
            total += kept;
            fitted &= kept <= room(task, view).size();
        }
        if (fitted && (total == 0 || total + list_padding <= lists_[view].size())) continue;
        // A draw list takes many bytes for each result, so it has less to spare.
        const std::size_t wanted = room_for(most * tasks(), starts_.back());
        make_room(view, output_.form == Form::lists ? wanted : std::min(wanted, 2 * most * tasks()));
        any = true;
    }
    return any;
}

void Results::end_task(std::uint32_t task, std::span<const std::uint32_t> counts, bool all_fitted) {
    for (std::size_t view = 0; view < views_; ++view) counts_[task * views_ + view] = counts[view];
    all_fitted_[task] = all_fitted;
}

CullResult Results::finish() {
    CullResult result;
    for (std::size_t view = 0; view < views_; ++view) {
        DrawColumns* draws = output_.form == Form::draw_lists ? DrawColumns::of(output_.draw_lists[view]) : nullptr;
        std::size_t total = 0;
        for (std::size_t task = 0; task < tasks(); ++task) {
            const std::size_t kept = counts_[task * views_ + view];
            const std::size_t first = start_of(task, view);
            const auto close_gap = [&](auto* column) { std::copy_n(column + first, kept, column + total); };
            if (is_list(output_) && total != first) close_gap(lists_[view].data());
            if (draws != nullptr && total != first) {
                close_gap(draws->results.distances);
                close_gap(draws->results.levels);
                close_gap(draws->results.faces);
            }
            if (!all_fitted_[task]) result.status = Status::output_too_small;
            total += kept;
        }
        if (draws != nullptr) draws->size = total;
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
