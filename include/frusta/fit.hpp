// Bounds from vertex positions, rounded outwards. A NaN among them gives a bound that is always kept.
#pragma once

#include "frusta/export.h"
#include "frusta/shapes.hpp"
#include "frusta/strided.hpp"

namespace frusta {

/// `Box::empty()` for no points.
FRUSTA_API Box bounding_box(Strided<Vec3> points);

/// Within 2% of the smallest radius. A point at the origin for no points.
FRUSTA_API Sphere bounding_sphere(Strided<Vec3> points);

/// The radius of the sphere about the model's origin that holds the scaled points, however the model turns.
FRUSTA_API float radius_about_origin(Strided<Vec3> points, Vec3 scale = {1, 1, 1});

} // namespace frusta
