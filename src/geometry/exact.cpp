// A blend of planes with weights of 0 or more holds the whole volume, and if the solid misses the volume, some blend
// of two or three of the planes that it crosses has it outside. The weights are found in ways that rounding may
// upset, but each blend is then checked by itself, so a bad one can only fail to cull.
#include "geometry/exact.hpp"

#include "geometry/edges.hpp"
#include "geometry/extremes.hpp"
#include "geometry/vector.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace frusta::detail {
namespace {

DVec3 along_axes(DVec3 normal, const Solid& solid) {
    return {dot(normal, solid.half_axes[0]), dot(normal, solid.half_axes[1]), dot(normal, solid.half_axes[2])};
}

inline double extent(DVec3 normal, const Solid& solid) {
    return solid.radius > 0 ? solid.radius * length(normal) : manhattan(along_axes(normal, solid));
}

// Only the ratio of the weights matters, so weights that are all negative serve as well.
bool have_one_sign(DVec3 weights) { return std::abs(weights.x + weights.y + weights.z) >= manhattan(weights); }

// The weights that make a blend of two planes parallel to an axis, and a blend of three parallel to two.
DVec3 weights_along(const Linear& a, const Linear& b, DVec3 axis) {
    return {dot(b.normal, axis), -dot(a.normal, axis), 0};
}
DVec3 weights_along(const Linear& a, const Linear& b, const Linear& c, DVec3 first, DVec3 second) {
    const auto each = [&](DVec3 v) { return DVec3{dot(a.normal, v), dot(b.normal, v), dot(c.normal, v)}; };
    return cross(each(first), each(second));
}

// Keeps the blend that the solid is farthest outside of.
class Search {
public:
    Search(const Solid& solid, double error) : solid_(solid), error_(error) {}

    void try_one(const Linear& a) { try_blend(a, a, a, {1, 0, 0}); }

    void try_pair(const Linear& a, const Linear& b) {
        if (solid_.radius > 0) {
            // Towards the nearest point of the edge.
            const double cosine = dot(a.normal, b.normal);
            const double on_a = at(a, solid_.center);
            const double on_b = at(b, solid_.center);
            try_blend(a, b, b, {cosine * on_b - on_a, cosine * on_a - on_b, 0});
            return;
        }
        // Parallel to one axis of the box.
        for (const DVec3& axis : solid_.half_axes) try_blend(a, b, b, weights_along(a, b, axis));
    }

    void try_triple(const Linear& a, const Linear& b, const Linear& c) {
        if (solid_.radius > 0) {
            // Towards the corner.
            const auto columns = inverse_columns(a.normal, b.normal, c.normal);
            const DVec3 to_corner = meeting_point(a, b, c) - solid_.center;
            try_blend(a, b, c, {dot(columns[0], to_corner), dot(columns[1], to_corner), dot(columns[2], to_corner)});
            return;
        }
        // Parallel to one face of the box.
        for (std::size_t i = 0; i < 3; ++i)
            try_blend(a, b, c, weights_along(a, b, c, solid_.half_axes[i], solid_.half_axes[(i + 1) % 3]));
    }

    std::optional<Linear> best() const { return best_; }

private:
    void try_blend(const Linear& a, const Linear& b, const Linear& c, DVec3 weights) {
        if (!have_one_sign(weights)) return;
        weights = absolute(weights);
        const Linear blend = weights.x * a + weights.y * b + weights.z * c;
        const double gap = -at(blend, solid_.center) - extent(blend.normal, solid_) - error_ * manhattan(weights);
        if (!(gap > best_gap_ * length(blend.normal))) return;
        best_gap_ = gap / length(blend.normal);
        best_ = unit(blend);
    }

    const Solid& solid_;
    double error_;
    double best_gap_ = 0;
    std::optional<Linear> best_;
};

// The box, clamped to a cube about the origin.
Solid clamped(const Box& box, double limit) {
    const auto within = [limit](Vec3 v) { return lesser(greater(widen(v), splat(-limit)), splat(limit)); };
    const DVec3 half = 0.5 * (within(box.max) - within(box.min));
    return {0.5 * (within(box.min) + within(box.max)), {DVec3{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}, 0};
}

// Half the side of a cube about the origin that holds the volume with room to spare.
double room_for(const Volume& volume) {
    constexpr std::array<Linear, 6> axes = {
        {{{1, 0, 0}, 0}, {{-1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, -1, 0}, 0}, {{0, 0, 1}, 0}, {{0, 0, -1}, 0}}};
    if (volume.relative_error > float_error) return largest_float;
    const auto least = least_values(volume.outer, axes);
    return std::clamp<double>(-2 * *std::min_element(least.begin(), least.begin() + axes.size()), 0, largest_float);
}

} // namespace

Solid solid(const Sphere& sphere) { return {widen(sphere.center), {}, std::abs(static_cast<double>(sphere.radius))}; }

Solid solid(const Box& box) { return clamped(box, largest_float); }

Solid solid(const OrientedBox& box) {
    return {widen(box.center), {widen(box.half_axes[0]), widen(box.half_axes[1]), widen(box.half_axes[2])}, 0};
}

double depth_inside(const Linear& plane, const Solid& solid) {
    return at(plane, solid.center) + extent(plane.normal, solid);
}

std::optional<Linear> parting_plane(const PlaneList& volume, double relative_error, const Solid& solid) {
    std::uint32_t crossing = 0;
    bool center_inside = true;
    for (std::size_t i = 0; i < volume.size(); ++i) {
        const double height = at(volume[i], solid.center);
        crossing |= static_cast<std::uint32_t>(height < extent(volume[i].normal, solid)) << i;
        center_inside &= height >= 0;
    }
    if (center_inside || (crossing & (crossing - 1)) == 0) return std::nullopt;
    std::array<const Linear*, max_planes> crossed;
    std::size_t count = 0;
    for (; crossing != 0; crossing &= crossing - 1) crossed[count++] = &volume[std::countr_zero(crossing)];

    double size = manhattan(solid.center) + 2 * solid.radius;
    for (const DVec3& axis : solid.half_axes) size += manhattan(axis);
    // A box may have been given by its centre, and had its corners rounded to float.
    Search search(solid, (2 * float_error + relative_error) * size);
    for (std::size_t a = 0; a < count; ++a) {
        search.try_one(*crossed[a]);
        for (std::size_t b = 0; b < a; ++b) {
            search.try_pair(*crossed[a], *crossed[b]);
            for (std::size_t c = 0; c < b; ++c) search.try_triple(*crossed[a], *crossed[b], *crossed[c]);
        }
    }
    return search.best();
}

std::optional<Linear> parting_plane(const Volume& volume, const Box& box) {
    // The rounding error grows with the box, and would hide any gap beside a box far larger than the volume. So test
    // only the part of such a box that is near the volume.
    const Solid whole = solid(box);
    const double size = manhattan({whole.half_axes[0].x, whole.half_axes[1].y, whole.half_axes[2].z});
    const auto dwarfed = [size](const Linear& plane) { return 16 * std::abs(plane.offset) < size; };
    return parting_plane(volume.outer, volume.relative_error,
                         std::ranges::all_of(volume.outer, dwarfed) ? clamped(box, room_for(volume)) : whole);
}

// The weights of each sum to 1, so that a box is as far outside it as the search above would find.
void find_bevels(const PlaneList& volume, Bevels& bevels) {
    constexpr std::array<DVec3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const auto blend = [&](std::size_t a, std::size_t b, std::size_t c, DVec3 weights) {
        const DVec3 shares = 1 / manhattan(weights) * absolute(weights);
        return shares.x * volume[a] + shares.y * volume[b] + shares.z * volume[c];
    };
    const auto are_usable = [](DVec3 weights) { return have_one_sign(weights) && manhattan(weights) > 1e-14; };
    // Of the blends along one axis, only the tightest counts.
    std::array<std::optional<Linear>, 6> ends;
    const auto try_end = [&](const Linear& end, std::size_t axis) {
        std::optional<Linear>& best = ends[2 * axis + (dot(end.normal, axes[axis]) < 0 ? 1 : 0)];
        if (!best || end.offset * manhattan(best->normal) < best->offset * manhattan(end.normal)) best = end;
    };
    bevels.clear();
    for (std::size_t a = 0; a < volume.size(); ++a) {
        bevels.append(round_nearest(volume[a]));
        for (std::size_t b = 0; b < a; ++b) {
            const bool has_edge = share_an_edge(volume, a, b);
            for (std::size_t i = 0; i < 3; ++i) {
                if (const DVec3 weights = weights_along(volume[a], volume[b], axes[i]); has_edge && are_usable(weights))
                    bevels.append(round_nearest(blend(a, b, b, weights)));
                for (std::size_t c = 0; c < b; ++c) {
                    const DVec3 weights =
                        weights_along(volume[a], volume[b], volume[c], axes[(i + 1) % 3], axes[(i + 2) % 3]);
                    if (are_usable(weights)) try_end(blend(a, b, c, weights), i);
                }
            }
        }
    }
    for (const std::optional<Linear>& end : ends)
        if (end) bevels.append(round_nearest(*end));
}

} // namespace frusta::detail
