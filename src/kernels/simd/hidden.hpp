// Tests bounds against a depth grid. A bound is hidden if every cell of the rectangle around it is nearer than its
// nearest point.

inline void summarize(const DepthGrid& grid) {
    const std::size_t size = grid.tiles_with_spare();
    const auto columns = static_cast<std::size_t>(grid.columns());
    for (std::size_t i = 0; i < columns * static_cast<std::size_t>(grid.rows()); i += lanes) {
        const auto at = [&](std::size_t offset) HWY_ATTR { return hn::LoadU(D(), grid.least + i + offset); };
        const V wide = hn::Min(at(0), at(1));
        hn::StoreU(wide, D(), grid.least + size + i);
        hn::StoreU(hn::Min(at(0), at(columns)), D(), grid.least + 2 * size + i);
        hn::StoreU(hn::Min(wide, hn::Min(at(columns), at(columns + 1))), D(), grid.least + 3 * size + i);
    }
}

// For a tile whose cells differ. The rectangle counts from the tile's first cell, and lies within it.
HWY_INLINE bool hidden_in_tile(const DepthGrid& grid, int tile, Rect cells, float nearness) {
    const float* values = grid.cells + static_cast<std::size_t>(tile) * run_size;
    Word nearer = 0;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < run_size; i += lanes)
        nearer |= bits_of(D(), hn::Gt(hn::Load(D(), values + i), hn::Set(D(), nearness))) << i;
    const Word in_rows = ~Word{0} << tile_size * cells.bottom & ~Word{0} >> tile_size * (tile_size - 1 - cells.top);
    const Word in_columns = ((Word{2} << cells.right) - (Word{1} << cells.left)) * 0x0101010101010101;
    return (in_rows & in_columns & ~nearer) == 0;
}

HWY_INLINE bool hidden_in_cells(const DepthGrid& grid, Rect cells, float nearness) {
    const int left = cells.left >> 3;
    const int right = cells.right >> 3;
    // From the top, since things are more often hidden at the bottom.
    for (int row = cells.top >> 3; row >= cells.bottom >> 3; --row) {
        for (int first = left; first <= right; first += lanes) {
            const auto nearer = [&](const float* tiles) HWY_ATTR {
                return bits_of(D(),
                               hn::Gt(hn::LoadU(D(), tiles + row * grid.columns() + first), hn::Set(D(), nearness)));
            };
            Word open = ~nearer(grid.least) & low_bits(std::min<std::size_t>(lanes, right + 1 - first));
            if ((open & ~nearer(grid.greatest)) != 0) return false;
            while (open != 0) {
                const int column = first + static_cast<int>(take_lowest(open));
                const Rect part = {std::max(cells.left - column * tile_size, 0),
                                   std::max(cells.bottom - row * tile_size, 0),
                                   std::min(cells.right - column * tile_size, tile_size - 1),
                                   std::min(cells.top - row * tile_size, tile_size - 1)};
                if (!hidden_in_tile(grid, row * grid.columns() + column, part, nearness)) return false;
            }
        }
    }
    return true;
}

// Bits for the bounds that are hidden for sure, and for those that their cells have to decide.
struct Findings {
    Word hidden, in_one_tile, in_many_tiles;
};

// One look at the tiles decides most. A rectangle within two tiles each way has its own least value.
HWY_INLINE void look_at_tiles(const DepthGrid& grid, const ProjectedRun& run, std::size_t at, Word wanted,
                              Findings& findings) {
    static_assert(tile_size == 1 << 3);
    const auto tile_of = [&](std::size_t side)
                             HWY_ATTR { return hn::ShiftRight<3>(hn::Load(DI(), &run.sides[side][at])); };
    const V nearness = hn::Load(D(), &run.nearness[at]);
    const VI wider = hn::Sub(tile_of(2), tile_of(0));
    const VI higher = hn::Sub(tile_of(3), tile_of(1));
    const auto small = hn::Lt(hn::Or(wider, higher), hn::Set(DI(), 2));
    const VI summary = hn::IfThenElseZero(small, hn::Add(wider, hn::Add(higher, higher)));
    const auto tile_in = [&](VI row)
                             HWY_ATTR { return hn::Add(hn::Mul(row, hn::Set(DI(), grid.columns())), tile_of(0)); };
    const VI index =
        hn::Add(tile_in(tile_of(1)), hn::Mul(summary, hn::Set(DI(), static_cast<int>(grid.tiles_with_spare()))));
    const Word hidden =
        wanted & bits_of(DI(), small) & bits_of(D(), hn::Gt(hn::GatherIndex(D(), grid.least, index), nearness));
    findings.hidden |= hidden << at;
    if (hidden == wanted) return;
    const Word undecided =
        wanted & ~hidden & bits_of(D(), hn::Gt(hn::GatherIndex(D(), grid.greatest, tile_in(tile_of(3))), nearness));
    const Word in_one_tile = bits_of(DI(), hn::Eq(hn::Or(wider, higher), hn::Zero(DI())));
    findings.in_one_tile |= (undecided & in_one_tile) << at;
    findings.in_many_tiles |= (undecided & ~in_one_tile) << at;
}

// A bit for each box whose `low` is under the top of the shadow, and whose `high` is over its bottom.
HWY_INLINE Word reach_shadow(const Box& shadow, const V* low, const V* high) {
    const auto along = [&](std::size_t i, float Vec3::*axis) HWY_ATTR {
        return hn::And(hn::Lt(low[i], hn::Set(D(), shadow.max.*axis)), hn::Gt(high[i], hn::Set(D(), shadow.min.*axis)));
    };
    return bits_of(D(), hn::And(along(0, &Vec3::x), hn::And(along(1, &Vec3::y), along(2, &Vec3::z))));
}

// A node has to lie in the shadow. An object has to touch it, and may have its corners swapped.
HWY_INLINE Word in_shadow(const Box& shadow, const BoxLanes<D>& box, bool nodes) {
    const auto& v = box.values;
    if (nodes) return reach_shadow(shadow, &v[3], &v[0]);
    const std::array low = {hn::Min(v[0], v[3]), hn::Min(v[1], v[4]), hn::Min(v[2], v[5])};
    const std::array high = {hn::Max(v[0], v[3]), hn::Max(v[1], v[4]), hn::Max(v[2], v[5])};
    return reach_shadow(shadow, low.data(), high.data());
}
HWY_INLINE Word in_shadow(const Box& shadow, const SphereLanes<D>& sphere, bool nodes) {
    const V radius = hn::Abs(sphere.radius);
    return in_shadow(shadow,
                     BoxLanes<D>{{hn::Sub(sphere.x, radius), hn::Sub(sphere.y, radius), hn::Sub(sphere.z, radius),
                                  hn::Add(sphere.x, radius), hn::Add(sphere.y, radius), hn::Add(sphere.z, radius)}},
                     nodes);
}

inline Word touch_shadow(const DepthTest& test, const Node& node) {
    Word touching = 0;
    const BoxColumnReader children = {{node.view(false).columns}};
    for (std::size_t i = 0; i < node_width; i += lanes) {
        const BoxLanes<D> box = children.read(From{i});
        touching |= reach_shadow(test.shadow, &box.values[0], &box.values[3]) << i;
    }
    return touching;
}

inline Word hidden(const DepthTest& test, const ColumnView& columns, Word objects, bool nodes) {
    // Step by step for the whole run, since one vector's steps would wait for each other.
    ProjectedRun run;
    Word wanted = 0;
    for_vectors(columns, [&](const auto& bound, std::size_t i) HWY_ATTR {
        const Word some = objects >> i & in_shadow(test.shadow, bound, nodes);
        wanted |= some << i;
        if (some != 0) project(test, bound, nodes, run, i);
    });
    const DepthGrid grid = test.grid;
    Findings found = {0, 0, 0};
    for (std::size_t i = 0; i < columns.count; i += lanes)
        if (const Word some = wanted >> i & low_bits(lanes); some != 0) look_at_tiles(grid, run, i, some, found);
    while (found.in_one_tile != 0) {
        const std::size_t i = take_lowest(found.in_one_tile);
        const auto [left, bottom, right, top] = run.cells(i);
        found.hidden |= Word{hidden_in_tile(grid, (top >> 3) * grid.columns() + (left >> 3),
                                            {left & 7, bottom & 7, right & 7, top & 7}, run.nearness[i])}
                        << i;
    }
    while (found.in_many_tiles != 0) {
        const std::size_t i = take_lowest(found.in_many_tiles);
        found.hidden |= Word{hidden_in_cells(grid, run.cells(i), run.nearness[i])} << i;
    }
    return found.hidden;
}

template <class Bound>
bool hides_one(const DepthTest& test, const Bound& bound) {
    const auto lanes_of_bound = in_every_lane(D(), bound);
    if (in_shadow(test.shadow, lanes_of_bound, false) == 0) return false;
    ProjectedRun run;
    project(test, lanes_of_bound, false, run, 0);
    return hidden_in_cells(test.grid, run.cells(0), run.nearness[0]);
}
