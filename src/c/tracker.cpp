#include "c/memory.hpp"

using namespace frusta;
using namespace frusta::c;

struct frusta_tracker : Owner<VisibilityTracker> {};

namespace {

const std::uint32_t* values_of(const IndexList* list, std::size_t* count) {
    if (count != nullptr) *count = list != nullptr ? list->size() : 0;
    return list != nullptr ? list->data() : nullptr;
}

} // namespace

frusta_status frusta_tracker_create(frusta_tracker** out, const frusta_allocator* allocator) {
    return create(out, allocator);
}

void frusta_tracker_destroy(frusta_tracker* tracker) { destroy(tracker); }

frusta_status frusta_tracker_update(frusta_tracker* tracker, const uint32_t* visible, size_t count) {
    if (tracker == nullptr || !is_array(visible, count)) return FRUSTA_BAD_ARGUMENT;
    return allocating([&] {
        tracker->value.update({visible, count});
        return Status::ok;
    });
}

const uint32_t* frusta_tracker_entered(const frusta_tracker* tracker, size_t* count) {
    return values_of(tracker != nullptr ? &tracker->value.entered() : nullptr, count);
}

const uint32_t* frusta_tracker_left(const frusta_tracker* tracker, size_t* count) {
    return values_of(tracker != nullptr ? &tracker->value.left() : nullptr, count);
}
