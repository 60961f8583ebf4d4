#include "module.hpp"
#include "views.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <cmath>

namespace frusta::python {

using namespace nb::literals;

namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

Frustum valid(const Frustum& frustum) {
    raise_unless_ok(frustum.status(), "cannot make this frustum");
    return frustum;
}

// The library takes positions as floats. change(frustum, eye) gets the volume about its eye, where those are finest.
template <class Change>
Frustum near_eye(const Frustum& frustum, Change change) {
    const DVec3 eye = frustum.eye().value_or(zero);
    return valid(change(shifted(frustum, eye), eye).relative_to(frustum.origin()));
}

// Calls test(frustum, a Sphere or a Box).
template <class Test>
auto test_one(const Frustum& frustum, nb::handle bound, Test test) {
    const GivenBounds given(bound, "bound", GivenBounds::Count::one);
    const DVec3 eye = frustum.eye().value_or(zero);
    return given.as_plain(eye, [&](auto plain) { return test(shifted(frustum, eye), plain[0]); });
}

Vec3 direction_of(nb::handle given) { return offset_from(zero, point_of(given, "direction")); }

Plane plane_about(DVec3 origin, const double* plane) {
    const auto [x, y, z] = origin;
    return {offset_from(zero, {plane[0], plane[1], plane[2]}),
            static_cast<float>(plane[0] * x + plane[1] * y + plane[2] * z + plane[3])};
}

Frustum from_intrinsics(const ArrayLike& matrix, std::pair<double, double> size, const ArrayLike& world_to_camera,
                        double near_depth, double far_depth, const std::optional<ArrayLike>& distortion) {
    const auto k = doubles_of<9>(matrix, "K", {3, 3});
    if (k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
        throw nb::value_error("K must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]]");
    Intrinsics camera = {k[0], k[4], k[2], k[5], size.first, size.second, {}, k[1]};
    if (distortion) {
        const Array given = Array::of(Type::float64, *distortion, "distortion");
        if (given.size() > camera.distortion.size()) given.refuse("(N,) with N up to 14");
        std::ranges::copy(given.values<double>(), camera.distortion.begin());
    }
    return valid(Frustum::from_intrinsics(camera, pose_of(world_to_camera, "world_to_camera"), near_depth, far_depth));
}

Frustum from_planes(const ArrayLike& given) {
    const Array values = Array::of(Type::float64, given, "planes").expect({any, 4});
    std::vector<Plane> planes;
    double farthest = 0;
    for (std::size_t i = 0; i < values.size(); i += 4) {
        const double* plane = &values.values<double>()[i];
        planes.push_back(plane_about(zero, plane));
        const double distance = std::abs(plane[3]) / std::hypot(plane[0], plane[1], plane[2]);
        if (std::isfinite(distance) &&
            !std::ranges::equal(std::span(plane, 4), std::bit_cast<std::array<float, 4>>(planes.back())))
            farthest = std::max(farthest, distance);
    }
    // Rounding to float moved them, and there is no eye to round them about.
    const Frustum frustum = Frustum::from_planes(planes);
    return valid(farthest == 0 ? frustum : frustum.widened(static_cast<float>(0x1p-21 * farthest)));
}

Frustum through(const Frustum& frustum, const ArrayLike& polygon) {
    const Array corners = Array::of(Type::float64, polygon, "polygon").expect({any, 3});
    return near_eye(frustum, [&](const Frustum& local, DVec3 eye) {
        const Strided<DVec3> given(corners.data(), corners.size() / 3);
        std::vector<Vec3> points;
        for (std::size_t i = 0; i < given.count; ++i) points.push_back(offset_from(eye, given[i]));
        return local.through(points);
    });
}

Frustum shadow_casters(const Frustum& frustum, const std::optional<ArrayLike>& position,
                       const std::optional<ArrayLike>& direction, std::optional<float> half_angle, float range) {
    if ((!position && !direction) || half_angle.has_value() != (position && direction))
        nb::raise_type_error(
            "give a direction for the sun, a position for a lamp, or both and a half_angle for a spot");
    if (!position) return valid(frustum.shadow_casters(DirectionalLight{direction_of(*direction)}));
    return near_eye(frustum, [&](const Frustum& local, DVec3 eye) {
        const Vec3 lamp = offset_from(eye, point_of(*position, "position"));
        return direction ? local.shadow_casters(SpotLight{lamp, direction_of(*direction), *half_angle, range})
                         : local.shadow_casters(PointLight{lamp, range});
    });
}

std::optional<NDArray> corners(const Frustum& frustum) {
    const DVec3 eye = frustum.eye().value_or(zero);
    const Frustum local = shifted(frustum, eye);
    const Array result = Array::empty(Type::float64, {8, 3});
    for (std::size_t i = 0; i < 8; ++i) {
        const auto side = [i](std::size_t axis) { return static_cast<Side>(2 * axis + (i >> axis & 1)); };
        const std::optional<Vec3> corner = local.corner(side(0), side(1), side(2));
        if (!corner) return std::nullopt;
        reinterpret_cast<DVec3*>(result.data())[i] = {eye.x + corner->x, eye.y + corner->y, eye.z + corner->z};
    }
    return result.object();
}

void bind_enums(nb::module_& module) {
    nb::enum_<Depth>(module, "Depth", "The range that a projection matrix gives clip-space depth.")
        .value("ZERO_TO_ONE", Depth::zero_to_one, "Direct3D, Vulkan, Metal and WebGPU.")
        .value("MINUS_ONE_TO_ONE", Depth::minus_one_to_one, "OpenGL.");
    nb::enum_<Containment>(module, "Containment", "How much of a bound is in view.")
        .value("OUTSIDE", Containment::outside)
        .value("PARTIAL", Containment::partial)
        .value("INSIDE", Containment::inside);
    nb::enum_<Side>(module, "Side", "One of a camera's planes.")
        .value("LEFT", Side::left)
        .value("RIGHT", Side::right)
        .value("BOTTOM", Side::bottom)
        .value("TOP", Side::top)
        .value("NEAR", Side::near_plane)
        .value("FAR", Side::far_plane);
}

void bind_making(nb::class_<Frustum>& frustum) {
    frustum
        .def_static("from_intrinsics", from_intrinsics, "K"_a, "size"_a, "world_to_camera"_a, "near"_a = 0.0,
                    "far"_a.sig("numpy.inf") = endless, "distortion"_a = nb::none(),
                    R"(What a calibrated camera sees, in OpenCV's axes: x to the right, y down and z forward.

It holds the image of `size` = (width, height) whether the centre of the first pixel is at 0 or at 0.5.
`world_to_camera` is [R | t]. `near` and `far` are values of z. `distortion` is OpenCV's k1, k2, p1, p2, k3 and so on.)")
        .def_static(
            "from_matrix",
            [](const ArrayLike& matrix, Depth depth) {
                return valid(Frustum::from_matrix(matrix_of(matrix, "view_projection"), depth));
            },
            "view_projection"_a, "depth"_a, "What a renderer draws with the matrix `projection @ view`.")
        .def_static(
            "from_matrices",
            [](const ArrayLike& view, const ArrayLike& projection, Depth depth,
               const std::optional<ArrayLike>& origin) {
                const Matrix first = pose_of(view, "view");
                const Matrix second = matrix_of(projection, "projection");
                return valid(origin ? Frustum::from_matrices(first, second, depth, point_of(*origin, "origin"))
                                    : Frustum::from_matrices(first, second, depth));
            },
            "view"_a, "projection"_a, "depth"_a, "origin"_a = nb::none(),
            R"(What a renderer draws with these two matrices.

With an `origin`, even (0, 0, 0), the view matrix counts as exact, and bounds are relative to that point. Without one,
the margin allows for a shader that gets the matrices in float32, so it is wide far from (0, 0, 0).)")
        .def_static(
            "from_camera",
            [](const ArrayLike& position, const ArrayLike& direction, const ArrayLike& up, double vertical_fov,
               double aspect, double near_distance, double far_distance) {
                return valid(
                    Frustum::from_camera({point_of(position, "position"), point_of(direction, "direction"),
                                          point_of(up, "up"), vertical_fov, aspect, near_distance, far_distance}));
            },
            "position"_a, "direction"_a, "up"_a, "vertical_fov"_a, "aspect"_a, "near"_a = 0.0,
            "far"_a.sig("numpy.inf") = endless,
            "A perspective camera. The angle is in radians, and `aspect` is width over height.")
        .def_static("from_planes", from_planes, "planes"_a,
                    "The points p with `planes @ [*p, 1] >= 0`, for up to 32 planes of shape (N, 4).")
        .def_static(
            "enclosing", [](const Frustum& a, const Frustum& b) { return valid(Frustum::enclosing(a, b)); }, "a"_a,
            "b"_a, "One volume that holds both, such as the two cameras of a stereo pair.");
}

template <auto Change, class... Arguments>
Frustum changed(const Frustum& frustum, Arguments... arguments) {
    return valid((frustum.*Change)(arguments...));
}

void bind_volumes(nb::class_<Frustum>& frustum) {
    frustum
        .def("slice", changed<&Frustum::slice, float, float>, "near"_a, "far"_a,
             "The part between two distances along the camera's direction.")
        .def("through", through, "polygon"_a, "What is seen through a convex polygon of shape (N, 3), such as a door.")
        .def(
            "clipped",
            [](const Frustum& self, const ArrayLike& plane) {
                return near_eye(self, [&](const Frustum& local, DVec3 eye) {
                    return local.clipped(plane_about(eye, doubles_of<4>(plane, "plane").data()));
                });
            },
            "plane"_a, "The part with `plane @ [x, y, z, 1] >= 0`.")
        .def(
            "narrowed",
            [](const Frustum& self, float left, float bottom, float right, float top) {
                return valid(self.narrowed({left, bottom, right, top}));
            },
            "left"_a, "bottom"_a, "right"_a, "top"_a,
            "What a rectangle of the screen shows. The screen runs from -1 to 1 each way.")
        .def("widened", changed<&Frustum::widened, float>, "distance"_a, "Everything within a distance of this volume.")
        .def("widened_by_pixels", changed<&Frustum::widened_by_pixels, float, float, float>, "pixels"_a, "width"_a,
             "height"_a, "Everything within some pixels of this volume, on a screen of this size.")
        .def("shadow_casters", shadow_casters, nb::kw_only(), "position"_a = nb::none(), "direction"_a = nb::none(),
             "half_angle"_a = nb::none(), "range"_a.sig("numpy.inf") = infinity,
             R"(Everything that can throw a shadow into this volume.

Give the `direction` that sunlight travels, the `position` of a lamp, or both and a spot's `half_angle` in radians.)")
        .def(
            "seen_from", [](const Frustum& self, const Frustum& camera) { return self.seen_from(camera); }, "camera"_a,
            "The same volume, with distances and sizes measured as another camera measures them.")
        .def(
            "seen_from",
            [](const Frustum& self, const ArrayLike& position, const ArrayLike& direction) {
                const Frustum local = shifted(self, point_of(position, "position"));
                return valid(local.seen_from({0, 0, 0}, direction_of(direction)).relative_to(self.origin()));
            },
            "position"_a, "direction"_a, "The same volume, measured from an eye that looks along `direction`.")
        .def(
            "relative_to",
            [](const Frustum& self, const ArrayLike& origin) {
                return valid(self.relative_to(point_of(origin, "origin")));
            },
            "origin"_a, "The same volume, for bounds from which this point of the world has been subtracted.");
}

void bind_questions(nb::class_<Frustum>& frustum) {
    frustum
        .def(
            "intersects",
            [](const Frustum& self, const ArrayLike& bound, bool exact) {
                return test_one(self, bound, [exact](const Frustum& local, const auto& plain) {
                    return exact ? local.intersects_exact(plain) : local.intersects(plain);
                });
            },
            "bound"_a, nb::kw_only(), "exact"_a = false, "Whether cull() would keep one point, sphere or box.")
        .def(
            "classify",
            [](const Frustum& self, const ArrayLike& bound) {
                return test_one(self, bound,
                                [](const Frustum& local, const auto& plain) { return local.classify(plain); });
            },
            "bound"_a, "INSIDE only if all of one point, sphere or box is surely in view.")
        .def_prop_ro("empty", &Frustum::empty, "True only if nothing can be in view.")
        .def_prop_ro(
            "origin", [](const Frustum& self) { return to_numpy(self.origin()); },
            "The point of the world that bounds are relative to.")
        .def_prop_ro(
            "eye", [](const Frustum& self) { return self.eye() ? std::optional(to_numpy(*self.eye())) : std::nullopt; },
            "Where distances are measured from, if the volume knows.")
        .def_prop_ro("corners", corners,
                     "Shape (8, 3). Bits 0, 1 and 2 of the row choose right, top and far. None unless it is a camera's "
                     "frustum with a far plane.");
}

} // namespace

void bind_frustum(nb::module_& module) {
    bind_enums(module);
    nb::class_<Frustum> frustum(module, "Frustum",
                                "The convex volume that a camera, a portal or a light sees. It never changes.");
    bind_making(frustum);
    bind_volumes(frustum);
    bind_questions(frustum);
}

} // namespace frusta::python
