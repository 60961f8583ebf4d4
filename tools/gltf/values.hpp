#pragma once

#include "tools/gltf/document.hpp"

#include <glm/ext/vector_float1.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace frusta::tools::gltf {

/// What a renderer makes of a normalised integer.
inline double normalize(double value, Component component) {
    switch (component) {
    case Component::int8: return std::max(value / 127, -1.0);
    case Component::uint8: return value / 255;
    case Component::int16: return std::max(value / 32767, -1.0);
    case Component::uint16: return value / 65535;
    default: return value;
    }
}

/// An accessor's elements, read where they lie.
struct Values {
    const unsigned char* data = nullptr;
    std::size_t count = 0, stride = 0;
    Component component = Component::float32;
    bool normalized = false;

    /// For unsigned scalars.
    std::uint32_t index(std::size_t element) const { return stored<std::uint32_t, 1>(element, 0).x; }

    template <int Length, class T = double>
    glm::vec<Length, T> vector(std::size_t element, int first_part = 0) const {
        glm::vec<Length, T> result = stored<T, Length>(element, first_part);
        for (int i = 0; normalized && i < Length; ++i) result[i] = static_cast<T>(normalize(result[i], component));
        return result;
    }

private:
    template <class T, int Length>
    glm::vec<Length, T> stored(std::size_t element, int first_part) const {
        const auto load = [&](auto part) {
            glm::vec<Length, decltype(part)> parts;
            std::memcpy(&parts, data + element * stride + first_part * sizeof part, sizeof parts);
            return glm::vec<Length, T>(parts);
        };
        if (component == Component::float32) return load(float{});
        switch (component) {
        case Component::int8: return load(std::int8_t{});
        case Component::uint8: return load(std::uint8_t{});
        case Component::int16: return load(std::int16_t{});
        case Component::uint16: return load(std::uint16_t{});
        case Component::int32: return load(std::int32_t{});
        default: return load(std::uint32_t{});
        }
    }
};

} // namespace frusta::tools::gltf
