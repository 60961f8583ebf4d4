#include "module.hpp"
#include "views.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <numeric>

namespace frusta::python {

using namespace nb::literals;

namespace {

using MaybeArray = std::optional<ArrayLike>;
using Count = GivenBounds::Count;

struct PyScene : Guarded<Scene> {
    DVec3 origin = zero;
    std::uint32_t added = 0;  // the next id, where none is given
    std::size_t id_count = 0; // one more than the greatest id, which is how long a mask is
};

// A scene gives a list room for a few times its results, so the next call is quicker if the list is kept.
std::span<IndexList> kept_lists(std::size_t count) {
    thread_local std::array<IndexList, max_views> lists;
    return std::span(lists).first(count);
}

NDArray copy_of(const IndexList& list) {
    const Array array = Array::empty(Type::uint32, {std::ssize(list)});
    std::ranges::copy(list, array.values<std::uint32_t>().begin());
    return array.object();
}

void raise_if_stale(std::size_t stale) {
    if (stale != 0)
        throw nb::key_error((std::to_string(stale) + " of the handles name no object. The others were used").c_str());
}

Array handles_of(nb::handle given) {
    Array handles = Array::of(Type::uint64, given, "handles");
    if (handles.shape().size() > 1) handles.refuse("(N,)");
    return handles;
}

NDArray add(PyScene& self, const ArrayLike& bounds, const MaybeArray& ids, const MaybeArray& layers) {
    const GivenBounds given(bounds, "bounds", Count::many);
    const auto count = static_cast<std::ptrdiff_t>(given.size());
    const Array names =
        ids ? Array::of(Type::uint32, *ids, "ids").expect({count}) : Array::empty(Type::uint32, {count});
    const Array masks = layers ? Array::of(Type::uint32, *layers, "layers").expect({count}) : Array();
    const Array result = Array::empty(Type::uint64, {count});
    const std::span<std::uint32_t> id_values = names.values<std::uint32_t>();
    const std::span<const std::uint32_t> layer_values = masks.values<const std::uint32_t>();
    const std::span<Handle> handles = result.values<Handle>();
    self.write([&](Scene& scene) {
        if (!ids) std::iota(id_values.begin(), id_values.end(), self.added);
        raise_unless_ok(
            given.as_plain(self.origin, [&](auto plain) { return scene.add(plain, id_values, handles).status; }),
            "cannot add");
        self.added += static_cast<std::uint32_t>(count);
        if (count != 0) self.id_count = std::max(self.id_count, std::size_t{std::ranges::max(id_values)} + 1);
        for (std::size_t i = 0; i < layer_values.size(); ++i) scene.set_layers(handles[i], layer_values[i]);
    });
    return result.object();
}

void move(PyScene& self, const ArrayLike& handles, const ArrayLike& bounds) {
    const Array array = handles_of(handles);
    const GivenBounds given(bounds, "bounds", array.shape().empty() ? Count::one : Count::many);
    const std::span<const Handle> names = array.values<const Handle>();
    if (names.size() != given.size()) raise_unless_ok(Status::length_mismatch, "handles and bounds");
    raise_if_stale(self.write([&](Scene& scene) {
        // In pieces, so that any copy stays in the cache.
        constexpr std::size_t piece = 4096;
        std::size_t stale = 0;
        for (std::size_t first = 0; first < names.size(); first += piece) {
            const std::span<const Handle> some = names.subspan(first, std::min(piece, names.size() - first));
            stale += as_plain(given.piece(first, some.size(), self.origin),
                              [&](auto plain) { return scene.move(some, plain).stale; });
        }
        return stale;
    }));
}

void set_layers(PyScene& self, const ArrayLike& handles, std::uint32_t layers) {
    const Array array = handles_of(handles);
    const std::span<const Handle> names = array.values<const Handle>();
    const auto stale = self.write([&](Scene& scene) {
        return std::ranges::count_if(names, [&](Handle handle) { return !scene.set_layers(handle, layers); });
    });
    raise_if_stale(static_cast<std::size_t>(stale));
}

// Returns how long a mask is.
std::size_t cull_into(std::span<IndexList> lists, const PyScene& self, const GivenViews& views) {
    return self.read([&](const Scene& scene) {
        raise_unless_ok(views.about(self.origin, [&](Views all) { return scene.cull(all, lists).status; }),
                        "cannot cull");
        return self.id_count;
    });
}

NDArray result_of(const IndexList& list, bool mask, std::size_t id_count) {
    if (!mask) return copy_of(list);
    const Array array = Array::zeros(Type::boolean, {static_cast<std::ptrdiff_t>(id_count)});
    const std::span<bool> values = array.values<bool>();
    for (const std::uint32_t id : list)
        if (id < values.size()) values[id] = true; // another thread may have changed the ids while they were added
    return array.object();
}

NDArray cull_one(const PyScene& self, const OneView& view, bool mask) {
    const std::span<IndexList> list = kept_lists(1);
    return result_of(list[0], mask, cull_into(list, self, GivenViews(view)));
}

ManyResults cull_many(const PyScene& self, const ManyViews& views, bool mask) {
    nb::list results;
    in_batches(items_of(views), [&](const GivenViews& some, std::size_t /*first*/) {
        const std::span<IndexList> lists = kept_lists(some.size());
        const std::size_t id_count = cull_into(lists, self, some);
        for (const IndexList& list : lists) results.append(result_of(list, mask, id_count));
    });
    return nb::borrow<ManyResults>(mask ? nb::module_::import_("numpy").attr("array")(results, "dtype"_a = "?")
                                        : results);
}

NDArray overlapping_one(const PyScene& self, const ArrayLike& shape, std::uint32_t layers) {
    const GivenBounds given(shape, "shape", Count::one);
    IndexList& list = kept_lists(1)[0];
    self.read([&](const Scene& scene) {
        given.as_plain(self.origin,
                       [&](auto plain) { raise_unless_ok(scene.overlapping(plain[0], list, layers).status, "shape"); });
    });
    return copy_of(list);
}

std::optional<Hit> raycast(const PyScene& self, const ArrayLike& origin, const ArrayLike& direction, float max_distance,
                           std::uint32_t layers) {
    const Ray ray = {offset_from(self.origin, point_of(origin, "origin")),
                     offset_from(zero, point_of(direction, "direction")), max_distance};
    return self.read([&](const Scene& scene) { return scene.raycast(ray, layers); });
}

std::pair<NDArray, NDArray> raycast_many(const PyScene& self, const ArrayLike& origins, const ArrayLike& directions,
                                         float max_distance, std::uint32_t layers) {
    const Array ways = Array::of(Type::float64, directions, "directions").expect({any, 3});
    const std::ptrdiff_t count = ways.shape()[0];
    const Array starts = Array::of(Type::float64, origins, "origins");
    if (!starts.has_shape({3})) starts.expect({count, 3});
    const Strided<DVec3> from(starts.data(), count, starts.has_shape({3}) ? 0 : sizeof(DVec3));
    const Strided<DVec3> along(ways.data(), count);
    const Array ids = Array::empty(Type::uint32, {count});
    const Array distances = Array::empty(Type::float32, {count});
    self.read([&, id = ids.values<std::uint32_t>(), distance = distances.values<float>()](const Scene& scene) {
        for (std::size_t i = 0; i < along.count; ++i) {
            const Ray ray = {offset_from(self.origin, from[i]), offset_from(zero, along[i]), max_distance};
            const Hit hit = scene.raycast(ray, layers).value_or(Hit{UINT32_MAX, infinity});
            id[i] = hit.id;
            distance[i] = hit.distance;
        }
    });
    return {ids.object(), distances.object()};
}

} // namespace

void bind_scene(nb::module_& module) {
    nb::class_<Hit>(module, "Hit", "The nearest bound along a ray.")
        .def_ro("id", &Hit::id)
        .def_ro("distance", &Hit::distance, "In lengths of the ray's direction, and 0 from inside the bound.")
        .def("__repr__", [](Hit hit) { return nb::str("Hit(id={}, distance={:g})").format(hit.id, hit.distance); });

    nb::class_<PyScene>(module, "Scene",
                        "Objects in a tree, for many questions to the same world. Any threads may share it.")
        .def(
            "__init__",
            [](PyScene* self, const MaybeArray& origin) {
                const DVec3 point = origin ? point_of(*origin, "origin") : zero;
                (new (self) PyScene())->origin = point;
            },
            nb::kw_only(), "origin"_a = nb::none(),
            "It stores float32 about `origin`. For surveyed coordinates, name a point among them to keep the margin "
            "small.")
        .def("add", add, "bounds"_a, "ids"_a = nb::none(), nb::kw_only(), "layers"_a = nb::none(),
             "Adds points, spheres or boxes, and returns a handle for each. Without `ids`, objects are numbered as "
             "they are added.")
        .def("move", move, "handles"_a, "bounds"_a, "Gives objects new bounds. A stale handle raises KeyError.")
        .def(
            "remove",
            [](PyScene& self, const ArrayLike& handles) {
                const Array array = handles_of(handles);
                raise_if_stale(self.write(
                    [names = array.values<const Handle>()](Scene& scene) { return scene.remove(names).stale; }));
            },
            "handles"_a, "Their handles are stale from then on.")
        .def("set_layers", set_layers, "handles"_a, "layers"_a,
             "Gives objects a mask of 32 bits, for the rule `layers`.")
        .def(
            "clear",
            [](PyScene& self) {
                self.write([&](Scene& scene) {
                    scene.clear();
                    self.id_count = self.added = 0;
                });
            },
            "Removes every object, and numbers the next from 0.")
        .def(
            "optimize", [](PyScene& self) { self.write([](Scene& scene) { scene.optimize(); }); },
            "Call it after adding, and once a frame while objects move. Results are right without it, only slower.")
        .def("cull", cull_one, "view"_a, nb::kw_only(), "mask"_a = false,
             "The ids of the objects that a view may see, in no set order, or with `mask` a bool for each id.")
        .def("cull", cull_many, "view"_a, nb::kw_only(), "mask"_a = false,
             "For many views at once: a list of arrays of ids, or a mask with a row for each view.")
        .def("overlapping", overlapping_one, "shape"_a, nb::kw_only(), "layers"_a = all_layers,
             "The ids of the objects that touch one point, sphere or box.")
        .def("raycast", raycast, "origin"_a, "direction"_a, nb::kw_only(), "max_distance"_a.sig("numpy.inf") = infinity,
             "layers"_a = all_layers, "The nearest bound along a ray, or None.")
        .def("raycast_many", raycast_many, "origins"_a, "directions"_a, nb::kw_only(),
             "max_distance"_a.sig("numpy.inf") = infinity, "layers"_a = all_layers,
             "The ids and distances for rays of shape (N, 3), which may share one origin. A miss is infinitely far.")
        .def("__len__", [](const PyScene& self) { return self.read([](const Scene& scene) { return scene.size(); }); })
        .def(
            "__contains__",
            [](const PyScene& self, std::uint64_t handle) {
                return self.read([&](const Scene& scene) { return scene.contains(std::bit_cast<Handle>(handle)); });
            },
            "handle"_a);
}

} // namespace frusta::python
