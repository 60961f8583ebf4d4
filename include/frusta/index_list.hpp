#pragma once

#include "frusta/export.h"

#include <cstddef>
#include <cstdint>
#include <memory_resource>

namespace frusta {

/// The result of a cull. Keep it between frames: it allocates only to grow. An array makes room in it for every
/// object, and a scene for a few times its results.
class FRUSTA_API IndexList {
public:
    using value_type = std::uint32_t;
    using const_iterator = const std::uint32_t*;
    using iterator = const_iterator;

    IndexList() noexcept = default;
    explicit IndexList(std::pmr::memory_resource* memory) noexcept : memory_(memory) {}
    IndexList(const IndexList& other);
    IndexList(IndexList&& other) noexcept;
    /// Copying keeps this list's memory resource; moving takes the other's.
    IndexList& operator=(const IndexList& other);
    IndexList& operator=(IndexList&& other) noexcept;
    ~IndexList();

    std::size_t size() const { return size_; }
    std::size_t capacity() const { return capacity_; }
    bool empty() const { return size_ == 0; }
    const std::uint32_t* data() const { return data_; }
    const std::uint32_t* begin() const { return data_; }
    const std::uint32_t* end() const { return data_ + size_; }
    std::uint32_t operator[](std::size_t position) const { return data_[position]; }

    void clear() { size_ = 0; }

    /// Makes room for this many results.
    void reserve(std::size_t objects) {
        if (objects > capacity_) grow(objects);
    }

    /// Lets `write(uint32_t* first)` replace the contents with at most `limit` values, and return how many.
    template <class Writer>
    void overwrite(std::size_t limit, Writer&& write) {
        reserve(limit);
        size_ = write(data_);
    }

private:
    void grow(std::size_t objects);
    void release();

    std::pmr::memory_resource* memory_ = std::pmr::get_default_resource();
    std::uint32_t* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace frusta
