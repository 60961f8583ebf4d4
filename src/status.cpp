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
    }
    return "unknown status";
}

} // namespace frusta
