// Matrices as other libraries lay them out, taken without including those libraries.
#pragma once

#include "frusta/strided.hpp"

#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>

namespace frusta {

namespace detail {

template <class T>
concept Subscriptable = requires(T value) {
    value[0];
};

// The innermost type that subscripts reach. It is the matrix itself where there are none, as in XMMATRIX.
template <class T>
struct Entry {
    using type = T;
};
template <Subscriptable T>
struct Entry<T> : Entry<std::remove_cvref_t<decltype(std::declval<T&>()[0])>> {};

// Converts to Scalar and to nothing else.
template <class Scalar>
struct Only {
    template <std::same_as<Scalar> T>
    operator T() const;
};

// An aggregate whose first scalar is a Scalar.
template <class T, class Scalar>
concept StartsWith = std::is_aggregate_v<T> && requires {
    T{Only<Scalar>{}};
};

// A class does not tell what its scalars are, and two matrices of floats are as large as one of doubles.
template <class T, class Scalar>
concept MayHoldOnly = std::is_class_v<T> &&
    (std::same_as<Scalar, float> ? !StartsWith<T, double>
                                 : StartsWith<T, double> || (!StartsWith<T, float> && alignof(T) == alignof(double)));

template <class T, class Scalar>
concept EntriesAre = std::same_as<typename Entry<T>::type, Scalar> || MayHoldOnly<typename Entry<T>::type, Scalar>;

} // namespace detail

/// A type that is nothing but `Count` scalars.
template <class T, class Scalar, std::size_t Count = 16>
concept MatrixOf = sizeof(T) == Count * sizeof(Scalar) && std::is_standard_layout_v<T>&& detail::EntriesAre<T, Scalar>;

template <class T>
concept AnyMatrix = MatrixOf<T, float> || MatrixOf<T, double>;

template <class Range>
concept MatrixArray = MatrixOf < ElementOf<Range>,
float > ;

/// A 4x4 matrix with the translation in elements 12 to 14. `std::array<float, 16>`, `float[4][4]`, `glm::mat4`,
/// `XMFLOAT4X4`, `XMMATRIX` and their like, in float or double, convert to it.
struct Matrix {
    std::array<double, 16> elements = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

    Matrix() = default;
    template <AnyMatrix T>
    Matrix(const T& matrix) {
        std::array<std::conditional_t<MatrixOf<T, float>, float, double>, 16> scalars;
        std::memcpy(scalars.data(), static_cast<const void*>(std::addressof(matrix)), sizeof scalars);
        for (std::size_t i = 0; i < 16; ++i) elements[i] = static_cast<double>(scalars[i]);
    }
    template <class Scalar>
    Matrix(std::span<Scalar, 16> scalars) : Matrix(from_pointer(scalars.data())) {}

    /// Reads 16 values.
    template <std::floating_point Scalar>
    static Matrix from_pointer(const Scalar* scalars) {
        Matrix result;
        for (std::size_t i = 0; i < 16; ++i) result.elements[i] = static_cast<double>(scalars[i]);
        return result;
    }

    /// For a matrix with the translation in elements 3, 7 and 11.
    static Matrix from_transposed(const Matrix& matrix) {
        Matrix result;
        for (std::size_t i = 0; i < 16; ++i) result.elements[i] = matrix.elements[i % 4 * 4 + i / 4];
        return result;
    }
};

/// Where a world matrix of floats keeps its translation.
enum class MatrixLayout {
    columns_4x4, ///< Elements 12 to 14 of 16: glm::mat4, XMFLOAT4X4.
    rows_3x4,    ///< Elements 3, 7 and 11 of 12: XMFLOAT3X4, VkTransformMatrixKHR.
    columns_4x3, ///< Elements 9 to 11 of 12: glm::mat4x3, XMFLOAT4X3.
    rows_4x4,    ///< Elements 3, 7 and 11 of 16: a transposed 4x4.
};

constexpr std::size_t floats_in(MatrixLayout layout) {
    return layout == MatrixLayout::columns_4x4 || layout == MatrixLayout::rows_4x4 ? 16 : 12;
}

/// World matrices of floats, one for each object.
struct Matrices {
    Strided<float> first_elements;
    MatrixLayout layout = MatrixLayout::columns_4x4;

    Matrices() = default;
    Matrices(const void* first, std::size_t count, std::size_t byte_stride, MatrixLayout matrix_layout)
        : first_elements(first, count, byte_stride), layout(matrix_layout) {}
    /// Sixteen floats in rows have a last row, by whichever name.
    template <MatrixOf<float> T>
    Matrices(Strided<T> matrices, MatrixLayout matrix_layout = MatrixLayout::columns_4x4)
        : Matrices(matrices.data, matrices.count, matrices.stride,
                   matrix_layout == MatrixLayout::rows_3x4 ? MatrixLayout::rows_4x4 : matrix_layout) {}
    /// Twelve floats have two common layouts, so there is no default.
    template <MatrixOf<float, 12> T>
    Matrices(Strided<T> matrices, MatrixLayout matrix_layout)
        : Matrices(matrices.data, matrices.count, matrices.stride, matrix_layout) {}
    template <MatrixArray Range>
    Matrices(const Range& matrices) : Matrices(matrices, MatrixLayout::columns_4x4) {}
    template <class Range, class T = ElementOf<Range>>
    Matrices(const Range& matrices, MatrixLayout matrix_layout) : Matrices(Strided<T>(matrices), matrix_layout) {}

    std::size_t size() const { return first_elements.count; }
};

} // namespace frusta
