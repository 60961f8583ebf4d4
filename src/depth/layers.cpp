#include "depth/layers.hpp"

#include <algorithm>

namespace frusta::detail {

OneWayProjections one_way_projections(const FrustumData& view) {
    OneWayProjections all;
    if (view.holds_casters || !std::ranges::all_of(view.projections, &Projection::has_screen)) return all;
    for (Projection camera : view.projections) {
        if (camera.kind == Projection::Kind::parallel_either_way) {
            camera.kind = Projection::Kind::parallel;
            all.append(camera);
            camera.forward = -camera.forward;
        }
        all.append(camera);
    }
    return all;
}

void DepthLayer::start(const Projection& camera, int width, int height) {
    DepthGrid grid = {width, height, nullptr, nullptr, nullptr};
    grid.cells = cells_.with_room_for(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    grid.least = least_.filled(4 * grid.tiles_with_spare(), uncovered);
    grid.greatest = greatest_.filled(grid.tiles_with_spare(), uncovered);
    screen_ = Screen(camera, width, height);
    drawn_bounds_.reset();
    // The kernel rounds a dozen times. A wide or slanting view makes that count for more.
    const double slant =
        manhattan(screen_.rows[2]) + screen_.scale * std::max(length(screen_.columns[0]), length(screen_.columns[1]));
    test_.grid = grid;
    test_.rows = {round_nearest(screen_.rows[0]), round_nearest(screen_.rows[1]), round_nearest(screen_.rows[2])};
    test_.perspective = screen_.perspective;
    test_.relative_error = round_up(screen_.relative_error + 8 * float_error * slant);
    test_ = test({}, {});
}

void DepthLayer::note_drawn(const Box& bounds) {
    const Extent added(bounds);
    drawn_bounds_ = joined(drawn_bounds_.value_or(added), added);
    test_.shadow = shadow({});
}

// It only rules out what would not be hidden anyway, so it needs no margin. It is a little small, so that what stands
// on a floor is outside it.
Box DepthLayer::shadow(DVec3 shift) const {
    if (!drawn_bounds_) return Box::empty();
    const auto [low, high] = *drawn_bounds_;
    DVec3 from = splat(-endless);
    DVec3 to = splat(endless);
    for (const auto axis : {&DVec3::x, &DVec3::y, &DVec3::z}) {
        const double eye = screen_.eye.*axis;
        const double forward = screen_.columns[2].*axis;
        if (screen_.perspective ? eye < low.*axis : forward > 0)
            from.*axis = low.*axis + 0x1p-16 * std::abs(low.*axis - eye);
        if (screen_.perspective ? eye > high.*axis : forward < 0)
            to.*axis = high.*axis - 0x1p-16 * std::abs(high.*axis - eye);
    }
    return {round_nearest(from - shift), round_nearest(to - shift)};
}

DepthTest DepthLayer::test(DVec3 shift, const Widening& widening) const {
    DepthTest test = test_;
    const DVec3 eye = screen_.eye - shift;
    test.eye = round_nearest(eye);
    const double error =
        screen_.error + widening.distance + manhattan(eye - widen(test.eye)) + 16 * double_error * manhattan(shift);
    test.error = static_cast<float>(error + rounding_room(error));
    test.padding = round_up(widening.share_of_screen * std::max(screen_.width, screen_.height));
    test.shadow = shadow(shift);
    return test;
}

float DepthLayer::depth_at(int x, int y) const {
    const DepthGrid& grid = test_.grid;
    const int tile = y / tile_size * grid.columns() + x / tile_size;
    const int cell = (tile * tile_size + y % tile_size) * tile_size + x % tile_size;
    const float least = grid.least[tile];
    const float nearness = grid.greatest[tile] > least ? std::max(least, grid.cells[cell]) : least;
    return nearness == uncovered ? infinity : static_cast<float>(screen_.depth_at(nearness));
}

bool DepthLayers::cuts_away(const Linear& plane, DVec3 plane_origin) const {
    const double rounding = 16 * (error_of_moving(origin, plane_origin) + double_error * std::abs(plane.offset));
    return std::ranges::any_of(cutaways, [&](const Linear& own) {
        return own.normal == plane.normal && at(own, plane_origin - origin) <= plane.offset + rounding;
    });
}

std::optional<std::uint8_t> DepthLayers::layers_for(const FrustumData& view) const {
    std::uint8_t chosen = 0;
    bool any_blank = false;
    for (const Projection& camera : one_way_projections(view)) {
        std::size_t i = 0;
        while (i < count && !layers[i].screen().serves(camera, view.origin - origin)) ++i;
        const auto is_served = [&](const Linear& plane) {
            return starts_inside(camera, plane) || cuts_away(plane, view.origin);
        };
        if (i == count || !std::ranges::all_of(view.cutaways, is_served)) return std::nullopt;
        chosen |= static_cast<std::uint8_t>(1U << i);
        any_blank |= layers[i].is_blank();
    }
    if (chosen == 0) return std::nullopt;
    return any_blank || !view.cutaways.complete() ? std::uint8_t{0} : chosen;
}

} // namespace frusta::detail
