#include "views.hpp"

#include "module.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>

#include <algorithm>

namespace frusta::python {

using namespace nb::literals;

Frustum shifted(const Frustum& frustum, DVec3 shift) {
    const DVec3 origin = frustum.origin();
    return frustum.relative_to({origin.x + shift.x, origin.y + shift.y, origin.z + shift.z});
}

GivenViews::GivenViews(std::span<const nb::object> views) : size_(views.size()) {
    for (std::size_t i = 0; i < size_; ++i) {
        Given& given = given_[i] = {};
        if (nb::try_cast(views[i], given.frustum, false) && given.frustum != nullptr) continue;
        if (!nb::try_cast(views[i], given.view, false) || given.view == nullptr)
            nb::raise_type_error("views must hold Frustum or View objects, not %s", nb::inst_name(views[i]).c_str());
        given.frustum = &given.view->frustum;
    }
}

void GivenViews::prepare(DVec3 shift, Prepared& prepared) const {
    std::vector<const SharedOcclusion*> occlusions;
    for (const Given& given : std::span(given_).first(size_))
        if (given.view != nullptr && given.view->occlusion) occlusions.push_back(given.view->occlusion.get());
    // Each once and in one order, or two culls and two waiting draws could block each other.
    std::ranges::sort(occlusions);
    occlusions.erase(std::unique(occlusions.begin(), occlusions.end()), occlusions.end());
    for (const SharedOcclusion* occlusion : occlusions) prepared.locks.emplace_back(occlusion->mutex);

    const bool shifts = shift.x != 0 || shift.y != 0 || shift.z != 0;
    for (std::size_t i = 0; i < size_; ++i) {
        const auto [frustum, view] = given_[i];
        prepared.refs[i] = {frustum, view != nullptr ? &view->rules : nullptr};
        const float rounding = view != nullptr && view->occlusion ? view->occlusion->value.rounding : 0;
        if (!shifts && rounding == 0) continue;
        prepared.frusta.reserve(size_);
        Frustum& own = prepared.frusta.emplace_back(shifted(*frustum, shift));
        if (rounding != 0) own = own.widened(rounding);
        prepared.refs[i].frustum = &own;
    }
}

std::vector<nb::object> items_of(const ManyViews& views) {
    std::vector<nb::object> items;
    for (const nb::handle view : views) items.push_back(nb::borrow(view));
    return items;
}

void bind_view(nb::module_& module) {
    nb::class_<PyView>(module, "View", "A frustum with rules about what else to leave out.")
        .def(
            "__init__",
            [](PyView* self, const Frustum& frustum, std::uint32_t layers, bool exact, bool wholly_inside,
               float min_distance, float max_distance, float viewport_height, float min_pixels,
               const std::optional<ArrayLike>& lod_thresholds, const std::optional<NDArray>& lod_levels,
               float lod_hysteresis, std::shared_ptr<SharedOcclusion> occlusion) {
                if (lod_thresholds.has_value() != lod_levels.has_value())
                    throw nb::value_error("lod_thresholds and lod_levels go together");
                PyView view = {frustum, {}, {}, {}, std::move(occlusion)};
                if (lod_thresholds) {
                    const Array thresholds = Array::of(Type::float32, *lod_thresholds, "lod_thresholds").expect({any});
                    view.thresholds.assign(thresholds.values<float>().begin(), thresholds.values<float>().end());
                    view.levels = Array::in_place(Type::uint8, *lod_levels, "lod_levels").expect({any});
                }
                view.rules = {layers,
                              exact,
                              min_distance,
                              max_distance,
                              viewport_height,
                              min_pixels,
                              {view.thresholds, view.levels.values<std::uint8_t>(), lod_hysteresis},
                              view.occlusion ? &view.occlusion->value.occlusion : nullptr,
                              wholly_inside};
                new (self) PyView(std::move(view));
            },
            "frustum"_a, nb::kw_only(), "layers"_a = all_layers, "exact"_a = false, "wholly_inside"_a = false,
            "min_distance"_a = 0.0, "max_distance"_a.sig("numpy.inf") = infinity, "viewport_height"_a = 0.0,
            "min_pixels"_a = 0.0, "lod_thresholds"_a = nb::none(), "lod_levels"_a = nb::none(),
            "lod_hysteresis"_a = 0.1, "occlusion"_a.none() = nb::none(),
            R"(Every rule is off unless it is given.

layers: keeps the objects that share a bit with it.
exact: drops the bounds that lie just off a corner too.
wholly_inside: keeps only what is surely all in view.
min_distance, max_distance: drop what lies wholly nearer to the eye, or wholly farther.
min_pixels: drops what is smaller across. It needs viewport_height.
lod_thresholds: sizes in pixels, descending. An object's level is how many of them it is smaller than.
lod_levels: an array of uint8, by index or id. Each cull writes the levels of what it keeps.
lod_hysteresis: a level stays until the size is this fraction past a threshold.
occlusion: drops what it hides. It has to be drawn for this frustum.)")
        .def_prop_ro(
            "frustum", [](const PyView& view) { return view.frustum; }, "The volume that the rules apply in.");
}

} // namespace frusta::python
