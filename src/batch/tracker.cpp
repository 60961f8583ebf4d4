#include "frusta/tracker.hpp"

#include "kernels/kernels.hpp"
#include "kernels/scatter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

// A scene's ids come in no order, and a comparison sort of them would cost far more than the cull.
std::uint32_t* radix_sort(std::uint32_t* values, std::uint32_t* spare, std::size_t count) {
    constexpr std::uint32_t digit_bits = 11;
    constexpr std::uint32_t digit_mask = (1U << digit_bits) - 1;
    const std::uint64_t greatest = *std::max_element(values, values + count);
    for (std::uint32_t shift = 0; greatest >> shift != 0; shift += digit_bits) {
        std::array<std::uint32_t, digit_mask + 1> next = {};
        const auto counter = [&](std::size_t i) { return &next[values[i] >> shift & digit_mask]; };
        scatter(count, counter, [](std::uint32_t* total, std::size_t /*i*/) { ++*total; });
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
        for (std::size_t first = 0; first < count; first += 256) {
            std::array<std::uint32_t, 256> places;
            const std::size_t size = std::min(places.size(), count - first);
            scatter(
                size, [&](std::size_t i) { return counter(first + i); },
                [&](std::uint32_t* place, std::size_t i) { places[i] = (*place)++; });
            scatter(
                size, [&](std::size_t i) { return spare + places[i]; },
                [&](std::uint32_t* to, std::size_t i) { *to = values[first + i]; });
        }
        std::swap(values, spare);
    }
    return values;
}

// Puts a list in ascending order, with each value once.
void sort_unique(IndexList& list, IndexList& spare) {
    const std::size_t count = list.size();
    list.overwrite(count, [&](std::uint32_t* first) {
        if (count < 256) {
            std::sort(first, first + count);
        } else if (!std::is_sorted(first, first + count)) {
            spare.overwrite(count, [&](std::uint32_t* other) {
                if (radix_sort(first, other, count) == other) std::copy_n(other, count, first);
                return std::size_t{0};
            });
        }
        return static_cast<std::size_t>(std::unique(first, first + count) - first);
    });
}

void difference(const IndexList& of, const IndexList& without, IndexList& result) {
    result.overwrite(of.size(), [&](std::uint32_t* first) {
        return static_cast<std::size_t>(std::ranges::set_difference(of, without, first).out - first);
    });
}

void mark(std::span<const std::uint32_t> values, std::span<Word> bits) {
    std::ranges::fill(bits, 0);
    scatter(
        values.size(), [&](std::size_t i) { return &bits[values[i] / run_size]; },
        [&](Word* word, std::size_t i) { *word |= Word{1} << values[i] % run_size; });
}

// `result` has room.
void difference(std::span<const Word> of, std::span<const Word> without, IndexList& result) {
    result.overwrite(0, [&](std::uint32_t* list) {
        std::size_t count = 0;
        StretchBits only;
        for (std::size_t first = 0; first < of.size(); first += only.size()) {
            const std::size_t words = std::min(only.size(), of.size() - first);
            for (std::size_t i = 0; i < words; ++i) only[i] = of[first + i] & ~without[first + i];
            count += kernels().list_indices({only.data(), words}, static_cast<std::uint32_t>(first * run_size),
                                            list + count);
        }
        return count;
    });
}

} // namespace

void VisibilityTracker::update(std::span<const std::uint32_t> visible) {
    const std::size_t own_words =
        std::bit_ceil(std::reduce(visible.begin(), visible.end(), 0U, std::bit_or()) / run_size + 1);
    const std::size_t words = std::max(own_words, visible_words_);
    // A bit for each possible value needs no sorting, and is quicker unless the values are very sparse.
    const bool by_bits = words <= 4 * (visible.size() + visible_.size());
    // The lists trade places each frame, so they grow together.
    for (IndexList* list : {&visible_, &next_, &entered_, &left_})
        list->reserve(std::max(visible.size(), visible_.size()));
    for (auto* bits : {&visible_bits_, &next_bits_}) bits->reserve(by_bits ? words : 0);

    next_.overwrite(visible.size(),
                    [&](std::uint32_t* first) { return std::ranges::copy(visible, first).out - first; });
    if (by_bits) {
        if (visible_bits_.size() != words || visible_.empty()) {
            visible_bits_.resize(words);
            mark(visible_, visible_bits_);
        }
        next_bits_.resize(words);
        mark(next_, next_bits_);
        difference(next_bits_, visible_bits_, entered_);
        difference(visible_bits_, next_bits_, left_);
    } else {
        if (!visible_bits_.empty()) sort_unique(visible_, entered_);
        next_bits_.clear();
        sort_unique(next_, entered_);
        difference(next_, visible_, entered_);
        difference(visible_, next_, left_);
    }
    std::swap(visible_, next_);
    visible_bits_.swap(next_bits_);
    visible_words_ = own_words;
}

} // namespace frusta
