// Decides the exact test for most boxes, by planes that face inwards.

inline Decided test_bevels(std::span<const Plane> bevels, float error, const ColumnView& columns) {
    constexpr std::size_t vectors = std::min(run_size / lanes, std::size_t{4});
    const BoxColumnReader reader = {{columns.columns}};
    const std::size_t last = (columns.count - 1) / lanes * lanes;
    Decided decided = {0, 0};
    for (std::size_t first = 0; first < columns.count; first += vectors * lanes) {
        const auto start_of = [&](std::size_t vector) { return std::min(first + vector * lanes, last); };
        std::array<V, vectors> depths;
        depths.fill(hn::Set(D(), infinity));
        for (const auto& [normal, offset] : bevels) {
            const PlaneLanes<D> plane = {hn::Set(D(), normal.x), hn::Set(D(), normal.y), hn::Set(D(), normal.z),
                                         hn::Set(D(), offset)};
            const auto column = [&](std::size_t axis, float slope) {
                return columns.columns[axis + 3 * static_cast<std::size_t>(slope > 0)];
            };
            const CornerColumns innermost = {column(0, normal.x), column(1, normal.y), column(2, normal.z)};
            FRUSTA_UNROLL
            for (std::size_t i = 0; i < vectors; ++i)
                depths[i] = hn::Min(depths[i], innermost.value(plane, start_of(i)));
        }
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < vectors; ++i) {
            const BoxLanes<D> box = reader.read(From{start_of(i)});
            const auto reach = [&box](std::size_t axis)
                                   HWY_ATTR { return hn::Max(hn::Neg(box.values[axis]), box.values[axis + 3]); };
            const V margin =
                hn::MulAdd(manhattan(D(), reach(0), reach(1), reach(2)), hn::Set(D(), error), hn::Set(D(), 1e-30F));
            const auto limit = hn::Set(DU(), std::bit_cast<std::uint32_t>(largest_float));
            const Word ordinary = bits_of(DU(), hn::Eq(hn::Max(box.longest_side_bits(), limit), limit));
            decided.outside |= (ordinary & bits_of(D(), hn::Lt(depths[i], hn::Neg(margin)))) << start_of(i);
            decided.touching |= (ordinary & bits_of(D(), hn::Gt(depths[i], margin))) << start_of(i);
        }
    }
    return decided;
}
