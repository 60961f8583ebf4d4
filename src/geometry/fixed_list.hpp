#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>

namespace frusta::detail {

// A list that never allocates. An item that does not fit is left out, and the list is then no longer complete.
template <class T, std::size_t Capacity>
class FixedList {
public:
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    bool full() const { return size_ == Capacity; }

    std::size_t room() const { return Capacity - size_; }

    bool complete() const { return complete_; }
    void mark_incomplete() { complete_ = false; }

    T* begin() { return items_.data(); }
    T* end() { return items_.data() + size_; }
    const T* begin() const { return items_.data(); }
    const T* end() const { return items_.data() + size_; }

    const T& operator[](std::size_t index) const {
        assert(index < size_);
        return items_[index];
    }

    const T& back() const { return (*this)[size_ - 1]; }

    void append(const T& item) {
        if (full()) return mark_incomplete();
        items_[size_++] = item;
    }

    void append_all(std::span<const T> items) {
        if (items.size() > room()) return mark_incomplete();
        std::ranges::copy(items, end());
        size_ += static_cast<std::uint32_t>(items.size());
    }

    // These leave a complete list.
    void clear() { shorten_to(0); }
    void shorten_to(std::uint32_t size) {
        assert(size <= size_);
        size_ = size;
        complete_ = true;
    }

    // Keeps the items for which wanted(index) is true.
    template <class Wanted>
    void keep_if(Wanted wanted) {
        std::uint32_t kept = 0;
        for (std::size_t i = 0; i < size_; ++i)
            if (wanted(i)) items_[kept++] = items_[i];
        size_ = kept;
    }

private:
    std::uint32_t size_ = 0;
    bool complete_ = true;
    std::array<T, Capacity> items_;
};

} // namespace frusta::detail
