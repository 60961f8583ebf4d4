// Walks one cell of a scene's tree. A child is tested only against the planes that its parent crosses.

inline constexpr std::size_t fan_vectors = fan / lanes;

HWY_INLINE std::size_t take_lowest(std::uint32_t& bits) {
    const auto lowest = static_cast<std::size_t>(std::countr_zero(bits));
    bits &= bits - 1;
    return lowest;
}

// A bit for each of 16 boxes that passes the planes in `crossed`, which is not empty.
template <class Column>
HWY_INLINE std::uint32_t test_fan_of_boxes(const PlaneSet& planes, std::uint32_t crossed, Column column) {
    std::uint64_t kept = low_bits(fan);
    do {
        const std::size_t index = take_lowest(crossed);
        const auto plane = plane_in_every_lane(planes, index);
        const CornerColumns corner = least_corner(planes, index, column);
        std::uint64_t passed = 0;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < fan; i += lanes) passed |= sign_bits(D(), corner.value(plane, i)) << i;
        kept &= passed;
    } while (crossed != 0);
    return static_cast<std::uint32_t>(kept);
}

template <class Column>
HWY_INLINE std::uint32_t test_fan_of_spheres(const PlaneSet& planes, std::uint32_t crossed, Column column) {
    const SphereColumnReader reader = {{{column(0), column(1), column(2), column(3)}}};
    std::uint64_t outside = 0;
    do {
        const auto plane = plane_in_every_lane(planes, take_lowest(crossed));
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < fan; i += lanes) {
            const SphereLanes<D> sphere = reader.read(Run{i});
            outside |= bits_of(D(), sphere.is_outside(plane.at(sphere.x, sphere.y, sphere.z))) << i;
        }
    } while (crossed != 0);
    return static_cast<std::uint32_t>(~outside & low_bits(fan));
}

struct Children {
    std::uint32_t in_view, crossing;
};

HWY_INLINE Children open(const PlaneSet& planes, const Node& node, std::uint32_t parent_crossed, PlaneMasks& crossed) {
    const auto column = [&node](std::size_t i) { return node.column[i].data(); };
    const std::uint32_t in_view = test_fan_of_boxes(planes, parent_crossed, column);
    if (in_view == 0) return {0, 0};
    std::array<hn::Vec<DU>, fan_vectors> masks;
    masks.fill(hn::Zero(DU()));
    do {
        const std::size_t index = take_lowest(parent_crossed);
        const auto plane = plane_in_every_lane(planes, index);
        const CornerColumns corner = greatest_corner(planes, index, column);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < fan_vectors; ++i) {
            const auto crosses = hn::RebindMask(DU(), hn::Ge(corner.value(plane, i * lanes), hn::Zero(D())));
            masks[i] = hn::Or(masks[i], hn::IfThenElseZero(crosses, hn::Set(DU(), 1U << index)));
        }
    } while (parent_crossed != 0);
    std::uint64_t inside = 0;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < fan_vectors; ++i) {
        hn::StoreU(masks[i], DU(), &crossed[i * lanes]);
        inside |= bits_of(DU(), hn::Eq(masks[i], hn::Zero(DU()))) << (i * lanes);
    }
    return {in_view, in_view & ~static_cast<std::uint32_t>(inside)};
}

inline std::uint32_t open_node(const PlaneSet& planes, const Node& node, std::uint32_t children, PlaneMasks& crossed) {
    const auto all_planes = static_cast<std::uint32_t>(low_bits(planes.count));
    if (planes.count != 0 && planes.slack == 0) return open(planes, node, all_planes, crossed).in_view & children;
    crossed.fill(all_planes);
    return children;
}

template <Report Kind>
class CellWalk {
public:
    HWY_INLINE CellWalk(const PlaneSet& planes, const Cell& cell, std::uint32_t* list)
        : planes_(planes), cell_(cell), next_(list) {}

    HWY_INLINE std::uint32_t* run(std::uint32_t crossed) {
        const auto blocks = static_cast<std::uint32_t>(low_bits(cell_.block_count()));
        if (HWY_UNLIKELY(planes_.slack != 0)) {
            for (std::size_t block = 0; block < cell_.block_count(); ++block) scan_block(block);
            return next_;
        }
        PlaneMasks block_crossed;
        const Children children =
            crossed == 0 ? Children{blocks, 0} : open(planes_, cell_.boxes, crossed, block_crossed);
        for (std::uint32_t rest = children.crossing & blocks; rest != 0;)
            prefetch(reinterpret_cast<const std::byte*>(&cell_.blocks[take_lowest(rest)]->leaves), 0, sizeof(Node) + 1);
        for (std::uint32_t rest = children.in_view & ~children.crossing & blocks; rest != 0;)
            copy_block(take_lowest(rest));
        for (std::uint32_t rest = children.crossing & blocks; rest != 0;) {
            const std::size_t block = take_lowest(rest);
            open_block(block, block_crossed[block]);
        }
        return next_;
    }

private:
    template <std::size_t Count>
    HWY_INLINE void report(std::size_t block, std::size_t first, std::uint64_t kept) {
        if constexpr (Kind == Report::ids) {
            next_ = append_ids<Count>(&cell_.blocks[block]->ids[first], kept, next_);
        } else {
            next_ = append_indices<Count>(static_cast<std::uint32_t>(block * block_size + first), kept, next_);
        }
    }

    HWY_INLINE std::uint64_t live_run(std::size_t block, std::size_t first) const {
        std::uint64_t live = 0;
        std::memcpy(&live, &cell_.blocks[block]->live[first / fan], sizeof live);
        return live;
    }

    HWY_INLINE void copy_block(std::size_t block) {
        for (std::size_t first = 0; first < block_size; first += run_size) {
            const std::uint64_t live = live_run(block, first);
            if (Kind == Report::ids && live == low_bits(run_size)) {
                const std::uint32_t* ids = &cell_.blocks[block]->ids[first];
                FRUSTA_UNROLL
                for (std::size_t i = 0; i < run_size; i += lanes) hn::StoreU(hn::Load(DU(), ids + i), DU(), next_ + i);
                next_ += run_size;
            } else {
                report<run_size>(block, first, live);
            }
        }
    }

    HWY_INLINE void open_block(std::size_t index, std::uint32_t block_crossed) {
        const Block& block = *cell_.blocks[index];
        PlaneMasks crossed;
        const Children leaves = open(planes_, block.leaves, block_crossed, crossed);
        for (std::uint32_t rest = leaves.crossing; rest != 0;) {
            const std::size_t leaf = take_lowest(rest);
            const auto column = [&](std::size_t i) { return block.values.data() + i * block_size + leaf * fan; };
            const std::uint32_t kept = cell_.spheres ? test_fan_of_spheres(planes_, crossed[leaf], column)
                                                     : test_fan_of_boxes(planes_, crossed[leaf], column);
            report<fan>(index, leaf * fan, kept & block.live[leaf]);
        }
        for (std::uint32_t rest = leaves.in_view & ~leaves.crossing; rest != 0;) {
            const std::size_t leaf = take_lowest(rest);
            report<fan>(index, leaf * fan, block.live[leaf]);
        }
    }

    // Slack depends on each bound, so nodes cannot speak for their objects.
    HWY_NOINLINE void scan_block(std::size_t block) {
        std::array<std::uint64_t, block_size / run_size> kept;
        scan(planes_, columns_of(*cell_.blocks[block], cell_.spheres), 0, block_size, {.words = kept.data()});
        for (std::size_t first = 0; first < block_size; first += run_size)
            report<run_size>(block, first, kept[first / run_size] & live_run(block, first));
    }

    const PlaneSet& planes_;
    const Cell& cell_;
    std::uint32_t* next_;
};

inline std::size_t walk_cell(const PlaneSet& planes, const Cell& cell, std::uint32_t crossed, Report report,
                             std::uint32_t* list) {
    const std::uint32_t* end = report == Report::ids ? CellWalk<Report::ids>(planes, cell, list).run(crossed)
                                                     : CellWalk<Report::places>(planes, cell, list).run(crossed);
    return static_cast<std::size_t>(end - list);
}
