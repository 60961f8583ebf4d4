#include "depth/screen.hpp"

namespace frusta::detail {
namespace {

// A screen is larger than its view by this share, and allows for this many times its errors, so that it also serves
// the same camera with jitter or about another origin.
constexpr double spare_overscan = 1.0 / 256;
constexpr double spare_error = 1.25;

// A unit plane, or one that has everything inside it.
Linear near_plane_of(const Projection& camera) {
    const auto& [first, second] = camera.depth_planes;
    const Linear& plane = camera.perspective() || dot(first.normal, camera.forward) > 0 ? first : second;
    const bool clips = camera.perspective() ? manhattan(plane.normal) > 0 : dot(plane.normal, camera.forward) > 0;
    return clips ? unit(plane) : Linear{{}, 1};
}

// The middle of the screen: a direction in perspective, and else a point of the near plane.
DVec3 middle_of(const Projection& camera) {
    const Linear plane = near_plane_of(camera);
    const double slope = dot(plane.normal, camera.forward);
    return camera.perspective() || slope < 1e-3 ? camera.middle
                                                : camera.middle - at(plane, camera.middle) / slope * camera.forward;
}

} // namespace

Screen::Screen(const Projection& camera, int cells_across, int cells_up)
    : perspective(camera.perspective()), width(cells_across), height(cells_up),
      error(spare_error * camera.apex_error + (perspective ? 0 : float_error * manhattan(camera.up))),
      relative_error(spare_error * camera.direction_error) {
    const double reach = (1 + camera.overscan) * (1 + spare_overscan);
    const DVec3 corner = middle_of(camera) - reach * (camera.right + camera.up);
    eye = perspective ? camera.apex : corner;
    columns = {2 * reach / width * camera.right, 2 * reach / height * camera.up, perspective ? corner : camera.forward};
    rows = inverse_columns(columns[0], columns[1], columns[2]);
    row_lengths = {length(rows[0]), length(rows[1]), length(rows[2])};
    const double slant = perspective ? 1 : 0;
    scale = std::max(row_lengths.x, row_lengths.y) + slant * (std::max(width, height) + guard_band) * row_lengths.z;
    cells_per_unit = 1 / std::sqrt(length(cross(columns[0], columns[1])));
    near_plane = near_plane_of(camera);
    near_plane.offset = at(near_plane, eye) - error;
}

bool Screen::serves(const Projection& camera, DVec3 shift) const {
    if (camera.perspective() != perspective) return false;
    const double rounding = 16 * double_error * (manhattan(shift) + manhattan(eye));
    const bool same_lines = perspective
                                ? length(camera.apex + shift - eye) + camera.apex_error <= error + rounding
                                : length(camera.forward - columns[2]) + camera.direction_error <= relative_error;
    const Linear own = near_plane_of(camera);
    const bool clips_no_more =
        manhattan(own.normal - near_plane.normal) < 1e-9 && at(own, eye - shift) + rounding >= near_plane.offset;
    const DVec3 middle = perspective ? direction_of(camera.middle) : point_of(middle_of(camera) + shift);
    const DVec3 right = (1 + camera.overscan) * direction_of(camera.right);
    const DVec3 up = (1 + camera.overscan) * direction_of(camera.up);
    return same_lines && clips_no_more &&
           std::ranges::all_of(std::array{right + up, right - up, up - right, -right - up}, [&](DVec3 to_corner) {
               const DVec3 corner = middle + to_corner;
               const double w = perspective ? corner.z : 1;
               return corner.x >= 0 && corner.x <= width * w && corner.y >= 0 && corner.y <= height * w;
           });
}

} // namespace frusta::detail
