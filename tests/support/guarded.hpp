#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#if defined(__unix__) && !defined(__EMSCRIPTEN__)
#include <sys/mman.h>
#define FRUSTA_HAVE_GUARD_PAGES
#endif

namespace frusta::test {

// Memory that ends at a page which cannot be touched, where the platform has such pages.
class Guarded {
public:
    static constexpr std::size_t size = 65536;

#ifdef FRUSTA_HAVE_GUARD_PAGES
    Guarded()
        : memory_(static_cast<std::byte*>(
              mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
        mprotect(memory_ + size, size, PROT_NONE);
    }
    ~Guarded() { munmap(memory_, 2 * size); }
#else
    Guarded() : memory_(new std::byte[size]) {}
    ~Guarded() { delete[] memory_; }
#endif
    Guarded(const Guarded&) = delete;
    Guarded& operator=(const Guarded&) = delete;

    template <class T>
    std::span<T> last(std::size_t count, std::size_t gap = 0) const {
        return {reinterpret_cast<T*>(memory_ + size - gap) - count, count};
    }

    template <class T>
    std::span<T> copy_of(const std::vector<T>& values, std::size_t count, std::size_t gap) const {
        std::copy_n(values.begin(), count, last<T>(count, gap).begin());
        return last<T>(count, gap);
    }

private:
    std::byte* memory_;
};

} // namespace frusta::test
