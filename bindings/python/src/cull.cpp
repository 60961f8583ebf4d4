// Questions to an array.
#include "module.hpp"
#include "views.hpp"

#include <nanobind/stl/optional.h>

namespace frusta::python {

using namespace nb::literals;

namespace {

using MaybeArray = std::optional<ArrayLike>;

struct Objects {
    GivenBounds bounds;
    Array layers;

    Objects(nb::handle given, const MaybeArray& matrices, const MaybeArray& given_layers)
        : bounds(given, matrices ? nb::handle(*matrices) : nb::none()) {
        if (bounds.size() > max_objects) raise_unless_ok(Status::too_many_objects, "bounds");
        if (given_layers) layers = Array::of(Type::uint32, *given_layers, "layers").expect({count()});
    }

    std::ptrdiff_t count() const { return static_cast<std::ptrdiff_t>(bounds.size()); }
};

// Pages that are never written take no memory, so it has room for every object until it is cut to size.
struct Indices {
    Array array;

    explicit Indices(const Objects& objects) : array(Array::empty(Type::uint32, {objects.count()})) {}

    IndexBuffer room() const { return {array.values<std::uint32_t>()}; }
    NDArray cut_to(const IndexBuffer& buffer) {
        array.shrink(buffer.count);
        return array.object();
    }
};

void cull_into(const Output& output, const GivenViews& views, const Objects& objects) {
    const CullOptions options = {objects.layers.values<const std::uint32_t>()};
    const nb::gil_scoped_release release;
    const DVec3 origin = objects.bounds.in_doubles() ? views.eye() : zero;
    raise_unless_ok(
        views.about(origin, [&](Views all) { return cull(all, objects.bounds.about(origin), output, options).status; }),
        "cannot cull");
}

NDArray mask_of(const GivenViews& view, const Objects& objects) {
    const Array bytes = Array::empty(Type::uint8, {(objects.count() + 63) / 64 * 8});
    cull_into(BitMask{{reinterpret_cast<std::uint64_t*>(bytes.data()), bytes.size() / 8}}, view, objects);
    const nb::object unpack = nb::module_::import_("numpy").attr("unpackbits");
    return nb::borrow<NDArray>(unpack(bytes.object(), nb::none(), objects.count(), "little").attr("view")("?"));
}

NDArray cull_one(const OneView& view, const ArrayLike& bounds, const MaybeArray& matrices, const MaybeArray& layers,
                 bool mask) {
    const Objects objects(bounds, matrices, layers);
    const GivenViews one(view);
    if (mask) return mask_of(one, objects);
    Indices indices(objects);
    IndexBuffer buffer = indices.room();
    cull_into(buffer, one, objects);
    return indices.cut_to(buffer);
}

ManyResults cull_many(const ManyViews& views, const ArrayLike& bounds, const MaybeArray& matrices,
                      const MaybeArray& layers, bool mask) {
    const Objects objects(bounds, matrices, layers);
    const std::vector<nb::object> items = items_of(views);
    const Array masks = Array::zeros(Type::boolean, {mask ? std::ssize(items) : 0, objects.count()});
    nb::list lists;
    in_batches(items, [&](const GivenViews& some, std::size_t first) {
        std::vector<Indices> indices;
        std::vector<IndexBuffer> buffers;
        for (std::size_t i = 0; i < some.size(); ++i) buffers.push_back(indices.emplace_back(objects).room());
        cull_into(buffers, some, objects);
        for (std::size_t i = 0; i < some.size() && !mask; ++i) lists.append(indices[i].cut_to(buffers[i]));
        const std::span<bool> rows = masks.values<bool>();
        const nb::gil_scoped_release release;
        for (std::size_t i = 0; i < some.size() && mask; ++i) {
            for (const std::uint32_t kept : buffers[i].indices.first(buffers[i].count))
                rows[(first + i) * objects.bounds.size() + kept] = true;
        }
    });
    return nb::borrow<ManyResults>(mask ? nb::handle(masks.object()) : lists);
}

NDArray overlapping_one(const ArrayLike& shape, const ArrayLike& bounds, const MaybeArray& matrices) {
    const GivenBounds given(shape, "shape", GivenBounds::Count::one);
    const Objects objects(bounds, matrices, std::nullopt);
    Indices indices(objects);
    IndexBuffer buffer = indices.room();
    {
        const nb::gil_scoped_release release;
        const DVec3 origin = objects.bounds.in_doubles() ? given.first_position() : zero;
        given.as_plain(origin, [&](auto plain) {
            raise_unless_ok(overlapping(plain[0], objects.bounds.about(origin), buffer).status, "shape");
        });
    }
    return indices.cut_to(buffer);
}

Verdict explain_one(const OneView& view, const ArrayLike& bound, std::uint32_t layers) {
    const GivenBounds given(bound, "bound", GivenBounds::Count::one);
    const GivenViews one(view);
    const nb::gil_scoped_release release;
    const DVec3 origin = given.in_doubles() ? one.eye() : zero;
    const Verdict verdict = one.about(origin, [&](Views views) {
        const Rules rules = views.rules(0) != nullptr ? *views.rules(0) : Rules();
        return given.as_plain(origin, [&](auto plain) { return explain(views.frustum(0), plain[0], rules, layers); });
    });
    raise_unless_ok(verdict.status, "cannot cull");
    return verdict;
}

nb::str text_of(const Verdict& verdict) {
    const nb::str side = verdict.side ? nb::str(" ({})").format(describe(*verdict.side)) : nb::str("");
    const nb::str amount = verdict.amount != 0 ? nb::str(", by {:.4g}").format(verdict.amount) : nb::str("");
    return nb::str("{}{}{}").format(describe(verdict.reason), side, amount);
}

void bind_verdict(nb::module_& module) {
    using Reason = Verdict::Reason;
    nb::enum_<Reason>(module, "Reason", "The first test that a bound failed.")
        .value("KEPT", Reason::kept)
        .value("EMPTY", Reason::empty)
        .value("LAYER", Reason::layer)
        .value("PLANE", Reason::plane)
        .value("TOO_NEAR", Reason::too_near)
        .value("TOO_FAR", Reason::too_far)
        .value("TOO_SMALL", Reason::too_small)
        .value("OFF_CORNER", Reason::off_corner)
        .value("OUT_OF_RANGE", Reason::out_of_range)
        .value("EMPTY_VIEW", Reason::empty_view)
        .value("HIDDEN", Reason::hidden)
        .value("PARTLY_OUTSIDE", Reason::partly_outside);
    nb::class_<Verdict>(module, "Verdict", "Why a bound was culled. Print it for a sentence.")
        .def_ro("reason", &Verdict::reason, "Reason.KEPT if it was not.")
        .def_ro("side", &Verdict::side, "The plane that it is farthest outside of, if that has a name.")
        .def_ro("amount", &Verdict::amount, "By how much it missed: pixels for TOO_SMALL, and else a distance.")
        .def("__str__", text_of)
        .def("__repr__", [](const Verdict& verdict) { return nb::str("<Verdict: {}>").format(text_of(verdict)); });
}

} // namespace

void bind_cull(nb::module_& module) {
    bind_verdict(module);
    module.def("cull", cull_one, "view"_a, "bounds"_a, nb::kw_only(), "matrices"_a = nb::none(),
               "layers"_a = nb::none(), "mask"_a = false,
               R"(The indices of the bounds that a view may see, ascending, or with `mask` a bool for each bound.

bounds: points (N, 3), spheres (N, 4) as x, y, z and radius, or boxes (N, 2, 3) as least and greatest corners.
matrices: (N, 4, 4) or (N, 3, 4). The bounds are then local: one for each matrix, or a single one for all.
layers: a mask of 32 bits for each bound.)");
    module.def("cull", cull_many, "view"_a, "bounds"_a, nb::kw_only(), "matrices"_a = nb::none(),
               "layers"_a = nb::none(), "mask"_a = false,
               "For many views at once: a list of arrays of indices, or a mask of shape (views, N).");
    module.def("overlapping", overlapping_one, "shape"_a, "bounds"_a, nb::kw_only(), "matrices"_a = nb::none(),
               "The indices of the bounds that touch one point, sphere or box, ascending.");
    module.def("explain", explain_one, "view"_a, "bound"_a, nb::kw_only(), "layers"_a = all_layers,
               "Why cull() drops one point, sphere or box, if it does.");
}

} // namespace frusta::python
