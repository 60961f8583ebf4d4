// Draws the cells that a sheet covers into the depth grid, a band of rows at a time.

inline constexpr int tiles_in_strip = strip_size / tile_size;

// The cells of a band that a sheet covers.
class Coverage {
public:
    // Clears that band of the sheet. Returns about how many of its cells are covered twice.
    HWY_INLINE std::size_t take(const SheetGrid& sheet, int first_row, Rect changed) {
        constexpr std::size_t vectors = band_size / lanes;
        std::array<VI, vectors> windings;
        for (std::size_t i = 0; i < vectors; ++i) {
            windings[i] = hn::Load(DI(), sheet.windings_left + first_row + i * lanes);
            hn::Store(hn::Zero(DI()), DI(), sheet.windings_left + first_row + i * lanes);
        }
        const Word touched = std::exchange(sheet.touched_strips[first_row / band_size], 0);
        std::size_t twice = 0;
        for (int strip = changed.left / strip_size; strip <= changed.right / strip_size; ++strip) {
            if ((touched >> strip & 1) == 0) {
                // With no edge in them, all its rows have the same winding.
                for (std::size_t row = 0; row < tile_rows; ++row)
                    all_[row][strip] = any_[row][strip] = hn::GetLane(windings[0]) > 0 ? ~0U : 0;
            } else {
                for (std::size_t i = 0; i < vectors; ++i)
                    hn::Store(
                        Strips(sheet, static_cast<unsigned>(first_row + i * lanes), strip).take_covered(windings[i]),
                        DU(), &covered_[strip][i * lanes]);
                for (std::size_t row = 0; row < tile_rows; ++row) {
                    const auto [a, b, c, d] = pairs_of_rows(row, strip);
                    const Word all = a & b & c & d;
                    const Word any = a | b | c | d;
                    all_[row][strip] = static_cast<std::uint32_t>(all & all >> 32);
                    any_[row][strip] = static_cast<std::uint32_t>(any | any >> 32);
                }
            }
            for (const VI& winding : windings)
                twice += strip_size * hn::CountTrue(DI(), hn::Gt(winding, hn::Set(DI(), 1)));
        }
        return twice;
    }

    // Whether all the cells are covered, or any, for a vector of tiles in a row of the band.
    HWY_INLINE auto all(std::size_t row, int column) const {
        return hn::RebindMask(D(), hn::Eq(bytes_of(all_[row], column), hn::Set(DI(), 0xff)));
    }
    HWY_INLINE auto any(std::size_t row, int column) const {
        return hn::RebindMask(D(), hn::Ne(bytes_of(any_[row], column), hn::Zero(DI())));
    }

    // For a tile that is covered in part.
    HWY_INLINE Word cells_of(std::size_t row, unsigned column) const {
        Word cells = 0;
        const auto pairs = pairs_of_rows(row, column / tiles_in_strip);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            const Word two = pairs[i] >> column % tiles_in_strip * tile_size & 0xff000000ff;
            cells |= ((two | two >> 24) & 0xffff) << 16 * i;
        }
        return cells;
    }

    static constexpr std::size_t tile_rows = band_size / tile_size;

private:
    static constexpr std::size_t most_strips = longest_side / strip_size;
    using Bytes = std::array<std::uint32_t, most_strips + lanes>; // one for each tile

    HWY_INLINE std::array<Word, tile_size / 2> pairs_of_rows(std::size_t row, std::size_t strip) const {
        std::array<Word, tile_size / 2> pairs;
        std::memcpy(pairs.data(), &covered_[strip][row * tile_size], sizeof pairs);
        return pairs;
    }

    static HWY_INLINE VI bytes_of(const Bytes& bytes, int column) {
        return hn::PromoteTo(DI(), hn::LoadU(hn::Rebind<std::uint8_t, DI>(),
                                             reinterpret_cast<const std::uint8_t*>(bytes.data()) + column));
    }

    alignas(64) std::array<std::array<std::uint32_t, band_size>, most_strips> covered_;
    std::array<Bytes, tile_rows> all_, any_;
};

HWY_INLINE auto mask_of(Word bits) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(bits);
    return hn::LoadMaskBits(D(), bytes.data());
}

// Raises some cells of a tile to `nearness`, which is above the tile's least.
HWY_INLINE void cover_cells(const DepthGrid& grid, int tile, Word covered, float nearness) {
    const float least = grid.least[tile];
    const float greatest = grid.greatest[tile];
    grid.greatest[tile] = std::max(greatest, nearness);
    float* cells = grid.cells + static_cast<std::size_t>(tile) * run_size;
    const V raised = hn::Set(D(), nearness);
    if (!(greatest > least)) {
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < run_size; i += lanes)
            hn::Store(hn::IfThenElse(mask_of(covered >> i), raised, hn::Set(D(), least)), D(), cells + i);
        return;
    }
    V lowest = raised;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < run_size; i += lanes) {
        const V before = hn::Load(D(), cells + i);
        const V after = hn::IfThenElse(mask_of(covered >> i), hn::Max(before, raised), before);
        hn::Store(after, D(), cells + i);
        lowest = hn::Min(lowest, after);
    }
    grid.least[tile] = std::max(least, hn::GetLane(hn::MinOfLanes(D(), lowest)));
}

inline std::size_t commit(const SheetGrid& given_sheet, Rect changed, const DepthGrid& given_grid) {
    const SheetGrid sheet = given_sheet; // copies that the stores cannot change
    const DepthGrid grid = given_grid;
    const int last_column = changed.right / tile_size;
    std::size_t twice = 0;
    for (int first_row = changed.bottom & -band_size; first_row <= changed.top; first_row += band_size) {
        Coverage coverage;
        twice += coverage.take(sheet, first_row, changed);
        for (int column = changed.left / tile_size; column <= last_column; column += lanes) {
            const auto within = hn::FirstN(D(), static_cast<std::size_t>(last_column + 1 - column));
            alignas(64) std::array<float, Coverage::tile_rows * lanes> nearnesses;
            Word in_part = 0;
            FRUSTA_UNROLL
            for (std::size_t row = 0; row < Coverage::tile_rows; ++row) {
                const int tile = (first_row / tile_size + static_cast<int>(row)) * grid.columns() + column;
                // Farther by more than a float's rounding, and than a GPU's depth test could confuse. It is a NaN
                // where no footprint reached.
                const V found = hn::LoadU(D(), sheet.least + tile);
                const V nearness = hn::NegMulAdd(hn::Abs(found), hn::Set(D(), 0x1p-14F), found);
                hn::StoreU(hn::IfThenElse(within, hn::Set(D(), infinity), found), D(), sheet.least + tile);
                hn::Store(nearness, D(), &nearnesses[row * lanes]);

                const V least = hn::LoadU(D(), grid.least + tile);
                const V greatest = hn::LoadU(D(), grid.greatest + tile);
                const auto nearer = hn::And(within, hn::Gt(nearness, least));
                const auto whole = hn::And(nearer, coverage.all(row, column));
                hn::StoreU(hn::IfThenElse(whole, nearness, least), D(), grid.least + tile);
                hn::StoreU(hn::IfThenElse(whole, hn::Max(nearness, greatest), greatest), D(), grid.greatest + tile);
                in_part |= bits_of(D(), hn::AndNot(whole, hn::And(nearer, coverage.any(row, column)))) << row * lanes;
            }
            while (in_part != 0) {
                const std::size_t i = take_lowest(in_part);
                const int own_column = column + static_cast<int>(i % lanes);
                cover_cells(grid, (first_row / tile_size + static_cast<int>(i / lanes)) * grid.columns() + own_column,
                            coverage.cells_of(i / lanes, own_column), nearnesses[i]);
            }
        }
    }
    return twice;
}
