#pragma once

#include "frusta/export.h"

namespace frusta {

enum class Status {
    ok,
    not_finite,       ///< A matrix, camera, plane, light or rule holds a NaN or an infinity.
    no_view,          ///< The input is finite but defines no view.
    too_many_planes,  ///< More than Frustum::max_planes.
    too_many_views,   ///< More than max_views.
    too_many_objects, ///< More than max_objects.
    length_mismatch,  ///< Ranges that go together differ in length.
    output_too_small, ///< What fits was written.
    stale_handle,
    no_viewport_height,  ///< A rule needs sizes in pixels, and the view has no `viewport_height`.
    no_eye,              ///< A rule needs distances or sizes, and the view does not know its eye or its lens.
    too_many_thresholds, ///< More than max_thresholds.
    occlusion_not_drawn, ///< The view's Occlusion was drawn for another eye, or never.
    bad_index,           ///< A triangle names a vertex that does not exist.
    too_many_triangles,  ///< More than max_occluder_triangles.
};

/// A short English phrase, in static storage.
FRUSTA_API const char* describe(Status status);

} // namespace frusta
