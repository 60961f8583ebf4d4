// A draw list's memory.
#include "cull/draw_columns.hpp"
#include "kernels/layout.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace frusta {

using namespace detail;

namespace {

constexpr std::size_t line = 64;

template <class T>
std::span<const T> column_of(const DrawColumns* list, T* DrawColumns::Results::*column) {
    return list != nullptr ? std::span(list->results.*column, list->size) : std::span<T>();
}

} // namespace

DrawList::DrawList(DrawList&& other) noexcept
    : memory_(other.memory_), columns_(std::exchange(other.columns_, nullptr)) {}

DrawList& DrawList::operator=(DrawList&& other) noexcept {
    DrawList taken(std::move(other));
    std::swap(memory_, taken.memory_);
    std::swap(columns_, taken.columns_);
    return *this;
}

DrawList::~DrawList() {
    if (columns_ != nullptr) memory_->deallocate(columns_, columns_->bytes, line);
}

std::span<const std::uint32_t> DrawList::ids() const { return column_of(columns_, &DrawColumns::Results::ids); }
std::span<const float> DrawList::distances() const { return column_of(columns_, &DrawColumns::Results::distances); }
std::span<const std::uint8_t> DrawList::levels() const { return column_of(columns_, &DrawColumns::Results::levels); }
std::span<const std::uint8_t> DrawList::faces() const { return column_of(columns_, &DrawColumns::Results::faces); }

std::span<const DrawRange> DrawList::ranges() const {
    return columns_ != nullptr ? std::span(columns_->ranges, columns_->range_count) : std::span<DrawRange>();
}

void DrawList::clear() {
    if (columns_ != nullptr) columns_->size = columns_->range_count = 0;
}

void DrawList::reserve(std::size_t results) {
    if (results <= (columns_ != nullptr ? columns_->capacity : 0)) return;
    constexpr std::size_t header = (sizeof(DrawColumns) + line - 1) / line * line;
    constexpr std::size_t bytes_for_each = std::size_t{2} * (4 + 4 + 1 + 1) + 2 * sizeof(SortItem) + sizeof(DrawRange);
    // No resource can give the most that this comes to.
    const std::size_t length =
        (std::min(results, SIZE_MAX / 2 / bytes_for_each) + list_padding + line - 1) / line * line;
    const std::size_t bytes = header + length * bytes_for_each;
    auto* next = static_cast<std::byte*>(memory_->allocate(bytes, line));
    const auto take = [&next]<class T>(T*& column, std::size_t count) {
        column = reinterpret_cast<T*>(std::exchange(next, next + count * sizeof(T)));
    };
    DrawList larger(memory_);
    DrawColumns& to = *(larger.columns_ = new (std::exchange(next, next + header)) DrawColumns);
    to.bytes = bytes;
    to.capacity = length - list_padding;
    for (DrawColumns::Results* set : {&to.results, &to.spare}) {
        take(set->ids, length);
        take(set->distances, length);
        take(set->levels, length);
        take(set->faces, length);
    }
    take(to.items, 2 * length);
    take(to.ranges, length);
    std::ranges::copy(ids(), to.results.ids);
    std::ranges::copy(distances(), to.results.distances);
    std::ranges::copy(levels(), to.results.levels);
    std::ranges::copy(faces(), to.results.faces);
    std::ranges::copy(ranges(), to.ranges);
    to.size = size();
    to.range_count = ranges().size();
    std::swap(columns_, larger.columns_);
}

} // namespace frusta
