// Finds the cells that an outline winds around and does not touch. Each lane holds a strip of another row.

// The rows are stored in bands, which fill whole vectors and whole tiles.
inline constexpr int band_size = std::max<int>(lanes, tile_size);

// The strips of some rows in one column of strips.
class Strips {
public:
    HWY_INLINE Strips(const SheetGrid& sheet, unsigned row, unsigned strip)
        : values_(sheet.strips +
                  (row / band_size * (static_cast<unsigned>(sheet.width) / strip_size) + strip) *
                      SheetGrid::values_per_strip * band_size +
                  row % band_size) {}

    // The outline touches some cells. It crosses the middle of the row before the cells of `after`, and so in this
    // strip if `crosses_here`. `direction` is 1 where it enters the sheet, and else -1.
    HWY_INLINE void add(VU touched, VU after, VU crosses_here, int direction) const {
        const VU borrows = hn::Set(DU(), direction < 0 ? ~0U : 0);
        VU carry = after;
        FRUSTA_UNROLL
        for (int bit = 0; bit < 3; ++bit) {
            const VU before = load(count + bit);
            store(count + bit, hn::Xor(before, carry));
            carry = hn::And(carry, bit < 2 ? hn::Xor(before, borrows) : hn::Not(hn::Xor(before, borrows)));
        }
        // The count is in two's complement. A cell where it overflows is given up.
        store(touches, hn::Or(load(touches), hn::Or(touched, carry)));
        store(sum, hn::Add(load(sum), hn::And(crosses_here, hn::Set(DU(), static_cast<std::uint32_t>(direction)))));
    }

    // Returns the covered cells, and clears the strips. `winding` is that at their start, and becomes that at their
    // end.
    HWY_INLINE VU take_covered(VI& winding) const {
        // Whether count + winding >= 1, compared from the lowest bit up. Both sides are raised by 4.
        const VI needed = hn::Min(hn::Max(hn::Sub(hn::Set(DI(), 5), winding), hn::Zero(DI())), hn::Set(DI(), 8));
        const auto needs = [needed](int bit)
                               HWY_ATTR { return hn::RebindMask(DU(), hn::TestBit(needed, hn::Set(DI(), 1 << bit))); };
        VU enough = hn::Set(DU(), ~0U);
        FRUSTA_UNROLL
        for (int bit = 0; bit < 3; ++bit) {
            const VU has = bit < 2 ? load(count + bit) : hn::Not(load(count + bit));
            enough = hn::IfThenElse(needs(bit), hn::And(has, enough), hn::Or(has, enough));
        }
        const VU covered = hn::IfThenZeroElse(needs(3), hn::AndNot(load(touches), enough));
        winding = hn::Add(winding, hn::BitCast(DI(), load(sum)));
        FRUSTA_UNROLL
        for (int value = 0; value < SheetGrid::values_per_strip; ++value) store(value, hn::Zero(DU()));
        return covered;
    }

private:
    static constexpr int touches = 0, count = 1, sum = 4;

    HWY_INLINE VU load(int value) const { return hn::Load(DU(), values_ + value * band_size); }
    HWY_INLINE void store(int value, VU bits) const { hn::Store(bits, DU(), values_ + value * band_size); }

    std::uint32_t* values_;
};

// The bits of a strip from a position on, which may lie outside it.
HWY_INLINE VU bits_from(VI position) {
    const VU shift = hn::BitCast(DU(), hn::Min(hn::Max(position, hn::Zero(DI())), hn::Set(DI(), 31)));
    return hn::IfThenElseZero(hn::RebindMask(DU(), hn::Lt(position, hn::Set(DI(), 32))),
                              hn::Shl(hn::Set(DU(), ~0U), shift));
}

// For positions that are at most twice the guard band before the screen.
HWY_INLINE int cell_of(float position) { return static_cast<int>(position + 4 * guard_band) - 4 * guard_band; }

// Returns the cells that it may have changed.
HWY_INLINE Rect add_edge(const SheetGrid& sheet, const OutlineEdge& edge) {
    // With the inside on its left, an edge that runs down is where a row enters the sheet.
    const int direction = edge.to_y < edge.from_y ? 1 : -1;
    const float error = edge.error + 1.0F / 128; // and this kernel's own rounding
    const float low_y = std::min(edge.from_y, edge.to_y);
    const float high_y = std::max(edge.from_y, edge.to_y);
    const Rect cells = {std::max(cell_of(std::min(edge.from_x, edge.to_x) - error), 0),
                        std::max(cell_of(low_y - error), 0),
                        std::min(cell_of(std::max(edge.from_x, edge.to_x) + error), sheet.width - 1),
                        std::min(cell_of(high_y + error), sheet.height - 1)};
    const float run = edge.to_x - edge.from_x;
    const float per_row = 1 / std::copysign(std::max(high_y - low_y, 1e-6F), edge.to_y - edge.from_y);
    const auto x_at = [&](V y) HWY_ATTR {
        const V share = hn::Mul(hn::Sub(y, hn::Set(D(), edge.from_y)), hn::Set(D(), per_row));
        return hn::MulAdd(hn::Min(hn::Max(share, hn::Zero(D())), hn::Set(D(), 1)), hn::Set(D(), run),
                          hn::Set(D(), edge.from_x));
    };

    for (int row = cells.bottom & -static_cast<int>(lanes); row <= cells.top; row += lanes) {
        const V y = hn::Add(hn::Iota(D(), 0), hn::Set(D(), static_cast<float>(row)));
        const V middle = hn::Add(y, hn::Set(D(), 0.5F));
        const VU crosses = hn::BitCast(DU(), hn::VecFromMask(D(), hn::And(hn::Le(hn::Set(D(), low_y), middle),
                                                                          hn::Lt(middle, hn::Set(D(), high_y)))));
        if (cells.right < 0) {
            std::int32_t* windings = sheet.windings_left + row;
            hn::Store(hn::Add(hn::Load(DI(), windings), hn::And(hn::BitCast(DI(), crosses), hn::Set(DI(), direction))),
                      DI(), windings);
            continue;
        }
        const V below = hn::Sub(y, hn::Set(D(), error));
        const V above = hn::Add(y, hn::Set(D(), 1 + error));
        const V a = x_at(below);
        const V b = x_at(above);
        const auto touches =
            hn::RebindMask(DI(), hn::And(hn::Ge(above, hn::Set(D(), low_y)), hn::Le(below, hn::Set(D(), high_y))));
        // The cells that the edge touches do not count, so the first of them serves as the place where it crosses.
        const VI first =
            hn::Max(nearest_integer(hn::Sub(hn::Min(a, b), hn::Set(D(), error + 0.5F))), hn::Set(DI(), cells.left));
        const VI end = hn::IfThenElseZero(touches, nearest_integer(hn::Add(hn::Max(a, b), hn::Set(D(), error + 0.5F))));

        int first_strip = cells.left / strip_size;
        int last_strip = cells.right / strip_size;
        if (last_strip > first_strip + 1) {
            first_strip = hn::GetLane(hn::MinOfLanes(DI(), first)) / strip_size;
            last_strip = std::min(last_strip, std::max(hn::GetLane(hn::MaxOfLanes(DI(), end)), 0) / strip_size);
        }
        for (int strip = first_strip; strip <= last_strip; ++strip) {
            const VI start = hn::Set(DI(), strip * strip_size);
            const VU after = bits_from(hn::Sub(first, start));
            const VU here = hn::IfThenElseZero(
                hn::RebindMask(DU(), hn::Eq(hn::ShiftRight<5>(first), hn::Set(DI(), strip))), crosses);
            Strips(sheet, row, strip)
                .add(hn::AndNot(bits_from(hn::Sub(end, start)), after), hn::And(after, here), here, direction);
            sheet.touched_strips[row / band_size] |= Word{1} << strip;
        }
    }
    return cells;
}

inline void add_outline(const SheetGrid& given, std::span<const OutlineEdge> edges, Rect& changed) {
    const SheetGrid sheet = given; // a copy that the stores cannot change
    Rect all = changed;
    for (const OutlineEdge& edge : edges) {
        const Rect cells = add_edge(sheet, edge);
        all = {std::min(all.left, cells.left), std::min(all.bottom, cells.bottom), std::max(all.right, cells.right),
               std::max(all.top, cells.top)};
    }
    changed = all;
}
