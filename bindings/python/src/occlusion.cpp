#include "module.hpp"
#include "views.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace frusta::python {

using namespace nb::literals;

namespace {

using MaybeArray = std::optional<ArrayLike>;

// Occluders are floats. Positions that floats cannot hold are rounded about the first of them, and culls allow for
// how far that moved any.
struct Rounding {
    DVec3 origin = zero;
    double error = 0;

    Matrix placed_by(Matrix world) const {
        auto& m = world.elements;
        for (std::size_t i = 0; i < 4; ++i) m[12 + i] += m[i] * origin.x + m[4 + i] * origin.y + m[8 + i] * origin.z;
        return world;
    }

    float error_under(const Matrix& world) const {
        double stretch = 0;
        for (std::size_t i = 0; i < 12; ++i) stretch += std::abs(world.elements[i]);
        return std::isfinite(stretch * error) ? static_cast<float>(std::min(stretch * error, 1e30)) : 0;
    }
};

Rounding round_to(std::vector<Vec3>& points, const Array& doubles) {
    const Strided<DVec3> given(doubles.data(), doubles.size() / 3);
    points.resize(given.count);
    const auto round_about = [&](DVec3 origin) {
        Rounding rounding = {origin};
        for (std::size_t i = 0; i < given.count; ++i) {
            const auto [x, y, z] = points[i] = offset_from(origin, given[i]);
            rounding.error = std::max({rounding.error, std::abs(given[i].x - origin.x - x),
                                       std::abs(given[i].y - origin.y - y), std::abs(given[i].z - origin.z - z)});
        }
        return rounding;
    };
    const Rounding plain = round_about(zero);
    return plain.error == 0 ? plain : round_about(given[0]);
}

struct PyMesh {
    OccluderMesh mesh;
    Rounding rounding;
};

struct OccluderEntry {
    std::shared_ptr<const PyMesh> mesh; // none for a box
    Rounding rounding;
};

struct OccluderEntries {
    Occluders occluders;
    std::unordered_map<std::uint64_t, OccluderEntry> entries;
    float greatest_error = 0;

    void place(std::uint64_t handle, const Matrix& world) {
        const auto entry = entries.find(handle);
        if (entry == entries.end()) throw nb::key_error("the handle names no occluder");
        occluders.move(std::bit_cast<Handle>(handle), entry->second.rounding.placed_by(world));
        greatest_error = std::max(greatest_error, entry->second.rounding.error_under(world));
    }

    template <class Occluder>
    std::uint64_t add(const Occluder& occluder, OccluderEntry entry, const Matrix& world) {
        const Handle handle = occluders.add(occluder);
        try {
            entries.emplace(std::bit_cast<std::uint64_t>(handle), std::move(entry));
        } catch (...) {
            occluders.remove(handle);
            throw;
        }
        place(std::bit_cast<std::uint64_t>(handle), world);
        return std::bit_cast<std::uint64_t>(handle);
    }
};
using PyOccluders = Guarded<OccluderEntries>;

Matrix world_of(const MaybeArray& world) { return world ? pose_of(*world, "world") : Matrix(); }

void make_mesh(PyMesh* self, const ArrayLike& positions, const ArrayLike& triangles, bool two_sided) {
    const Array corners = Array::of(Type::uint32, triangles, "triangles");
    if (!corners.has_shape({any, 3}) && !corners.has_shape({any})) corners.refuse("(M, 3)");
    std::vector<Vec3> points;
    const Rounding rounding = round_to(points, Array::of(Type::float64, positions, "positions").expect({any, 3}));
    const std::span<const std::uint32_t> indices = corners.values<const std::uint32_t>();
    const nb::gil_scoped_release release;
    OccluderMesh mesh(points, indices, two_sided ? Faces::both : Faces::front);
    raise_unless_ok(mesh.status(), "cannot make this mesh");
    new (self) PyMesh{std::move(mesh), rounding};
}

std::uint64_t add_box(PyOccluders& self, const ArrayLike& box, const MaybeArray& world) {
    std::vector<Vec3> corners;
    const Rounding rounding = round_to(corners, Array::of(Type::float64, box, "box").expect({2, 3}));
    return self.write([&, matrix = world_of(world)](OccluderEntries& all) {
        return all.add(Box{corners[0], corners[1]}, {nullptr, rounding}, matrix);
    });
}

void draw(SharedOcclusion& self, const Frustum& frustum, const PyOccluders& occluders) {
    self.write([&](DrawnOcclusion& drawn) {
        const std::shared_lock lock(occluders.mutex);
        drawn.rounding = occluders.value.greatest_error;
        raise_unless_ok(drawn.occlusion.draw(frustum, occluders.value.occluders), "cannot draw for this frustum");
    });
}

NDArray depths(const SharedOcclusion& self) {
    std::vector<float> values;
    const Occlusion::Stats stats = self.read([&](const DrawnOcclusion& drawn) {
        values.resize(std::size_t{drawn.occlusion.stats().width} * drawn.occlusion.stats().height);
        drawn.occlusion.read_depths(values);
        return drawn.occlusion.stats();
    });
    const Array image = Array::empty(Type::float32, {static_cast<int>(stats.height), static_cast<int>(stats.width)});
    std::ranges::copy(values, image.values<float>().begin());
    return image.object();
}

} // namespace

void bind_occlusion(nb::module_& module) {
    nb::class_<PyMesh>(module, "OccluderMesh", "An opaque triangle mesh, prepared once for any number of occluders.")
        .def("__init__", make_mesh, "positions"_a, "triangles"_a, nb::kw_only(), "two_sided"_a = false,
             R"(From positions (N, 3) and indices (M, 3).

Unless it is `two_sided`, a triangle a, b, c hides only when seen from the side that cross(b - a, c - a) points to.)");

    nb::class_<PyOccluders>(module, "Occluders", "The things that hide others. Any threads may share them.")
        .def(nb::init<>())
        .def(
            "add",
            [](PyOccluders& self, const std::shared_ptr<const PyMesh>& mesh, const MaybeArray& world) {
                return self.write([&, matrix = world_of(world)](OccluderEntries& all) {
                    return all.add(mesh->mesh, {mesh, mesh->rounding}, matrix);
                });
            },
            "mesh"_a, "world"_a = nb::none(), "Adds a mesh, placed by a matrix, and returns its handle.")
        .def("add", add_box, "box"_a, "world"_a = nb::none(), "Adds a box of shape (2, 3) that is opaque all through.")
        .def(
            "move",
            [](PyOccluders& self, std::uint64_t handle, const ArrayLike& world) {
                self.write([&, matrix = pose_of(world, "world")](OccluderEntries& all) { all.place(handle, matrix); });
            },
            "handle"_a, "world"_a, "Gives an occluder another matrix. A stale handle raises KeyError.")
        .def(
            "remove",
            [](PyOccluders& self, std::uint64_t handle) {
                self.write([&](OccluderEntries& all) {
                    if (!all.occluders.remove(std::bit_cast<Handle>(handle)))
                        throw nb::key_error("the handle names no occluder");
                    all.entries.erase(handle);
                });
            },
            "handle"_a, "Its handle is stale from then on.")
        .def("__len__", [](const PyOccluders& self) {
            return self.read([](const OccluderEntries& all) { return all.occluders.size(); });
        });

    nb::class_<SharedOcclusion>(module, "Occlusion",
                                "What the occluders hide in one view. Name it in that view's rules.")
        .def(
            "__init__",
            [](SharedOcclusion* self, std::uint32_t width, std::uint32_t height, std::size_t budget,
               std::size_t objects) {
                (new (self) SharedOcclusion())->value.occlusion.set_options({width, height, budget, objects});
            },
            nb::kw_only(), "width"_a = 0, "height"_a = 0, "budget"_a = OcclusionOptions().budget, "objects"_a = 0,
            R"(More cells and a larger budget hide more, and take longer. Nothing visible is lost at any size.

`objects` is about how many are culled with it, which decides how much work pays. With 0, it is guessed.)")
        .def("draw", draw, "frustum"_a, "occluders"_a, "Replaces what was drawn.")
        .def("depths", depths,
             "For each cell, the depth beyond which all of it is hidden, or infinity. Row 0 is the bottom.");
}

} // namespace frusta::python
