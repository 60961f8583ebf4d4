// What a Frustum holds.
#pragma once

#include "frusta/frustum.hpp"
#include "frustum/viewers.hpp"
#include "geometry/volume.hpp"

#include <array>
#include <new>
#include <optional>
#include <type_traits>

namespace frusta::detail {

// A camera's planes without the margin, by Side.
class NamedPlanes {
public:
    static constexpr std::size_t count = 6;

    std::optional<Linear>& operator[](Side side) { return planes_[static_cast<std::size_t>(side)]; }
    const std::optional<Linear>& operator[](Side side) const { return planes_[static_cast<std::size_t>(side)]; }

    template <class Change>
    void change(Change changed) {
        for (std::optional<Linear>& plane : planes_)
            if (plane) plane = changed(*plane);
    }

    void clear() {
        for (std::optional<Linear>& plane : planes_) plane.reset();
    }

private:
    std::array<std::optional<Linear>, count> planes_;
};

inline constexpr std::size_t max_clips = 6;
// Unit planes that a renderer may clip by. An occluder outside one may not be drawn, so it hides nothing.
using Clips = FixedList<Linear, max_clips>;

// How far past its bound an object may be drawn.
struct Widening {
    double distance = 0, share_of_screen = 0;

    friend bool operator==(const Widening&, const Widening&) = default;
};

// A lamp's cube map, and a bit for each face that may shadow something in view.
struct CubeMap {
    DVec3 center;
    std::uint32_t faces;
};

struct FrustumData {
    Volume volume;
    Status status = Status::no_view;
    DVec3 origin = {0, 0, 0};
    Eyes eyes;
    Projections projections;
    NamedPlanes named;
    std::optional<CubeMap> cube;

    // For occlusion.
    Clips cutaways; // from clipped(): what is outside is gone
    Clips openings; // portals and the ends of slices: what is before one may be drawn with another view
    Widening widening;
    bool holds_casters = false; // its objects need not be seen to matter

    static FrustumData& of(Frustum& frustum) {
        static_assert(sizeof(FrustumData) <= sizeof frustum.storage_ && alignof(FrustumData) <= alignof(Frustum));
        return *std::launder(reinterpret_cast<FrustumData*>(frustum.storage_.data()));
    }
};
static_assert(std::is_trivially_copyable_v<FrustumData>);

inline FrustumData& data_of(Frustum& frustum) { return FrustumData::of(frustum); }
inline const FrustumData& data_of(const Frustum& frustum) { return FrustumData::of(const_cast<Frustum&>(frustum)); }
inline const PlaneSet& planes_of(const Frustum& frustum) { return data_of(frustum).volume.outer_floats; }

// Whether all of a bound is surely in view.
bool lies_inside(const FrustumData& data, const Sphere& sphere);
bool lies_inside(const FrustumData& data, const Box& box);

// Makes it keep everything.
void invalidate(FrustumData& data, Status cause);

// Makes it keep nothing.
void make_empty(FrustumData& data);

// Makes the planes that the kernels test, after the volume was cut and may have become empty.
void finish_cutting(FrustumData& data);

// A new frustum. `fill` gets one with no planes, and returns a Status.
template <class Fill>
Frustum made(Fill fill) {
    Frustum result;
    FrustumData& data = data_of(result);
    data.status = Status::ok;
    if (const Status status = fill(data); status != Status::ok) invalidate(data, status);
    return result;
}

// A changed copy of a frustum. `change` returns a Status, and is not called for one that is not valid.
template <class Change>
Frustum changed(const Frustum& source, Change change) {
    Frustum result = source;
    FrustumData& data = data_of(result);
    if (data.status != Status::ok) return result;
    if (const Status status = change(data); status != Status::ok) invalidate(data, status);
    return result;
}

} // namespace frusta::detail
