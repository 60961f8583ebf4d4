#pragma once

#include "tools/model/extent.hpp"

#include <frusta/frustum.hpp>

#include <glm/mat4x4.hpp>

#include <algorithm>
#include <array>

namespace frusta::tools {

/// A camera, in the coordinates of a Model.
struct Viewpoint {
    glm::dvec3 eye{0};
    glm::dvec3 forward{0, 0, -1}; ///< A unit vector.
    glm::dvec3 up{0, 1, 0};
    bool orthographic = false;
    double half_height = 0.5773502691896257; ///< Of the view: at a depth of 1, if in perspective. This is 60 degrees.
    double aspect = 16.0 / 9;
    double near_distance = 0.1;
    double far_distance = endless;

    glm::dmat4 view() const;

    /// Depth runs from 1 at the near plane to 0 at the far one. Floats then pin down both, however far apart.
    glm::dmat4 projection() const;

    Frustum frustum() const;

    bool up_is_usable() const;
    /// Whether its numbers make sense, and floats can hold its matrices.
    bool defines_a_view() const;

    /// Of a picture of this view, in pixels. A very wide one is squeezed.
    int width_for(int height) const { return std::max(1, static_cast<int>(height * std::min(aspect, 3.0))); }

    /// In the order of Extent::corner(): right, up and far. The far plane must be finite.
    std::array<glm::dvec3, 8> corners() const;

    /// The same camera, with the far plane drawn in to where `extent` ends.
    Viewpoint ending_at(const Extent& extent) const;
};

/// Looks straight down at all of `extent`, with -Z at the top.
Viewpoint overhead(const Extent& extent, double aspect);

} // namespace frusta::tools
