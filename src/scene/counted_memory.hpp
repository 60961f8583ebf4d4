#pragma once

#include <cstddef>
#include <memory_resource>

namespace frusta::detail {

// Passes everything on to the caller's resource, and counts the bytes that are held.
class CountedMemory final : public std::pmr::memory_resource {
public:
    explicit CountedMemory(std::pmr::memory_resource* source) : source_(source) {}

    std::size_t bytes() const { return bytes_; }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        void* memory = source_->allocate(size, alignment);
        bytes_ += size;
        return memory;
    }
    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override {
        bytes_ -= size;
        source_->deallocate(memory, size, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::pmr::memory_resource* source_;
    std::size_t bytes_ = 0;
};

} // namespace frusta::detail
