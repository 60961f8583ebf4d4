#include "bounds.hpp"

#include <algorithm>
#include <cmath>

namespace frusta::python {

GivenBounds::GivenBounds(nb::handle bounds, const char* name, Count count) : values_(Array::of_floats(bounds, name)) {
    read(count);
}

GivenBounds::GivenBounds(nb::handle bounds, nb::handle matrices) : values_(Array::of_floats(bounds, "bounds")) {
    if (matrices.is_none()) {
        read(Count::many);
        return;
    }
    const bool shared = values_.has_shape({3}) || values_.has_shape({4}) || values_.has_shape({2, 3});
    read(shared ? Count::one : Count::many);
    local_ = table_;
    if (local_.layout != Bounds::Layout::structs || local_.shape == Bounds::Shape::point) {
        as_plain(zero, [this]<class Bound>(std::span<const Bound> plain) {
            local_ = local_copy_.emplace<std::vector<Bound>>(plain.begin(), plain.end());
        });
    }
    read_matrices(matrices);
    if (!shared && table_.count != size()) raise_unless_ok(Status::length_mismatch, "bounds and matrices");
}

void GivenBounds::read(Count count) {
    const bool many = count == Count::many;
    if (many && values_.has_shape({0})) return; // an empty list
    const std::size_t skip = many && !values_.shape().empty() ? 1 : 0;
    const auto is = [&](Shape shape) { return std::ranges::equal(values_.shape().subspan(skip), shape); };
    if (!is({3}) && !is({4}) && !is({2, 3})) {
        values_.refuse(many ? "(N, 3) for points, (N, 4) for spheres or (N, 2, 3) for boxes"
                            : "(3,) for a point, (4,) for a sphere or (2, 3) for a box");
    }
    const auto strides = values_.strides();
    table_.shape = is({3}) ? Bounds::Shape::point : is({4}) ? Bounds::Shape::sphere : Bounds::Shape::box;
    table_.doubles = values_.type() == Type::float64;
    table_.count = many ? values_.shape()[0] : 1;
    table_.stride = many ? strides[0] : 0;
    const std::ptrdiff_t row = values_.shape().back();
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(values_in(table_.shape)); ++i)
        table_.first[i] = values_.data() + i / row * strides[skip] + i % row * strides.back();
}

// The margin of an instance leaves room to round its matrix to float.
void GivenBounds::read_matrices(nb::handle matrices) {
    matrices_ = Array::of_floats(matrices, "matrices");
    const bool square = matrices_.has_shape({any, 4, 4});
    if (!square && !matrices_.has_shape({any, 3, 4})) matrices_.refuse("(N, 4, 4) or (N, 3, 4)");
    const auto has_strides = [this](Shape inner) {
        return matrices_.type() == Type::float32 && matrices_.strides()[0] > 0 &&
               std::ranges::equal(matrices_.strides().subspan(1), inner);
    };
    const bool in_columns = square && has_strides({4, 16});
    if (!in_columns && !has_strides({16, 4})) matrices_ = Array::of(Type::float32, matrices_.object(), "matrices");
    const MatrixLayout layout = in_columns ? MatrixLayout::columns_4x4
                                : square   ? MatrixLayout::rows_4x4
                                           : MatrixLayout::rows_3x4;
    world_ = {matrices_.data(), static_cast<std::size_t>(matrices_.shape()[0]),
              static_cast<std::size_t>(matrices_.strides()[0]), layout};
    // If one is transposed then all are, so a few tell.
    const Strided<std::array<float, 16>> each(matrices_.data(), size(), world_.first_elements.stride);
    for (std::size_t i = 0; square && i < size(); i += size() / 4 + 1)
        refuse_transposed(in_columns ? Matrix(each[i]) : Matrix::from_transposed(each[i]), "matrices");
}

DVec3 GivenBounds::first_position() const {
    const auto [x, y, z] = as_plain(zero, [](auto plain) { return Strided<Vec3>(plain.data(), 1)[0]; });
    return std::isfinite(x + y + z) ? DVec3{x, y, z} : zero;
}

Bounds GivenBounds::about(DVec3 origin) const {
    if (!matrices_.object().is_valid()) return piece(0, table_.count, origin);
    const std::size_t stride = local_.count == 1 ? 0 : local_.stride;
    return local_.are_spheres() ? instances(Strided<Sphere>(local_.structs, size(), stride), world_)
                                : instances(Strided<Box>(local_.structs, size(), stride), world_);
}

Bounds GivenBounds::piece(std::size_t first, std::size_t count, DVec3 origin) const {
    BoundTable table = table_;
    for (std::size_t i = 0; i < values_in(table.shape); ++i)
        table.first[i] =
            static_cast<const std::byte*>(table.first[i]) + static_cast<std::ptrdiff_t>(first) * table.stride;
    table.count = count;
    table.origin = origin;
    return table;
}

} // namespace frusta::python
