#include "frusta/index_list.hpp"

#include "kernels/kernels.hpp"

#include <algorithm>
#include <utility>

namespace frusta {
namespace {

constexpr std::size_t alignment = 64;

std::size_t bytes_for(std::size_t capacity) { return (capacity + detail::list_padding) * sizeof(std::uint32_t); }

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
    auto* data = static_cast<std::uint32_t*>(memory_->allocate(bytes_for(capacity), alignment));
    std::copy_n(data_, size_, data);
    release();
    data_ = data;
    capacity_ = capacity;
}

void IndexList::release() {
    if (data_ != nullptr) memory_->deallocate(data_, bytes_for(capacity_), alignment);
}

} // namespace frusta
