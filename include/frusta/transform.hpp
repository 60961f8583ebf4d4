// Moving and merging bounds. Every result is rounded outwards, so it holds all that the exact one does.
#pragma once

#include "frusta/export.h"
#include "frusta/matrix.hpp"
#include "frusta/shapes.hpp"

namespace frusta {

/// A bound of the same kind that holds the transformed one, under any matrix. If the last row is far from 0, 0, 0, 1,
/// as in a matrix that flattens a shadow, that is a bound that is always kept.
FRUSTA_API Sphere transformed(const Sphere& sphere, const Matrix& matrix);
FRUSTA_API Box transformed(const Box& box, const Matrix& matrix);
FRUSTA_API CenteredBox transformed(const CenteredBox& box, const Matrix& matrix);
FRUSTA_API Cube transformed(const Cube& cube, const Matrix& matrix);
FRUSTA_API OrientedBox transformed(const OrientedBox& box, const Matrix& matrix);

/// The same for a box and 16 floats, which it need not copy.
FRUSTA_API Box transformed_by_floats(const Box& box, const float* matrix);
template <MatrixOf<float> T>
Box transformed(const Box& box, const T& matrix) {
    return transformed_by_floats(box, reinterpret_cast<const float*>(std::addressof(matrix)));
}

/// The smallest bound that holds both.
FRUSTA_API Sphere merged(const Sphere& a, const Sphere& b);
FRUSTA_API Box merged(const Box& a, const Box& b);

FRUSTA_API Box bounding_box(const Sphere& sphere);
FRUSTA_API Box bounding_box(const CenteredBox& box);
FRUSTA_API Box bounding_box(const OrientedBox& box);

FRUSTA_API bool is_empty(const Box& box);

} // namespace frusta
