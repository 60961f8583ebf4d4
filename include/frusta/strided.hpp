// Views of values that lie inside the caller's own structs or vertex buffers.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <iterator>
#include <type_traits>

namespace frusta {

/// The element type of a contiguous range.
template <class Range>
using ElementOf = std::remove_cvref_t<decltype(*std::ranges::data(std::declval<Range&>()))>;

template <class Range, class T>
concept ArrayOf = std::same_as<ElementOf<Range>, T>;

/// `count` values laid out as T, `stride` bytes apart. They need no alignment. A stride of 0 repeats one value.
template <class T>
struct Strided {
    const std::byte* data = nullptr;
    std::size_t count = 0;
    std::size_t stride = sizeof(T);

    Strided() = default;
    Strided(const void* first, std::size_t value_count, std::size_t byte_stride = sizeof(T))
        : data(static_cast<const std::byte*>(first)), count(value_count), stride(byte_stride) {}
    template <ArrayOf<T> Range>
    Strided(const Range& values) : Strided(std::ranges::data(values), std::ranges::size(values)) {}

    T operator[](std::size_t index) const {
        T value;
        std::memcpy(&value, data + index * stride, sizeof(T));
        return value;
    }
};

/// One member of each struct in an array: `strided(objects, &Object::bound)`.
template <class Range, class T, class Struct>
Strided<T> strided(const Range& structs, T Struct::*member) {
    if (std::ranges::size(structs) == 0) return {};
    return {&(std::ranges::data(structs)->*member), std::ranges::size(structs), sizeof(ElementOf<Range>)};
}

} // namespace frusta
