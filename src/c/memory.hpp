// The C objects that own memory.
#pragma once

#include "c/convert.hpp"

#include <algorithm>
#include <exception>
#include <memory_resource>
#include <utility>

namespace frusta::c {

// Without exceptions, a memory resource has no way to report a failure.
[[noreturn]] inline void fail_to_allocate() {
#ifdef __cpp_exceptions
    throw std::bad_alloc();
#else
    std::terminate();
#endif
}

template <class Work>
frusta_status allocating(Work work) noexcept {
#ifdef __cpp_exceptions
    try {
        return to_c(work());
    } catch (const std::exception&) { // bad_alloc, or length_error for a size that no address space holds
        return FRUSTA_OUT_OF_MEMORY;
    }
#else
    return to_c(work());
#endif
}

inline constexpr frusta_allocator heap = {
    [](void* /*context*/, std::size_t size, std::size_t alignment) {
        return operator new (size, std::align_val_t{alignment}, std::nothrow);
    },
    [](void* /*context*/, void* memory, std::size_t /*size*/, std::size_t alignment) {
        operator delete (memory, std::align_val_t{alignment});
    },
    nullptr};

class Memory final : public std::pmr::memory_resource {
public:
    explicit Memory(const frusta_allocator& allocator) : allocator_(allocator) {}

    const frusta_allocator& allocator() const { return allocator_; }

private:
    // As aligned_alloc wants it.
    static std::size_t rounded(std::size_t size, std::size_t alignment) {
        return std::max((size + alignment - 1) / alignment, std::size_t{1}) * alignment;
    }

    void* do_allocate(std::size_t size, std::size_t alignment) override {
        alignment = std::max(alignment, sizeof(void*));
        void* memory = allocator_.allocate(allocator_.context, rounded(size, alignment), alignment);
        if (memory == nullptr) fail_to_allocate();
        return memory;
    }
    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override {
        alignment = std::max(alignment, sizeof(void*));
        allocator_.deallocate(allocator_.context, memory, rounded(size, alignment), alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    frusta_allocator allocator_;
};

// A C++ object beside the resource that it allocates from.
template <class Cpp>
struct Owner {
    Memory memory;
    Cpp value{&memory};
};

// The same for an object that takes its resource together with its contents.
template <class Cpp>
struct LateOwner {
    Memory memory;
    std::optional<Cpp> value = {};
};

template <class C>
frusta_status create(C** out, const frusta_allocator* allocator) {
    if (out == nullptr) return FRUSTA_BAD_ARGUMENT;
    *out = nullptr;
    const frusta_allocator& from = allocator != nullptr ? *allocator : heap;
    if (from.allocate == nullptr || from.deallocate == nullptr) return FRUSTA_BAD_ARGUMENT;
    void* memory = from.allocate(from.context, sizeof(C), alignof(C));
    if (memory == nullptr) return FRUSTA_OUT_OF_MEMORY;
    *out = new (memory) C{{Memory(from)}};
    return FRUSTA_OK;
}

template <class C>
void destroy(C* object) {
    if (object == nullptr) return;
    const frusta_allocator from = object->memory.allocator();
    object->~C();
    from.deallocate(from.context, object, sizeof(C), alignof(C));
}

// fill(the new object) returns a Status.
template <class C, class Fill>
frusta_status create_from(C** out, const frusta_allocator* allocator, bool good_arguments, Fill fill) {
    frusta_status status = create(out, allocator);
    if (status != FRUSTA_OK) return status;
    status = good_arguments ? allocating([&] { return fill(**out); }) : FRUSTA_BAD_ARGUMENT;
    if (status != FRUSTA_OK) destroy(std::exchange(*out, nullptr));
    return status;
}

} // namespace frusta::c
