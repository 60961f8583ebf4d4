// A box in double, for sums that are rounded to float only once.
#pragma once

#include "frusta/shapes.hpp"
#include "geometry/vector.hpp"

namespace frusta::detail {

inline constexpr Box unknown_box = {{not_a_number, not_a_number, not_a_number},
                                    {not_a_number, not_a_number, not_a_number}};

inline bool has_nan(const Box& box) { return has_nan(widen(box.min)) || has_nan(widen(box.max)); }

inline bool is_empty_box(const Box& box) {
    return box.min.x == infinity && box.min.y == infinity && box.min.z == infinity && box.max.x == -infinity &&
           box.max.y == -infinity && box.max.z == -infinity;
}

struct Extent {
    DVec3 low, high;

    Extent(DVec3 a, DVec3 b) : low(lesser(a, b)), high(greater(a, b)) {}
    explicit Extent(const Box& box) : Extent(widen(box.min), widen(box.max)) {}

    // The farthest that it reaches from the origin along each axis.
    DVec3 size() const { return greater(absolute(low), absolute(high)); }

    Box rounded() const { return {round_down(low), round_up(high)}; }
};

inline Extent operator+(const Extent& a, const Extent& b) { return {a.low + b.low, a.high + b.high}; }
inline Extent operator*(double k, const Extent& a) { return {k * a.low, k * a.high}; }
inline Extent around(DVec3 half_extents) { return {-half_extents, half_extents}; }
inline Extent joined(const Extent& a, const Extent& b) { return {lesser(a.low, b.low), greater(a.high, b.high)}; }

} // namespace frusta::detail
