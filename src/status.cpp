#include "frusta/status.hpp"

namespace frusta {

const char* describe(Status status) {
    switch (status) {
    case Status::ok: return "no error";
    case Status::not_finite: return "the input holds a NaN or an infinity";
    case Status::no_view: return "the input defines no view";
    case Status::too_many_planes: return "there are more than 32 planes";
    case Status::too_many_views: return "there are more than 32 views";
    case Status::too_many_objects: return "there are more than 2^30 objects";
    case Status::length_mismatch: return "ranges that go together differ in length";
    case Status::output_too_small: return "the output is too small";
    case Status::stale_handle: return "a handle is stale";
    case Status::no_viewport_height: return "a rule needs sizes in pixels, and the view has no viewport_height";
    case Status::no_eye: return "a rule needs distances or sizes, and the view does not know its eye or its lens";
    case Status::too_many_thresholds: return "there are more than 254 thresholds for levels of detail";
    case Status::occlusion_not_drawn: return "the occlusion was drawn for another eye, or never";
    case Status::bad_index: return "a triangle names a vertex that does not exist";
    case Status::too_many_triangles: return "there are more than 2^26 triangles";
    }
    return "unknown status";
}

} // namespace frusta
