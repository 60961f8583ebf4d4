// Transforms one box, in double. The lanes hold the rows of the matrix.

template <class Scalar>
HWY_NOINLINE Box transform_any_box(const Box& box, const Scalar* matrix) {
    return transformed_by_corners(box, Matrix::from_pointer(matrix));
}

template <class Scalar>
Box transform_box(const Box& box, const Scalar* matrix) {
#if HWY_HAVE_FLOAT64 && HWY_TARGET != HWY_SCALAR
    const hn::CappedTag<double, 4> rows;
    const hn::Rebind<float, decltype(rows)> floats;
    const std::array<const float*, 6> ends = {&box.min.x, &box.min.y, &box.min.z, &box.max.x, &box.max.y, &box.max.z};
    std::array<float, 4> lows;
    std::array<float, 4> highs;
    FRUSTA_UNROLL
    for (std::size_t row = 0; row < 3; row += hn::MaxLanes(rows)) {
        const auto column = [&](std::size_t index) HWY_ATTR {
            if constexpr (std::same_as<Scalar, float>) {
                return hn::PromoteTo(rows, hn::LoadU(floats, matrix + 4 * index + row));
            } else {
                return hn::LoadU(rows, matrix + 4 * index + row);
            }
        };
        auto low = column(3);
        auto high = low;
        auto terms = hn::Abs(low);
        FRUSTA_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto from = hn::Mul(column(axis), hn::PromoteTo(rows, hn::Set(floats, *ends[axis])));
            const auto to = hn::Mul(column(axis), hn::PromoteTo(rows, hn::Set(floats, *ends[axis + 3])));
            low = hn::Add(low, hn::Min(from, to));
            high = hn::Add(high, hn::Max(from, to));
            terms = hn::Add(terms, hn::Add(hn::Abs(from), hn::Abs(to)));
        }
        // Both sides share one error, which would lose the near side of a huge box. The last row has to give 1.
        static constexpr std::array<double, 4> most_terms = {1e9, 1e9, 1e9, 1};
        static constexpr std::array<double, 4> least_low = {-2e9, -2e9, -2e9, 1};
        const auto ordinary =
            hn::And(hn::Le(terms, hn::LoadU(rows, &most_terms[row])), hn::Ge(low, hn::LoadU(rows, &least_low[row])));
        if (HWY_UNLIKELY(!hn::AllTrue(rows, ordinary))) return transform_any_box(box, matrix);
        const auto error = hn::MulAdd(hn::Set(rows, double_error), terms, hn::Set(rows, rounding_room(0)));
        const auto room = [&](auto end)
                              HWY_ATTR { return hn::MulAdd(hn::Set(rows, rounding_share), hn::Abs(end), error); };
        hn::StoreU(hn::DemoteTo(floats, hn::Sub(low, room(low))), floats, &lows[row]);
        hn::StoreU(hn::DemoteTo(floats, hn::Add(high, room(high))), floats, &highs[row]);
    }
    // In the two pieces in which the caller will copy it, or that copy would wait for the stores.
    const hn::Full128<float> four;
    const hn::Half<decltype(four)> two;
    const auto high = hn::LoadU(four, highs.data());
    Box result;
    hn::StoreU(hn::IfThenElse(hn::FirstN(four, 3), hn::LoadU(four, lows.data()), hn::Broadcast<0>(high)), four,
               &result.min.x);
    hn::StoreU(hn::LowerHalf(two, hn::ShiftRightLanes<1>(four, high)), two, &result.max.y);
    return result;
#else
    return transform_any_box(box, matrix);
#endif
}
