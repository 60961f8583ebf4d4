#include "frusta/tracker.hpp"

#include "kernels/scatter.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace frusta {
namespace {

// A scene's ids come in no order, and a comparison sort of them would cost far more than the cull.
std::uint32_t* radix_sort(std::uint32_t* values, std::uint32_t* spare, std::size_t count) {
    constexpr std::uint32_t digit_bits = 11;
    constexpr std::uint32_t digit_mask = (1U << digit_bits) - 1;
    const std::uint64_t greatest = *std::max_element(values, values + count);
    for (std::uint32_t shift = 0; greatest >> shift != 0; shift += digit_bits) {
        std::array<std::uint32_t, digit_mask + 1> next = {};
        const auto counter = [&](std::size_t i) { return &next[values[i] >> shift & digit_mask]; };
        detail::scatter(count, counter, [](std::uint32_t* total, std::size_t /*i*/) { ++*total; });
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
        for (std::size_t first = 0; first < count; first += 256) {
            std::array<std::uint32_t, 256> places;
            const std::size_t size = std::min(places.size(), count - first);
            detail::scatter(
                size, [&](std::size_t i) { return counter(first + i); },
                [&](std::uint32_t* place, std::size_t i) { places[i] = (*place)++; });
            detail::scatter(
                size, [&](std::size_t i) { return spare + places[i]; },
                [&](std::uint32_t* to, std::size_t i) { *to = values[first + i]; });
        }
        std::swap(values, spare);
    }
    return values;
}

void difference(const IndexList& of, const IndexList& without, IndexList& result) {
    result.overwrite(of.size(), [&](std::uint32_t* first) {
        return static_cast<std::size_t>(std::ranges::set_difference(of, without, first).out - first);
    });
}

} // namespace

void VisibilityTracker::update(std::span<const std::uint32_t> visible) {
    // The lists trade places each frame, so they grow together.
    for (IndexList* list : {&visible_, &next_, &entered_, &left_})
        list->reserve(std::max(visible.size(), visible_.size()));
    next_.overwrite(visible.size(), [&](std::uint32_t* first) {
        std::uint32_t* sorted = first;
        std::ranges::copy(visible, first);
        if (visible.size() < 256) {
            std::sort(first, first + visible.size());
        } else if (!std::ranges::is_sorted(visible)) {
            entered_.overwrite(visible.size(), [&](std::uint32_t* spare) {
                sorted = radix_sort(first, spare, visible.size());
                return std::size_t{0};
            });
        }
        if (sorted != first) std::copy_n(sorted, visible.size(), first);
        return static_cast<std::size_t>(std::unique(first, first + visible.size()) - first);
    });
    difference(next_, visible_, entered_);
    difference(visible_, next_, left_);
    std::swap(visible_, next_);
}

} // namespace frusta
