// The C++ values behind the C ones.
#pragma once

#include "frusta/frusta.h"
#include "frusta/frusta.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <optional>
#include <span>

namespace frusta::c {

static_assert(static_cast<int>(Status::too_many_triangles) == FRUSTA_TOO_MANY_TRIANGLES);
inline frusta_status to_c(Status status) { return static_cast<frusta_status>(status); }

// In C an enum may hold any number. In C++ reading one that is out of range is undefined.
template <class Enum>
unsigned number_of(const Enum& value) {
    return std::bit_cast<unsigned>(value);
}

inline bool is_array(const void* first, std::size_t count) { return first != nullptr || count == 0; }

template <class Cpp, class C>
std::span<Cpp> span_of(C* first, std::size_t count) {
    static_assert(sizeof(Cpp) == sizeof(C));
    static_assert(alignof(Cpp) == alignof(C));
    return {reinterpret_cast<Cpp*>(first), count};
}

// Not a copy, which the kernels' loads would have to wait for.
template <class Cpp, class C>
const Cpp& one_of(const C* value) {
    return span_of<const Cpp>(value, 1)[0];
}

inline DVec3 point_at(const double* xyz) { return {xyz[0], xyz[1], xyz[2]}; }

inline std::size_t stride_or(std::size_t stride, std::size_t packed) { return stride != 0 ? stride : packed; }

// False for a struct from a later version that uses something new.
template <class Struct>
bool is_understood(const Struct& given) {
    return std::ranges::all_of(given.reserved, [](std::uint64_t word) { return word == 0; });
}

// Stores make(), if `out` and the other arguments are good.
template <class C, class Make>
frusta_status store_value(C* out, bool good_arguments, Make make) {
    if (out == nullptr || !good_arguments) return FRUSTA_BAD_ARGUMENT;
    *out = std::bit_cast<C>(make());
    return FRUSTA_OK;
}

template <class C, class Cpp>
bool store_if_present(C* out, const std::optional<Cpp>& value) {
    return store_value(out, value.has_value(), [&] { return *value; }) == FRUSTA_OK;
}

inline std::optional<Matrices> matrices_of(const void* first, std::size_t count, std::size_t stride,
                                           const frusta_matrix_layout& given_layout) {
    static_assert(static_cast<int>(MatrixLayout::rows_4x4) == FRUSTA_ROWS_4X4);
    if (!is_array(first, count) || number_of(given_layout) > FRUSTA_ROWS_4X4) return std::nullopt;
    const auto layout = static_cast<MatrixLayout>(given_layout);
    return Matrices(first, count, stride_or(stride, floats_in(layout) * sizeof(float)), layout);
}

// What a frusta_frustum holds. C programs zero their structs, and a Frustum of zeros would hide things.
struct StoredFrustum {
    bool made;
    Frustum frustum;
};
static_assert(sizeof(StoredFrustum) <= sizeof(frusta_frustum));
static_assert(alignof(StoredFrustum) <= alignof(frusta_frustum));
static_assert(std::is_trivially_copyable_v<StoredFrustum>);

const Frustum& never_made();

inline const Frustum& frustum_in(const frusta_frustum* storage) {
    const auto* stored = reinterpret_cast<const StoredFrustum*>(storage);
    return stored != nullptr && stored->made ? stored->frustum : never_made();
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
