// Finds a sheet's least nearness in each tile. The lanes hold a row of tiles.

HWY_INLINE V value_at(const Slope& slope, V columns, V row) {
    return hn::MulAdd(hn::Set(D(), slope.y), row,
                      hn::MulAdd(hn::Set(D(), slope.x), columns, hn::Set(D(), slope.at_zero)));
}

// Lowers each of the tiles to least_at(columns, row).
template <class Least>
HWY_INLINE void lower_tiles(const SheetGrid& sheet, Rect tiles, Least least_at) {
    for (int column = tiles.left; column <= tiles.right; column += lanes) {
        const V x = hn::Add(hn::Iota(D(), 0), hn::Set(D(), static_cast<float>(column)));
        const auto within = hn::Le(x, hn::Set(D(), static_cast<float>(tiles.right)));
        V y = hn::Set(D(), static_cast<float>(tiles.bottom));
        for (int row = tiles.bottom; row <= tiles.top; ++row, y = hn::Add(y, hn::Set(D(), 1))) {
            float* values = sheet.least + row * (sheet.width / tile_size) + column;
            const V before = hn::LoadU(D(), values);
            hn::StoreU(hn::IfThenElse(within, hn::Min(before, least_at(x, y)), before), D(), values);
        }
    }
}

// Infinite in the tiles that the box does not reach, and `uncovered` where it may be clipped.
template <bool Clipped>
HWY_INLINE V least_of_box(const Footprint& print, std::span<const ClipTest> clips, V x, V y) {
    V least = hn::Set(D(), print.least);
    V negated_greatest = hn::Set(D(), -print.greatest);
    FRUSTA_UNROLL
    for (const Footprint::Face& face : print.faces) {
        const V bound = value_at(face.bound, x, y);
        const auto is_front = hn::Ne(hn::Set(D(), face.is_front), hn::Zero(D()));
        least = hn::IfThenElse(is_front, least, hn::Max(least, bound));
        negated_greatest = hn::IfThenElse(is_front, hn::Max(negated_greatest, bound), negated_greatest);
    }
    const V greatest = hn::Neg(negated_greatest);
    const auto reached = hn::Ge(greatest, least);
    if constexpr (Clipped) {
        auto drawn = hn::Le(greatest, hn::Set(D(), print.nearest_allowed));
        for (const ClipTest& clip : clips)
            drawn =
                hn::And(drawn, hn::Ge(hn::MulAdd(hn::Set(D(), clip.by_nearness), greatest, value_at(clip.side, x, y)),
                                      hn::Zero(D())));
        least = hn::IfThenElse(drawn, least, hn::Set(D(), uncovered));
    }
    return hn::IfThenElse(reached, least, hn::Set(D(), infinity));
}

inline void add_footprints(const SheetGrid& given, Rect changed, std::span<const Footprint> footprints,
                           std::span<const ClipTest> clips) {
    const SheetGrid sheet = given; // a copy that the stores cannot change
    for (const Footprint& print : footprints) {
        const Rect tiles = {std::max(print.tiles.left, changed.left / tile_size),
                            std::max(print.tiles.bottom, changed.bottom / tile_size),
                            std::min(print.tiles.right, changed.right / tile_size),
                            std::min(print.tiles.top, changed.top / tile_size)};
        if (print.kind == Footprint::Kind::shallow) {
            lower_tiles(sheet, tiles, [least = print.least](V /*x*/, V /*y*/) HWY_ATTR { return hn::Set(D(), least); });
        } else if (print.kind == Footprint::Kind::with_faces) {
            lower_tiles(sheet, tiles, [print](V x, V y) HWY_ATTR { return least_of_box<false>(print, {}, x, y); });
        } else {
            lower_tiles(sheet, tiles,
                        [print, clips](V x, V y) HWY_ATTR { return least_of_box<true>(print, clips, x, y); });
        }
    }
}
