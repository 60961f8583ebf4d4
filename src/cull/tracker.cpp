#include "frusta/tracker.hpp"

#include "kernels/kernels.hpp"
#include "kernels/radix_sort.hpp"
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

// Puts a list in ascending order, with each value once. A comparison sort of a scene's ids would cost far more than the
// cull.
void sort_unique(IndexList& list, IndexList& spare) {
    const std::size_t count = list.size();
    list.overwrite(count, [&](std::uint32_t* first) {
        if (count < 256) {
            std::sort(first, first + count);
        } else if (!std::is_sorted(first, first + count)) {
            spare.overwrite(count, [&](std::uint32_t* other) {
                const int bits = 32 - std::countl_zero(*std::max_element(first, first + count));
                if (radix_sort(first, other, count, low_bits(bits)) == other) std::copy_n(other, count, first);
                ;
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

// A bit for each possible value, kept in an IndexList's memory.
using Marks = std::span<std::uint32_t>;

void mark(std::span<const std::uint32_t> values, Marks marks) {
    std::ranges::fill(marks, 0);
    scatter(
        values.size(), [&](std::size_t i) { return &marks[values[i] / 32]; },
        [&](std::uint32_t* entry, std::size_t i) { *entry |= 1U << values[i] % 32; });
}

// `result` has room.
void difference(Marks of, Marks without, IndexList& result) {
    result.overwrite(0, [&](std::uint32_t* list) {
        std::size_t count = 0;
        Bits<stretch_size> only;
        for (std::size_t first = 0; first < of.size(); first += 2 * only.size()) {
            const std::size_t words = std::min(only.size(), (of.size() - first) / 2);
            for (std::size_t i = 0; i < words; ++i) {
                const auto half = [&](std::size_t at) -> Word { return of[at] & ~without[at]; };
                only[i] = half(first + 2 * i) | half(first + 2 * i + 1) << 32;
            }
            count += kernels().list_indices({only.data(), words}, static_cast<std::uint32_t>(32 * first), list + count);
        }
        return count;
    });
}

std::uint32_t all_bits_of(std::span<const std::uint32_t> values) {
    return std::reduce(values.begin(), values.end(), 0U, std::bit_or());
}

void assign(IndexList& list, std::span<const std::uint32_t> values) {
    list.overwrite(values.size(), [&](std::uint32_t* first) {
        std::ranges::copy(values, first);
        return values.size();
    });
}

} // namespace

void VisibilityTracker::update(std::span<const std::uint32_t> visible) {
    // Marking needs no sorting, and is quicker unless the values are very sparse.
    const std::size_t entries = 2 * std::bit_ceil((all_bits_of(visible) | all_bits_of(visible_)) / run_size + 1);
    const std::size_t most = std::max(visible.size(), visible_.size());
    const bool by_marks = entries <= 4 * most;
    // Everything grows before anything changes, in case the memory resource throws.
    next_.reserve(std::max(most, by_marks ? 2 * entries : 0));
    for (IndexList* list : {&visible_, &entered_, &left_}) list->reserve(most);

    if (by_marks) {
        next_.overwrite(0, [&](std::uint32_t* memory) {
            const Marks before(memory, entries);
            const Marks now(memory + entries, entries);
            mark(visible_, before);
            mark(visible, now);
            assign(visible_, visible);
            difference(now, before, entered_);
            difference(before, now, left_);
            return std::size_t{0};
        });
    } else {
        assign(next_, visible);
        for (IndexList* list : {&visible_, &next_}) sort_unique(*list, entered_);
        difference(next_, visible_, entered_);
        difference(visible_, next_, left_);
        assign(visible_, next_);
    }
}

} // namespace frusta
