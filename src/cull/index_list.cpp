#include "frusta/index_list.hpp"

#include "kernels/kernels.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace frusta {
namespace {

// Lists start on a cache line, and have one to spare as padding.
struct alignas(64) Line {
    std::array<std::uint32_t, detail::list_padding> entries;
};
using Allocator = std::pmr::polymorphic_allocator<Line>;

std::size_t lines_for(std::size_t capacity) { return capacity / detail::list_padding + 2; }

} // namespace

IndexList::IndexList(const IndexList& other) { *this = other; }

IndexList::IndexList(IndexList&& other) noexcept { *this = std::move(other); }

IndexList& IndexList::operator=(const IndexList& other) {
    if (this == &other) return *this;
    reserve(other.size_);
    std::ranges::copy(other, data_);
    size_ = other.size_;
    return *this;
}

IndexList& IndexList::operator=(IndexList&& other) noexcept {
    if (this == &other) return *this;
    release();
    memory_ = other.memory_;
    data_ = std::exchange(other.data_, nullptr);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, 0);
    return *this;
}

IndexList::~IndexList() { release(); }

void IndexList::grow(std::size_t objects) {
    const std::size_t capacity = std::max(objects, capacity_ + capacity_ / 4);
    auto* data = reinterpret_cast<std::uint32_t*>(Allocator(memory_).allocate(lines_for(capacity)));
    std::copy_n(data_, size_, data);
    release();
    data_ = data;
    capacity_ = capacity;
}

void IndexList::release() {
    if (data_ != nullptr) Allocator(memory_).deallocate(reinterpret_cast<Line*>(data_), lines_for(capacity_));
}

} // namespace frusta
