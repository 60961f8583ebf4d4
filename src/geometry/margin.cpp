#include "geometry/margin.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace frusta::detail {
namespace {

// A kernel rounds a term six times at most: the coefficient, a corner made from a centre, the product and three
// sums. The seventh covers all that is done in double.
constexpr double kernel_error = 7 * float_error;
// Half, so that no sum overflows, and a little less, so that a sphere's radius gains its own margin.
constexpr double normal_length = 0.5 * (1 - 10 * float_error);
constexpr double underflow_error = 1e-30;
constexpr double farthest_plane = 1e37;

// A linear function that is at least the error at every point of the volume.
inline Linear margin(const Linear& error, const Reach& reach) {
    Linear sum = error.normal.x * reach[0] + error.normal.y * reach[1] + error.normal.z * reach[2];
    sum.offset += error.offset;
    return sum;
}

// The margin tilts a plane, and the kernel rounds that tilt too. A margin made with this reach includes that.
Reach with_tilt(const Reach& reach) {
    const auto grown = [&](const Linear& axis) {
        return axis + margin({2 * kernel_error * absolute(axis.normal), 0}, reach);
    };
    return {grown(reach[0]), grown(reach[1]), grown(reach[2])};
}

constexpr double least_normal = 4.0 * std::numeric_limits<float>::min(); // once the normal is shortened

// No slope is much above 1, so one product rules out denormal ones.
inline bool is_ordinary(const Linear& plane) {
    return std::abs(plane.normal.x * plane.normal.y * plane.normal.z) > 8 * least_normal &&
           std::abs(plane.offset) < farthest_plane;
}

inline Linear made_safe_to_round(Linear plane, double side) {
    // A denormal slope has few digits or none, so allow for all that it could add to the plane's value.
    const auto denormal = [](double slope) { return std::abs(slope) < least_normal ? std::abs(slope) : 0; };
    plane.offset +=
        side * (denormal(plane.normal.x) + denormal(plane.normal.y) + denormal(plane.normal.z)) * largest_float;
    // A plane past the end of the world is left there if that is safe, and else culls nothing or everything.
    if (side * plane.offset > farthest_plane) return {{}, side * largest_float};
    if (side * plane.offset < -farthest_plane) plane.offset = -side * farthest_plane;
    return plane;
}

// Takes a plane that faces inwards, with a normal of the kernels' length.
inline void set_plane(PlaneSet& set, std::size_t index, const Linear& inward) {
    const Plane plane = round_nearest(-inward);
    const auto least = [](float slope, int axis) {
        return static_cast<std::uint8_t>(std::signbit(slope) ? axis + 3 : axis);
    };
    set.x[index] = plane.normal.x;
    set.y[index] = plane.normal.y;
    set.z[index] = plane.normal.z;
    set.offset[index] = plane.offset;
    set.least_corner[index] = {least(plane.normal.x, 0), least(plane.normal.y, 1), least(plane.normal.z, 2)};
}

void set_count(PlaneSet& set, std::size_t count) {
    for (std::size_t i = count; i < set.count; ++i) {
        set.x[i] = set.y[i] = set.z[i] = 0;
        set.offset[i] = -largest_float;
    }
    set.count = static_cast<std::uint32_t>(count);
}

// Two planes at the ends of the world, facing away from each other. Only a bound that is infinite or NaN reaches both.
void set_to_nothing(PlaneSet& set) {
    set_plane(set, 0, normal_length * Linear{{1, 0, 0}, -farthest_plane});
    set_plane(set, 1, normal_length * Linear{{-1, 0, 0}, -farthest_plane});
    set_count(set, 2);
    set.slack = 0;
}

// Rounds unit planes, moved out by the kernels' margin if `side` is 1 and in if it is -1.
void round_planes(const PlaneList& planes, double side, double relative_error, const Reach& reach, float slack,
                  PlaneSet& set) {
    const std::size_t count = planes.size();
    for (std::size_t i = 0; i < count; ++i) {
        const Linear moved =
            margin(kernel_error * absolute(planes[i]) + Linear{splat(relative_error), underflow_error}, reach);
        Linear inward = planes[i] + side * moved;
        if (!is_ordinary(inward)) [[unlikely]]
            inward = made_safe_to_round(inward, side);
        // The margin lengthens the normal by no more than its own length.
        set_plane(set, i, normal_length / (1 + manhattan(moved.normal)) * inward);
    }
    set_count(set, count);
    set.slack = slack;
}

// From the origin. Any three planes include one that is at least this far.
double third_least_distance(std::span<const Uncertain> planes) {
    std::array<double, 3> least = {endless, endless, endless};
    for (const Uncertain& plane : planes) {
        const double distance = std::abs(plane.value.offset);
        least = {std::min(least[0], distance), std::min(least[1], std::max(least[0], distance)),
                 std::min(least[2], std::max(least[1], distance))};
    }
    return least[2];
}

std::optional<Reach> reach_of(const PlaneList& planes, double relative_error) {
    std::array<Uncertain, max_planes> uncertain;
    for (std::size_t i = 0; i < planes.size(); ++i) uncertain[i] = {planes[i], {splat(relative_error), 0}};
    return reach_inside({uncertain.data(), planes.size()});
}

} // namespace

std::optional<Reach> reach_within(const std::array<Uncertain, 3>& rows, const std::array<Linear, 3>& limits) {
    const auto columns = inverse_columns(rows[0].value.normal, rows[1].value.normal, rows[2].value.normal);
    const DVec3 apex = absolute(meeting_point(rows[0].value, rows[1].value, rows[2].value));
    Reach reach = {Linear{{}, apex.x}, Linear{{}, apex.y}, Linear{{}, apex.z}};
    std::array<DVec3, 3> feedback = {}; // the errors grow with |p|, which is the very thing being bounded
    for (std::size_t i = 0; i < 3; ++i) {
        const DVec3 weight = absolute(columns[i]);
        const Linear limit = {limits[i].normal, limits[i].offset + rows[i].error.offset};
        const DVec3 error = rows[i].error.normal;
        reach = {reach[0] + weight.x * limit, reach[1] + weight.y * limit, reach[2] + weight.z * limit};
        feedback = {feedback[0] + weight.x * error, feedback[1] + weight.y * error, feedback[2] + weight.z * error};
    }
    const double gain = manhattan(feedback[0]) + manhattan(feedback[1]) + manhattan(feedback[2]);
    if (!(gain < 0.03)) return std::nullopt;
    if (gain == 0) return reach;
    // Keep the axes apart where their errors do not mix, so that a view along an axis can still cull a bound that is
    // infinite along another.
    const std::array from_others = {std::max(feedback[0].y, feedback[0].z), std::max(feedback[1].x, feedback[1].z),
                                    std::max(feedback[2].x, feedback[2].y)};
    const double growth = 1 / (1 - gain);
    const Linear total = growth * (reach[0] + reach[1] + reach[2]);
    for (std::size_t i = 0; i < 3; ++i) reach[i] = growth * (reach[i] + from_others[i] * total);
    return reach;
}

std::optional<Reach> reach_inside(std::span<const Uncertain> planes) {
    if (planes.size() < 3) return std::nullopt;
    // Any three planes would do. Those near the origin and at wide angles to each other give the tightest bound.
    std::array<double, max_planes> weights;
    std::array<DVec3, max_planes> unexplained;
    const double usual_distance = third_least_distance(planes);
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const double weight = 1 / (1 + usual_distance + std::abs(planes[i].value.offset));
        weights[i] = weight * weight;
        unexplained[i] = planes[i].value.normal;
    }

    std::array<Uncertain, 3> rows;
    std::array<Linear, 3> limits;
    double squared_volume = 1;
    for (std::size_t chosen = 0; chosen < 3; ++chosen) {
        std::size_t best = 0;
        double best_score = 0;
        for (std::size_t i = 0; i < planes.size(); ++i) {
            const double score = weights[i] * dot(unexplained[i], unexplained[i]);
            best = score > best_score ? i : best;
            best_score = std::max(score, best_score);
        }
        rows[chosen] = {planes[best].value, 2 * planes[best].error};
        limits[chosen] = planes[best].value;
        const DVec3 axis = unexplained[best];
        squared_volume *= dot(axis, axis);
        if (!(squared_volume > 1e-6)) return std::nullopt;
        if (chosen == 2) break;
        const DVec3 scaled_axis = 1 / dot(axis, axis) * axis;
        for (std::size_t i = 0; i < planes.size(); ++i)
            unexplained[i] = unexplained[i] - dot(unexplained[i], axis) * scaled_axis;
    }
    return reach_within(rows, limits);
}

void add_plane(Volume& volume, const Uncertain& plane, const std::optional<Reach>& reach) {
    const auto square = [](DVec3 v) { return dot(v, v); };
    const Linear error = reach ? margin(plane.error, *reach) : Linear{{}, plane.error.offset};
    const Linear inner = plane.value - error;
    const double unfolded = reach ? 0 : largest(plane.error.normal) / length(plane.value.normal);
    const bool pinned_down = !(unfolded >= 1e-4);
    if (square(error.normal) < square(plane.value.normal) && pinned_down) {
        volume.outer.append(unit(plane.value + error));
        volume.relative_error = std::max(volume.relative_error, unfolded);
    }
    if (is_finite(unit(inner)) && pinned_down) {
        volume.inner.append(unit(inner));
    } else if (!pinned_down || inner.offset < 0) {
        volume.inner.mark_incomplete();
    }
}

void move_by_error(PlaneList& planes, double relative_error) {
    if (relative_error == 0) return;
    if (const auto reach = reach_of(planes, std::abs(relative_error))) {
        const Linear error = margin({splat(relative_error), 0}, *reach);
        for (Linear& plane : planes) plane = unit(plane + error);
    } else {
        planes.clear();
        planes.mark_incomplete();
    }
}

void round_planes(Volume& volume, const std::optional<Reach>& known_reach) {
    // What cannot be folded into the planes is left for each bound to grow by.
    const Reach reach = known_reach ? with_tilt(*known_reach) : Reach{};
    const auto slack = static_cast<float>(known_reach ? 0 : volume.relative_error + 2 * kernel_error);
    if (volume.empty) {
        set_to_nothing(volume.outer_floats);
    } else {
        round_planes(volume.outer, 1, volume.relative_error, reach, slack, volume.outer_floats);
    }
    if (volume.empty || !volume.inner.complete()) {
        set_to_nothing(volume.inner_floats);
    } else {
        round_planes(volume.inner, -1, volume.relative_error, reach, slack, volume.inner_floats);
    }
}

void round_planes(Volume& volume) { round_planes(volume, reach_of(volume.outer, volume.relative_error)); }

} // namespace frusta::detail
