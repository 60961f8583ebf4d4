// Who looks at a volume. There are two questions, and a shadow map answers them differently: where its lines of sight
// come from, and where depths, distances and sizes are measured from.
//
// Each has a list of answers: several for two eyes, or where the matrices can be read in several ways. Whatever any one
// of them would keep is kept. An empty list means that nobody knows.
#pragma once

#include "geometry/fixed_list.hpp"
#include "geometry/vector.hpp"

#include <algorithm>

namespace frusta::detail {

// The lines of sight of one camera.
struct Projection {
    enum class Kind { perspective, parallel, parallel_either_way };

    Kind kind;
    DVec3 apex; // in perspective: where the lines meet
    double apex_error;
    DVec3 forward;   // a unit vector: along the lines if they are parallel, and else the way that depth grows
    DVec3 right, up; // from the middle of the screen to its edges, at a depth of 1 if in perspective; 0 if unknown
    DVec3 middle;    // in perspective: from the apex to the middle of the screen at that depth; else a point there
    double behind;   // in perspective: how far the volume reaches behind the apex

    // For occlusion.
    std::array<Linear, 2> depth_planes = {}; // all that is inside both is drawn; in perspective the second is unused
    double overscan = 0;                     // how far the view may reach past the screen, as a share of it
    double direction_error = 0;              // of parallel lines

    bool perspective() const { return kind == Kind::perspective; }
    bool has_screen() const { return right != DVec3{0, 0, 0} && is_finite(right + up + middle) && overscan < 16; }
    // How far the screen's corners reach from its middle along a direction.
    double spread_along(DVec3 direction) const {
        return std::abs(dot(direction, right)) + std::abs(dot(direction, up));
    }

    friend bool operator==(const Projection&, const Projection&) = default;
};

// A place to measure from.
struct Eye {
    DVec3 position;
    double position_error;
    DVec3 forward;               // a unit vector: the way that depth grows
    double depth_error;          // of a shader's depth in float, anywhere in view,
    double depth_error_per_unit; // and how it grows with the depth
    double scale;                // screen heights for a length of 1; infinite if unknown
    bool perspective;            // whether that is at a distance of 1, and shrinks from there

    friend bool operator==(const Eye&, const Eye&) = default;
};

// The error of moving a point or a plane from one origin to another.
inline double error_of_moving(DVec3 from, DVec3 to) { return double_error * (manhattan(to - from) + manhattan(to)); }

inline Eye moved_origin(Eye eye, DVec3 from, DVec3 to) {
    eye.position = eye.position - (to - from);
    eye.position_error += error_of_moving(from, to);
    return eye;
}

// If so, a line of sight that reaches the inside of the plane has never been outside it.
inline bool starts_inside(const Projection& camera, const Linear& plane) {
    return camera.perspective() ? at(plane, camera.apex) > camera.apex_error
                                : camera.kind == Projection::Kind::parallel && dot(plane.normal, camera.forward) <= 0;
}

inline constexpr std::size_t max_viewers = 4;
using Projections = FixedList<Projection, max_viewers>;
using Eyes = FixedList<Eye, max_viewers>;

template <class Viewer>
void add_once(FixedList<Viewer, max_viewers>& viewers, const Viewer& viewer) {
    if (std::ranges::count(viewers, viewer) == 0) viewers.append(viewer);
}

// Adds the viewers of another volume. If either does not know its own, or there are too many, nobody knows.
template <class Viewer>
void join(FixedList<Viewer, max_viewers>& viewers, const FixedList<Viewer, max_viewers>& others) {
    const bool known = !viewers.empty() && !others.empty();
    for (const Viewer& other : others) add_once(viewers, other);
    if (!known || !viewers.complete()) viewers.clear();
}

} // namespace frusta::detail
