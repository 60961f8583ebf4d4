// What a lens with distortion sees.
#pragma once

#include "frusta/frustum.hpp"

#include <optional>

namespace frusta::detail {

struct PixelRect {
    double left, top, right, bottom;
};

// The image that a pinhole camera with the same focal lengths and centre would need, to show all that this one does.
// Absent if the lens sees nearly to a right angle from its axis.
std::optional<PixelRect> undistorted_image(const Intrinsics& camera);

} // namespace frusta::detail
