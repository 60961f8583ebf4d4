#pragma once

#include <frusta/shapes.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <cmath>
#include <limits>

namespace frusta::tools {

inline constexpr double endless = std::numeric_limits<double>::infinity();

inline bool is_finite(const glm::dvec3& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

/// A box in double, for the work that comes before rounding. It starts empty.
struct Extent {
    glm::dvec3 min{endless}, max{-endless};

    static Extent everything() { return {glm::dvec3(-endless), glm::dvec3(endless)}; }
    static Extent unit_cube() { return {glm::dvec3(-1), glm::dvec3(1)}; }

    void add(const glm::dvec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }

    /// Adds a box, unless it is empty or unbounded.
    void add_if_finite(const Extent& other) {
        if (!other.finite()) return;
        add(other.min);
        add(other.max);
    }

    bool empty() const { return min.x > max.x; }
    bool finite() const { return is_finite(min) && is_finite(max); }
    glm::dvec3 center() const { return (min + max) / 2.0; }
    double radius() const { return glm::distance(min, max) / 2; }

    /// Bits 0, 1 and 2 of `index` choose the greater x, y and z.
    glm::dvec3 corner(unsigned index) const {
        return glm::mix(min, max, glm::bvec3((index & 1) != 0, (index & 2) != 0, (index & 4) != 0));
    }
};

inline Vec3 to_floats(const glm::vec3& v) { return {v.x, v.y, v.z}; }

/// Rounds to the nearest floats.
inline Box box_of(const Extent& extent) { return {to_floats(extent.min), to_floats(extent.max)}; }

inline Extent extent_of(const Box& box) {
    return {{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

} // namespace frusta::tools
