// NumPy arrays in and out. Only arrays.cpp sees NumPy's own interface.
#pragma once

#include <frusta/frusta.hpp>
#include <nanobind/nanobind.h>

#include <initializer_list>
#include <span>
#include <string>

namespace frusta::python {

namespace nb = nanobind;

inline bool is_anything(PyObject* /*object*/) { return true; }

// These take any object. They give the stubs their types.
class ArrayLike : public nb::object {
    NB_OBJECT_DEFAULT(ArrayLike, object, "numpy.typing.ArrayLike", is_anything)
};
class NDArray : public nb::object {
    NB_OBJECT_DEFAULT(NDArray, object, "numpy.typing.NDArray[typing.Any]", is_anything)
};

void import_numpy();

enum class Type { boolean, uint8, uint32, uint64, float32, float64 };

// In a shape, it matches every length.
inline constexpr std::ptrdiff_t any = -1;
using Shape = std::initializer_list<std::ptrdiff_t>;

// Owns a reference to an array. Errors call it by the name that it was given.
class Array {
public:
    Array() = default;

    // Of float32 or float64, with any strides. Only other types are copied.
    static Array of_floats(nb::handle given, const char* name);
    // Contiguous, and a copy unless it is so already. Integers have to fit the type.
    static Array of(Type type, nb::handle given, const char* name);
    // The caller's own contiguous array, to write to.
    static Array in_place(Type type, nb::handle given, const char* name);

    static Array empty(Type type, Shape shape);
    static Array zeros(Type type, Shape shape);

    Type type() const;
    std::span<const std::ptrdiff_t> shape() const;
    std::span<const std::ptrdiff_t> strides() const; // in bytes
    std::size_t size() const;
    std::byte* data() const;

    // For one that is contiguous. It is empty for no array.
    template <class T>
    std::span<T> values() const {
        return object_.is_valid() ? std::span(reinterpret_cast<T*>(data()), size()) : std::span<T>();
    }

    bool has_shape(Shape wanted) const;
    // Raises ValueError, as in "K must have shape (3, 3), not (9,)".
    [[noreturn]] void refuse(const std::string& shapes) const;
    Array expect(Shape wanted) const;

    // For a new array of one dimension.
    void shrink(std::size_t size);

    const NDArray& object() const { return object_; }

private:
    Array(PyObject* stolen, const char* name);

    NDArray object_;
    const char* name_ = "";
};

template <std::size_t Count>
std::array<double, Count> doubles_of(nb::handle given, const char* name, Shape shape = {Count}) {
    std::array<double, Count> values;
    std::memcpy(values.data(), Array::of(Type::float64, given, name).expect(shape).data(), sizeof values);
    return values;
}

inline DVec3 point_of(nb::handle given, const char* name) {
    const auto [x, y, z] = doubles_of<3>(given, name);
    return {x, y, z};
}

// From shape (4, 4), or (3, 4) without the last row.
Matrix matrix_of(nb::handle given, const char* name);

// The same for one that places something. The usual mistake is a matrix that is meant for row vectors.
Matrix pose_of(nb::handle given, const char* name);
void refuse_transposed(const Matrix& pose, const char* name);

NDArray to_numpy(DVec3 point);

// Raises ValueError for any status but ok.
void raise_unless_ok(Status status, const char* what);

} // namespace frusta::python
