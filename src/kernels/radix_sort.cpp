#include "kernels/radix_sort.hpp"

#include "kernels/scatter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace frusta::detail {
namespace {

constexpr int widest_digit = 11;

// Those of the bits that are left after a digit is taken from the lowest.
std::uint64_t after_digit(std::uint64_t bits, int width) {
    return bits & ~std::uint64_t{0} << std::countr_zero(bits) << width;
}

// The narrowest that needs no more passes than the widest would.
int digit_width(std::uint64_t bits, int widest) {
    const auto passes = [bits](int width) {
        int count = 0;
        for (std::uint64_t rest = bits; rest != 0; rest = after_digit(rest, width)) ++count;
        return count;
    };
    int width = widest;
    while (width > 1 && passes(width - 1) == passes(widest)) --width;
    return width;
}

template <class T>
void sort_by_digit(const T* from, T* to, std::size_t count, int shift, std::uint32_t mask) {
    std::array<std::uint32_t, 1 << widest_digit> next;
    std::fill_n(next.begin(), mask + 1, 0);
    const auto counter = [&](std::size_t i) { return &next[from[i] >> shift & mask]; };
    scatter(count, counter, [](std::uint32_t* total, std::size_t /*i*/) { ++*total; });
    std::exclusive_scan(next.data(), next.data() + mask + 1, next.data(), 0U);
    for (std::size_t first = 0; first < count; first += 256) {
        std::array<std::uint32_t, 256> places;
        const std::size_t size = std::min(places.size(), count - first);
        scatter(
            size, [&](std::size_t i) { return counter(first + i); },
            [&](std::uint32_t* place, std::size_t i) { places[i] = (*place)++; });
        scatter(
            size, [&](std::size_t i) { return std::pair(to + places[i], from[first + i]); },
            [](std::pair<T*, T> item, std::size_t /*i*/) { *item.first = item.second; });
    }
}

} // namespace

template <class T>
T* radix_sort(T* values, T* spare, std::size_t count, std::uint64_t bits) {
    const int width = digit_width(bits, count < 256 ? 6 : count < 4096 ? 8 : widest_digit);
    for (; bits != 0; bits = after_digit(bits, width)) {
        sort_by_digit(values, spare, count, std::countr_zero(bits), (1U << width) - 1);
        std::swap(values, spare);
    }
    return values;
}

template std::uint32_t* radix_sort(std::uint32_t*, std::uint32_t*, std::size_t, std::uint64_t);
template std::uint64_t* radix_sort(std::uint64_t*, std::uint64_t*, std::size_t, std::uint64_t);

} // namespace frusta::detail
