// Frusta with their rules, on their way into a cull.
#pragma once

#include "bounds.hpp"
#include "guarded.hpp"

#include <memory>

namespace frusta::python {

struct DrawnOcclusion {
    Occlusion occlusion;
    float rounding = 0; // how far its occluders moved on their way to float
};
using SharedOcclusion = Guarded<DrawnOcclusion>;

struct PyView {
    Frustum frustum;
    Rules rules; // refers to the members below
    std::vector<float> thresholds;
    Array levels;
    std::shared_ptr<SharedOcclusion> occlusion;
};

// These name the types of arguments and results for the stubs.
class OneView : public nb::object {
    NB_OBJECT_DEFAULT(OneView, object, "Frustum | View", is_view)
    static bool is_view(PyObject* object) { return nb::isinstance<Frustum>(object) || nb::isinstance<PyView>(object); }
};
class ManyViews : public nb::object {
    NB_OBJECT_DEFAULT(ManyViews, object, "collections.abc.Sequence[Frustum | View]", PySequence_Check)
};
class ManyResults : public nb::object {
    NB_OBJECT_DEFAULT(ManyResults, object, "typing.Any", is_anything)
};

// The same volume, for bounds from which `shift` is taken off.
Frustum shifted(const Frustum& frustum, DVec3 shift);

// One view, or up to max_views of a sequence. Only making and destroying it need the GIL.
class GivenViews {
public:
    explicit GivenViews(std::span<const nb::object> views);
    explicit GivenViews(const nb::object& view) : GivenViews(std::span(&view, 1)) {}

    std::size_t size() const { return size_; }
    // Doubles lose the least when they are rounded about this point.
    DVec3 eye() const { return given_[0].frustum->eye().value_or(zero); }

    // Calls use(Views) for bounds from which `shift` is taken off, while no thread draws the views' occlusions. The
    // caller has let the GIL go.
    template <class Use>
    auto about(DVec3 shift, Use use) const {
        Prepared prepared;
        prepare(shift, prepared);
        return use(Views(std::span(prepared.refs).first(size_)));
    }

private:
    struct Given {
        const Frustum* frustum;
        const PyView* view; // null for a bare frustum
    };
    struct Prepared {
        std::array<ViewRef, max_views> refs;
        std::vector<Frustum> frusta;
        std::vector<std::shared_lock<std::shared_mutex>> locks;
    };

    void prepare(DVec3 shift, Prepared& prepared) const;

    std::array<Given, max_views> given_;
    std::size_t size_;
};

// Calls cull_some(views, position of the first) until all of a sequence's views are done.
template <class Cull>
void in_batches(const std::vector<nb::object>& views, Cull cull_some) {
    for (std::size_t first = 0; first < views.size(); first += max_views)
        cull_some(GivenViews(std::span(views).subspan(first, std::min(max_views, views.size() - first))), first);
}

// It keeps them alive, whatever another thread does to the sequence.
std::vector<nb::object> items_of(const ManyViews& views);

} // namespace frusta::python
