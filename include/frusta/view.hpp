// A frustum with rules about what else to leave out. Every rule is off unless asked for.
#pragma once

#include "frusta/export.h"
#include "frusta/frustum.hpp"
#include "frusta/shapes.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace frusta {

class Occlusion;

inline constexpr std::uint32_t all_layers = 0xffffffff;
inline constexpr std::size_t max_thresholds = 254;

/// Picks a level for each object that is kept, by its size on screen.
struct LevelOfDetail {
    /// Sizes in pixels, descending. An object's level is the number of them that it is smaller than.
    std::span<const float> thresholds = {};
    /// One for each object, at the index or id that the cull reports. Last frame's go in and this frame's come out.
    /// Views of one cull that share them give each object the finest level of those that keep it. A DrawList does
    /// without them, at the cost of the hysteresis.
    std::span<std::uint8_t> levels = {};
    /// A level stays until the size is this fraction past the threshold.
    float hysteresis = 0.1F;
    /// In a scene, an object's level is levels[id & id_mask]. It is for ids that carry a version in their high bits.
    std::uint32_t id_mask = 0xffffffff;
};

/// Distance runs from the eye to the nearest point of a bound. Size is that of the sphere around the bound, as it
/// would show in the middle of the screen, so turning the camera or an instance changes neither. A rule that cannot
/// act keeps everything at the finest level, and the cull's status names the cause.
struct Rules {
    std::uint32_t layers = all_layers; ///< Unless it is all_layers, keeps the objects that share a bit with it.
    bool exact = false;                ///< Keeps what intersects_exact() keeps.
    float min_distance = 0;            ///< Drops what lies wholly nearer than this.
    float max_distance = infinity;     ///< Drops what lies wholly farther than this.
    float viewport_height = 0;         ///< In pixels. min_pixels and lod need it.
    float min_pixels = 0;              ///< Drops what is smaller across than this.
    LevelOfDetail lod = {};
    const Occlusion* occlusion = nullptr; ///< Drops what it hides. It has to be drawn for this view's eyes.
    bool wholly_inside = false; ///< Keeps only what classify() says is `inside`, as for selecting with a rectangle.
};

struct View {
    Frustum frustum;
    Rules rules = {};
};

/// Why a bound was culled.
struct Verdict {
    enum class Reason {
        kept,
        empty,
        layer,
        plane,
        too_near,
        too_far,
        too_small,
        off_corner,
        out_of_range,
        empty_view,
        hidden,
        partly_outside
    };

    Reason reason = Reason::kept;
    std::optional<Side> side = {}; ///< The plane that the bound is farthest outside of, if it has a name.
    Plane plane = {};              ///< For `plane` and `off_corner`: the one that parts the bound from the view.
    float amount = 0;              ///< By how much it missed: pixels for `too_small`, else a distance.
    Status status = Status::ok;    ///< As cull() would give it, if a rule cannot act.
};

FRUSTA_API const char* describe(Verdict::Reason reason);
FRUSTA_API const char* describe(Side side);

/// Agrees with cull(), and changes no level of detail.
FRUSTA_API Verdict explain(const Frustum& frustum, const Sphere& sphere, const Rules& rules = {},
                           std::uint32_t object_layers = all_layers);
FRUSTA_API Verdict explain(const Frustum& frustum, const Box& box, const Rules& rules = {},
                           std::uint32_t object_layers = all_layers);

} // namespace frusta
