#include "cull/reporter.hpp"

#include <algorithm>

namespace frusta::detail {

void Reporter::report(std::size_t view, const Objects& objects, std::size_t first, std::span<Word> bits,
                      bool untouched) {
    if (plan_[view].rules().layers != all_layers) plan_.keep_layers(view, objects, first, bits);
    bool filter = plan_[view].reads_bounds() && !untouched;
    if (!filter && is_list(results_.output())) return count(view, list_bits(bits, first, objects.ids, room(view)));

    const std::size_t span = bits.size() * run_size;
    if (plan_[view].sets_levels() && objects.ids == nullptr)
        prefetch(plan_[view].rules().lod.levels.data(), first + span, span);
    // Where many passed, as in a scene's blocks, filtering them all costs less than gathering those.
    if (filter && are_plain_columns(objects.bounds) && first + span <= objects.bounds.count &&
        3 * kernels().count_bits(bits) > span) {
        for (std::size_t i = 0; i < bits.size(); ++i) {
            if (bits[i] == 0) continue;
            bits[i] = plan_.filter(view, objects, in_place(objects.bounds, first + i * run_size), bits[i], all_fitted_);
        }
        if (is_list(results_.output())) return count(view, list_bits(bits, first, objects.ids, room(view)));
        filter = false;
    }
    report_in_lists(view, objects, first, bits, filter);
}

// Halves the bits until the objects that passed fit a list.
void Reporter::report_in_lists(std::size_t view, const Objects& objects, std::size_t first, std::span<const Word> bits,
                               bool filter) {
    if (bits.size() <= words_for(longest_list) || kernels().count_bits(bits) <= longest_list)
        return report_by_list(view, objects, first, bits, filter);
    const std::size_t half = bits.size() / 2;
    report_in_lists(view, objects, first, bits.first(half), filter);
    report_in_lists(view, objects, first + half * run_size, bits.subspan(half), filter);
}

HWY_NOINLINE void Reporter::report_by_list(std::size_t view, const Objects& objects, std::size_t first,
                                           std::span<const Word> bits, bool filter) {
    std::array<std::uint32_t, longest_list + list_padding> list;
    std::size_t size = list_bits(bits, first, filter ? nullptr : objects.ids, list.data());
    if (filter && size != 0) size = filter_list(view, objects, {list.data(), size});
    append(view, {list.data(), size});
}

// Turns a list of indices into one of the indices or ids that the stages keep. The list needs its padding.
inline std::size_t Reporter::filter_list(std::size_t view, const Objects& objects, std::span<std::uint32_t> list) {
    std::fill_n(list.data() + list.size(), list_padding, list.back());
    Bits<longest_list> kept;
    Word any_dropped = 0;
    for (std::size_t done = 0; done < list.size(); done += run_size) {
        const std::size_t count = std::min(run_size, list.size() - done);
        Columns<run_size> columns;
        kept[done / run_size] = plan_.filter(view, objects, gathered(objects.bounds, &list[done], count, columns),
                                             low_bits(count), all_fitted_);
        any_dropped |= kept[done / run_size] ^ low_bits(count);
    }
    const std::size_t size = any_dropped == 0
                                 ? list.size()
                                 : kernels().list_ids({kept.data(), words_for(list.size())}, list.data(), list.data());
    for (std::size_t i = 0; i < size && objects.ids != nullptr; ++i) list[i] = objects.ids[list[i]];
    return size;
}

void Reporter::append(std::size_t view, std::span<const std::uint32_t> kept) {
    const Output& output = results_.output();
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
    if (is_list(output)) {
        const std::span<std::uint32_t> to = room(view);
        std::copy_n(kept.begin(), std::min(kept.size(), to.size()), to.begin());
    } else if (output.form == Output::Form::bit_mask) {
        set_bits(
            output.words, [](std::uint32_t i) { return i / 64; }, [](std::uint32_t i) { return Word{1} << i % 64; });
    } else {
        set_bits(
            output.masks, [](std::uint32_t i) { return i; }, [view](std::uint32_t /*i*/) { return 1U << view; });
    }
    all_fitted_ &= fits;
    count(view, kept.size());
}

} // namespace frusta::detail
