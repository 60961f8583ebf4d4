// What frusta::vulkan needs of a view beside its planes. It is not for other programs, and may change in any version.
#pragma once

#include "frusta/export.h"
#include "frusta/status.hpp"
#include "frusta/view.hpp"

#include <array>
#include <cstdint>

namespace frusta::detail {

struct FloatViewers {
    // A point to measure from.
    struct Eye {
        Sphere place;
        float pixels_per_unit; // at a distance of 1, if in perspective
        bool perspective;
    };
    // Where lines of sight come from: a point, or a direction if they are parallel.
    struct Source {
        Sphere place;
        bool perspective;
    };

    Status status; // names a rule that cannot act
    bool knows_sizes;
    std::uint32_t eye_count, source_count; // there are no sources if back faces may matter
    std::array<Eye, 4> eyes;
    std::array<Source, 4> sources;
    float widening, widening_on_screen; // a distance, and a share of the screen
};

FRUSTA_API FloatViewers float_viewers(const Frustum& frustum, const Rules& rules);

} // namespace frusta::detail
