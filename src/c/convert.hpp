// The C++ values behind the C ones.
#pragma once

#include "frusta/frusta.h"
#include "frusta/frusta.hpp"

#include <bit>
#include <new>
#include <span>

namespace frusta::c {

static_assert(static_cast<int>(Status::stale_handle) == FRUSTA_STALE_HANDLE);
inline frusta_status to_c(Status status) { return static_cast<frusta_status>(status); }

inline bool is_array(const void* first, std::size_t count) { return first != nullptr || count == 0; }

template <class Cpp, class C>
std::span<Cpp> span_of(C* first, std::size_t count) {
    static_assert(sizeof(Cpp) == sizeof(C) && alignof(Cpp) == alignof(C));
    return {reinterpret_cast<Cpp*>(first), count};
}

// Not a copy, which the kernels' loads would have to wait for.
template <class Cpp, class C>
const Cpp& one_of(const C* value) {
    return span_of<const Cpp>(value, 1)[0];
}

// What a frusta_frustum holds. C programs zero their structs, and a Frustum of zeros would hide things.
struct StoredFrustum {
    bool made;
    Frustum frustum;
};
static_assert(sizeof(StoredFrustum) <= sizeof(frusta_frustum) && alignof(StoredFrustum) <= alignof(frusta_frustum));
static_assert(std::is_trivially_copyable_v<StoredFrustum>);

inline const Frustum& frustum_in(const frusta_frustum* storage) {
    static constexpr Frustum keeps_everything;
    const auto* stored = reinterpret_cast<const StoredFrustum*>(storage);
    return stored != nullptr && stored->made ? stored->frustum : keeps_everything;
}

class Threads {
public:
    explicit Threads(const frusta_parallel* parallel) : parallel_(parallel) {}

    ParallelFor parallel_for() const {
        return parallel_ != nullptr && parallel_->run != nullptr ? ParallelFor(*this) : ParallelFor();
    }
    void operator()(std::uint32_t count, Task task) const {
        parallel_->run(parallel_->context, count, task.run, task.context);
    }

private:
    const frusta_parallel* parallel_;
};

} // namespace frusta::c
