#pragma once

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <type_traits>

namespace frusta::detail {

// Numbers that start on a cache line. They are not cleared, so those that are never used cost no pages.
template <class T>
class AlignedArray {
public:
    explicit AlignedArray(std::pmr::memory_resource* memory) : memory_(memory) {}
    AlignedArray(const AlignedArray&) = delete;
    AlignedArray& operator=(const AlignedArray&) = delete;
    ~AlignedArray() { release(); }

    // Makes room. Growing forgets the values.
    T* with_room_for(std::size_t count) {
        static_assert(std::is_trivial_v<T>);
        if (count <= capacity_) return data_;
        void* larger = memory_->allocate(count * sizeof(T), 64);
        release();
        capacity_ = count;
        return data_ = static_cast<T*>(larger);
    }

    T* filled(std::size_t count, T value) {
        std::fill_n(with_room_for(count), count, value);
        return data_;
    }

private:
    void release() {
        if (data_ != nullptr) memory_->deallocate(data_, capacity_ * sizeof(T), 64);
    }

    std::pmr::memory_resource* memory_;
    T* data_ = nullptr;
    std::size_t capacity_ = 0;
};

} // namespace frusta::detail
