#include "arrays.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>
#include <cmath>

namespace frusta::python {
namespace {

static_assert(sizeof(npy_intp) == sizeof(std::ptrdiff_t));

struct TypeInfo {
    int number;
    const char* name;
};
constexpr std::array<TypeInfo, 6> types = {{{NPY_BOOL, "bool"},
                                            {NPY_UINT8, "uint8"},
                                            {NPY_UINT32, "uint32"},
                                            {NPY_UINT64, "uint64"},
                                            {NPY_FLOAT32, "float32"},
                                            {NPY_FLOAT64, "float64"}}};

const TypeInfo& info(Type type) { return types[static_cast<std::size_t>(type)]; }

PyArrayObject* raw(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }

nb::object checked(PyObject* result) {
    if (result == nullptr) nb::raise_python_error();
    return nb::steal(result);
}

bool has_type(nb::handle array, Type type) {
    return PyArray_TYPE(raw(array)) == info(type).number && PyArray_ISNOTSWAPPED(raw(array));
}

nb::object as_numbers(nb::handle given, const char* name) {
    nb::object array = PyArray_Check(given.ptr()) ? nb::borrow(given)
                                                  : checked(PyArray_FromAny(given.ptr(), nullptr, 0, 0, 0, nullptr));
    // Such as the fields x, y and z of a PLY file's vertices.
    if (PyArray_HASFIELDS(raw(array)))
        array = nb::module_::import_("numpy.lib.recfunctions").attr("structured_to_unstructured")(array);
    if (!PyArray_ISNUMBER(raw(array)) || PyArray_ISCOMPLEX(raw(array)))
        nb::raise_type_error("%s must be an array of real numbers, not %s of dtype %s", name,
                             nb::inst_name(given).c_str(), nb::str(array.attr("dtype")).c_str());
    return array;
}

PyObject* converted(nb::handle array, Type type) {
    return PyArray_FromArray(raw(array), PyArray_DescrFromType(info(type).number),
                             NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST);
}

void check_integers(nb::handle array, Type type, const char* name) {
    if (PyArray_SIZE(raw(array)) == 0 || PyArray_CanCastSafely(PyArray_TYPE(raw(array)), info(type).number)) return;
    if (!PyArray_ISINTEGER(raw(array))) nb::raise_type_error("%s must be integers", name);
    const nb::int_ most(type == Type::uint32 ? UINT32_MAX : UINT64_MAX);
    if (nb::int_(array.attr("min")()) < nb::int_(0) || nb::int_(array.attr("max")()) > most)
        throw nb::value_error((std::string(name) + " must fit " + info(type).name).c_str());
}

std::string text_of(std::span<const std::ptrdiff_t> shape) {
    std::string text;
    for (const std::ptrdiff_t length : shape)
        text.append(text.empty() ? "" : ", ").append(length == any ? "N" : std::to_string(length));
    return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

const npy_intp* lengths(Shape shape) { return reinterpret_cast<const npy_intp*>(shape.begin()); }

} // namespace

void import_numpy() {
    if (PyArray_ImportNumPyAPI() < 0) nb::raise_python_error();
}

Array::Array(PyObject* stolen, const char* name) : object_(nb::borrow<NDArray>(checked(stolen))), name_(name) {}

Array Array::of_floats(nb::handle given, const char* name) {
    nb::object array = as_numbers(given, name);
    const bool as_it_is = has_type(array, Type::float32) || has_type(array, Type::float64);
    return {as_it_is ? array.release().ptr() : converted(array, Type::float64), name};
}

Array Array::of(Type type, nb::handle given, const char* name) {
    const nb::object array = as_numbers(given, name);
    if (type == Type::uint32 || type == Type::uint64) check_integers(array, type, name);
    return {converted(array, type), name};
}

Array Array::in_place(Type type, nb::handle given, const char* name) {
    if (!PyArray_Check(given.ptr()) || !has_type(given, type) || !PyArray_ISCARRAY(raw(given)))
        nb::raise_type_error("%s must be a contiguous, writable array of %s", name, info(type).name);
    return {given.inc_ref().ptr(), name};
}

Array Array::empty(Type type, Shape shape) {
    return {PyArray_SimpleNew(static_cast<int>(shape.size()), lengths(shape), info(type).number), ""};
}

Array Array::zeros(Type type, Shape shape) {
    return {PyArray_ZEROS(static_cast<int>(shape.size()), lengths(shape), info(type).number, 0), ""};
}

Type Array::type() const {
    return static_cast<Type>(std::ranges::find(types, PyArray_TYPE(raw(object_)), &TypeInfo::number) - types.begin());
}

std::span<const std::ptrdiff_t> Array::shape() const {
    return {reinterpret_cast<const std::ptrdiff_t*>(PyArray_DIMS(raw(object_))),
            static_cast<std::size_t>(PyArray_NDIM(raw(object_)))};
}

std::span<const std::ptrdiff_t> Array::strides() const {
    return {reinterpret_cast<const std::ptrdiff_t*>(PyArray_STRIDES(raw(object_))), shape().size()};
}

std::size_t Array::size() const { return static_cast<std::size_t>(PyArray_SIZE(raw(object_))); }

std::byte* Array::data() const { return static_cast<std::byte*>(PyArray_DATA(raw(object_))); }

bool Array::has_shape(Shape wanted) const {
    return std::ranges::equal(wanted, shape(), [](std::ptrdiff_t a, std::ptrdiff_t b) { return a == any || a == b; });
}

void Array::refuse(const std::string& shapes) const {
    throw nb::value_error((std::string(name_) + " must have shape " + shapes + ", not " + text_of(shape())).c_str());
}

Array Array::expect(Shape wanted) const {
    if (!has_shape(wanted)) refuse(text_of(wanted));
    return *this;
}

void Array::shrink(std::size_t size) {
    auto length = static_cast<npy_intp>(size);
    PyArray_Dims dimensions = {&length, 1};
    checked(PyArray_Resize(raw(object_), &dimensions, 0, NPY_CORDER));
}

Matrix matrix_of(nb::handle given, const char* name) {
    const Array array = Array::of(Type::float64, given, name);
    if (!array.has_shape({4, 4}) && !array.has_shape({3, 4})) array.refuse("(4, 4) or (3, 4)");
    Matrix rows;
    std::ranges::copy(array.values<double>(), rows.elements.begin());
    return Matrix::from_transposed(rows);
}

void refuse_transposed(const Matrix& pose, const char* name) {
    const auto& m = pose.elements;
    if (std::abs(m[3]) + std::abs(m[7]) + std::abs(m[11]) > 1e-5 && m[12] == 0 && m[13] == 0 && m[14] == 0)
        throw nb::value_error((std::string(name) + ": the translation is in the last row. Pass the transpose").c_str());
}

Matrix pose_of(nb::handle given, const char* name) {
    const Matrix pose = matrix_of(given, name);
    refuse_transposed(pose, name);
    return pose;
}

NDArray to_numpy(DVec3 point) {
    const Array array = Array::empty(Type::float64, {3});
    std::memcpy(array.data(), &point, sizeof point);
    return array.object();
}

void raise_unless_ok(Status status, const char* what) {
    if (status != Status::ok) throw nb::value_error((std::string(what) + ": " + describe(status)).c_str());
}

} // namespace frusta::python
