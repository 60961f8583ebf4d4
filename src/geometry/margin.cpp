#include "geometry/margin.hpp"

#include "geometry/parts.hpp"
#include "geometry/vector.hpp"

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

inline Linear kernel_margin(const Linear& plane, double doubt, const std::optional<Reach>& reach) {
    Linear error = kernel_error * absolute(plane) + Linear{splat(doubt), underflow_error};
    if (!reach) return {{0, 0, 0}, error.offset};
    // The margin tilts the plane, and the kernel rounds that tilt too.
    error.normal = error.normal + 2 * kernel_error * absolute(margin(error, *reach).normal);
    return margin(error, *reach);
}

// How much a plane's value can change if its denormal slopes, which have few digits or none, are lost.
inline double denormal_error(DVec3 normal) {
    constexpr double least_normal = 4.0 * std::numeric_limits<float>::min(); // once the normal is shortened
    // No slope is much above 1, so one product rules them out.
    if (std::abs(normal.x * normal.y * normal.z) > 8 * least_normal) return 0;
    const auto denormal = [](double slope) { return std::abs(slope) < least_normal ? std::abs(slope) : 0; };
    return (denormal(normal.x) + denormal(normal.y) + denormal(normal.z)) * largest_float;
}

// Rounds unit planes, moved out by the kernels' margin if `side` is 1 and in if it is -1.
void round_planes(const PlaneList& planes, double side, double doubt, const std::optional<Reach>& reach,
                  PlaneSet& set) {
    for (std::size_t i = 0; i < planes.count; ++i) {
        const Linear moved = kernel_margin(planes.planes[i], doubt, reach);
        Linear inward = planes.planes[i] + side * moved;
        inward.offset += side * denormal_error(inward.normal);
        // A plane past the end of the world is left there if that is safe, and else culls nothing or everything.
        if (side * inward.offset > farthest_plane) inward = {{}, side * largest_float};
        if (side * inward.offset < -farthest_plane) inward.offset = -side * farthest_plane;
        // The margin lengthens the normal by no more than its own length.
        const Plane plane = round_nearest(-normal_length / (1 + manhattan(moved.normal)) * inward);
        const auto least = [](float slope, int axis) {
            return static_cast<std::uint8_t>(std::signbit(slope) ? axis + 3 : axis);
        };
        set.x[i] = plane.normal.x;
        set.y[i] = plane.normal.y;
        set.z[i] = plane.normal.z;
        set.offset[i] = plane.offset;
        set.least_corner[i] = {least(plane.normal.x, 0), least(plane.normal.y, 1), least(plane.normal.z, 2)};
    }
    for (std::size_t i = planes.count; i < set.count; ++i) {
        set.x[i] = set.y[i] = set.z[i] = 0;
        set.offset[i] = -largest_float;
    }
    set.count = static_cast<std::uint32_t>(planes.count);
    set.slack = static_cast<float>(reach ? 0 : doubt + 2 * kernel_error);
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
    // An axis that no other feeds stays free of them, so that a view along the axes culls bounds that are infinite
    // along one.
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
    std::array<double, max_planes> distances;
    std::array<double, max_planes> weights;
    std::array<DVec3, max_planes> unexplained;
    for (std::size_t i = 0; i < planes.size(); ++i) distances[i] = std::abs(planes[i].value.offset);
    const auto middle = distances.begin() + static_cast<std::ptrdiff_t>(planes.size() / 2);
    std::nth_element(distances.begin(), middle, distances.begin() + static_cast<std::ptrdiff_t>(planes.size()));
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const double weight = 1 / (1 + *middle + std::abs(planes[i].value.offset));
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
        const DVec3 scaled_axis = 1 / dot(axis, axis) * axis;
        for (std::size_t i = 0; i < planes.size(); ++i)
            unexplained[i] = unexplained[i] - dot(unexplained[i], axis) * scaled_axis;
    }
    return reach_within(rows, limits);
}

void add_plane(Volume& volume, const Uncertain& plane, const std::optional<Reach>& reach) {
    const auto square = [](DVec3 v) { return dot(v, v); };
    const Linear doubt = reach ? margin(plane.error, *reach) : Linear{{}, plane.error.offset};
    const Linear outer = unit(plane.value + doubt);
    const Linear inner = unit(plane.value - doubt);
    const double unfolded = reach ? 0 : largest(plane.error.normal) / length(plane.value.normal);
    if (square(doubt.normal) < square(plane.value.normal) && unfolded < 1e-4) {
        append(volume.outer, outer);
        volume.relative_error = std::max(volume.relative_error, unfolded);
    }
    if (is_finite(inner)) append(volume.inner, inner);
}

void round_planes(Volume& volume, const std::optional<Reach>& reach) {
    round_planes(volume.outer, 1, volume.relative_error, reach, volume.outer_floats);
    round_planes(volume.inner, -1, volume.relative_error, reach, volume.inner_floats);
}

void round_planes(Volume& volume) {
    std::array<Uncertain, max_planes> planes;
    for (std::size_t i = 0; i < volume.outer.count; ++i)
        planes[i] = {volume.outer.planes[i], {splat(volume.relative_error), 0}};
    round_planes(volume, reach_inside({planes.data(), volume.outer.count}));
}

} // namespace frusta::detail
