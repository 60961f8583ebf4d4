#include "c/culling.hpp"

using namespace frusta;
using namespace frusta::c;

namespace {

static_assert(static_cast<int>(Verdict::Reason::partly_outside) == FRUSTA_PARTLY_OUTSIDE);

template <class Bound, class C>
frusta_status explain_bound(frusta_verdict* out, const frusta_view* view, const C* bound, std::uint32_t object_layers) {
    if (out == nullptr) return FRUSTA_BAD_ARGUMENT;
    *out = {};
    if (view == nullptr || !is_whole(*view) || bound == nullptr) return FRUSTA_BAD_ARGUMENT;
    const Verdict verdict = explain(frustum_in(view->frustum), one_of<Bound>(bound),
                                    view->rules != nullptr ? rules_of(*view->rules) : Rules(), object_layers);
    *out = {static_cast<frusta_reason>(verdict.reason),
            verdict.side.has_value(),
            static_cast<frusta_side>(verdict.side.value_or(Side())),
            std::bit_cast<frusta_plane>(verdict.plane),
            verdict.amount,
            {}};
    return to_c(verdict.status);
}

} // namespace

frusta_status frusta_explain_sphere(frusta_verdict* out, const frusta_view* view, const frusta_sphere* sphere,
                                    uint32_t object_layers) {
    return explain_bound<Sphere>(out, view, sphere, object_layers);
}

frusta_status frusta_explain_box(frusta_verdict* out, const frusta_view* view, const frusta_box* box,
                                 uint32_t object_layers) {
    return explain_bound<Box>(out, view, box, object_layers);
}

const char* frusta_describe_reason(frusta_reason reason) {
    return describe(static_cast<Verdict::Reason>(number_of(reason)));
}

const char* frusta_describe_side(frusta_side side) { return describe(static_cast<Side>(number_of(side))); }
