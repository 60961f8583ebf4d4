#pragma once

#include "tools/model/viewpoint.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace frusta::tools {

/// What the user has chosen.
struct Playback {
    std::optional<std::size_t> clip;
    double seconds = 0;
    bool playing = false;
};

struct ViewerState {
    Viewpoint camera;
    std::optional<Viewpoint> frozen; ///< Culls in place of `camera`.
    bool culling = true, occlusion = false, depths = false, overhead = false, bounds = false;
    std::optional<std::uint32_t> picked;
    std::optional<std::size_t> scene_camera; ///< The one that `camera` is, until the user moves it.
    Playback playback;

    const Viewpoint& culling_camera() const { return frozen ? *frozen : camera; }

    /// Whether the frustum is seen from outside, so that culled objects are drawn too.
    bool outside() const { return frozen || overhead; }
};

struct FrameStats {
    std::size_t kept = 0, kept_triangles = 0, triangles = 0, draw_calls = 0;
    double cull_seconds = 0, frame_seconds = 0;
};

} // namespace frusta::tools
