// The library's way into a Frustum.
#pragma once

#include "frusta/frustum.hpp"

#include <cstddef>
#include <span>

namespace frusta::detail {

struct FrustumParts {
    static const Volume& volume(const Frustum& frustum) { return frustum.volume_; }
    static const std::optional<Viewpoint>& viewpoint(const Frustum& frustum) { return frustum.viewpoint_; }
    static std::optional<Viewpoint>& viewpoint(Frustum& frustum) { return frustum.viewpoint_; }
    static const NamedPlanes& named(const Frustum& frustum) { return frustum.named_; }

    static Frustum invalid(Status cause) {
        Frustum frustum;
        frustum.status_ = cause;
        return frustum;
    }

    static Frustum from_clip_space(const struct ClipRows& rows, Depth depth);

    // A volume with the source's eye and origin, bounded by `planes`.
    static Frustum around(const Frustum& source, const PlaneList& planes, double doubt);
};

inline std::span<const Linear> all(const PlaneList& list) { return {list.planes.data(), list.count}; }
inline std::span<Linear> all(PlaneList& list) { return {list.planes.data(), list.count}; }

// A plane that does not fit is left out, which only widens a volume.
inline void append(PlaneList& list, const Linear& plane) {
    if (list.count < max_planes) list.planes[list.count++] = plane;
}

constexpr std::size_t index(Side side) { return static_cast<std::size_t>(side); }

} // namespace frusta::detail
