// Walks one cell of a scene's tree. A child is tested only against the planes that its parent crosses.

inline constexpr std::size_t fan_vectors = fan / lanes;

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

HWY_INLINE BlockBits live_bits(const Block& block) { return std::bit_cast<BlockBits>(block.live); }

// Stretches each of the lowest four bits over the 16 objects of a leaf.
HWY_INLINE Word whole_leaves(Word leaves) { return ((leaves & 15) * 0x0000200040008001 & 0x0001000100010001) * 0xffff; }

// Slack depends on each bound, so nodes cannot speak for their objects.
HWY_NOINLINE void scan_cell(const PlaneSet& planes, const Cell& cell, CellBits& bits) {
    for (std::size_t index = 0; index < cell.block_count(); ++index) {
        const Block& block = *cell.blocks[index];
        scan(planes, columns_of(block, cell.spheres), 0, block_size, bits[index].data());
        for (std::size_t i = 0; i < bits[index].size(); ++i) bits[index][i] &= live_bits(block)[i];
    }
}

// A level at a time, so that the cache misses of one level overlap.
inline std::uint32_t walk_cell(const PlaneSet& planes, const Cell& cell, std::uint32_t crossed, CellBits& bits) {
    const auto present = static_cast<std::uint32_t>(low_bits(cell.block_count()));
    if (HWY_UNLIKELY(planes.slack != 0)) {
        scan_cell(planes, cell, bits);
        return present;
    }
    PlaneMasks block_crossed;
    const Children blocks = crossed == 0 ? Children{present, 0} : open(planes, cell.boxes, crossed, block_crossed);
    for (std::uint32_t rest = blocks.crossing & present; rest != 0;)
        prefetch(&cell.blocks[take_lowest(rest)]->leaves, 0, sizeof(Node));
    for (std::uint32_t rest = blocks.in_view & present; rest != 0;) {
        const std::size_t index = take_lowest(rest);
        bits[index] = live_bits(*cell.blocks[index]);
    }

    std::array<PlaneMasks, fan> leaf_crossed;
    std::array<Children, fan> leaves;
    for (std::uint32_t rest = blocks.crossing & present; rest != 0;) {
        const std::size_t index = take_lowest(rest);
        leaves[index] = open(planes, cell.blocks[index]->leaves, block_crossed[index], leaf_crossed[index]);
        for (std::uint32_t crossing = leaves[index].crossing; crossing != 0;) {
            const std::size_t leaf = take_lowest(crossing);
            const auto column = [&](std::size_t i) {
                return cell.blocks[index]->values.data() + (cell.spheres ? i % 3 : i) * block_size + leaf * fan;
            };
            const CornerColumns corner =
                least_corner(planes, static_cast<std::size_t>(std::countr_zero(leaf_crossed[index][leaf])), column);
            for (const float* line : {corner.x, corner.y, corner.z}) prefetch(line, 0, 1);
        }
    }

    for (std::uint32_t rest = blocks.crossing & present; rest != 0;) {
        const std::size_t index = take_lowest(rest);
        const float* values = cell.blocks[index]->values.data();
        for (std::size_t i = 0; i < bits[index].size(); ++i)
            bits[index][i] &= whole_leaves(leaves[index].in_view >> 4 * i);
        for (std::uint32_t crossing = leaves[index].crossing; crossing != 0;) {
            const std::size_t leaf = take_lowest(crossing);
            const auto column = [&](std::size_t i) { return values + i * block_size + leaf * fan; };
            const Word kept = cell.spheres ? test_fan_of_spheres(planes, leaf_crossed[index][leaf], column)
                                           : test_fan_of_boxes(planes, leaf_crossed[index][leaf], column);
            bits[index][leaf / 4] &= ~((kept ^ low_bits(fan)) << leaf % 4 * fan);
        }
    }
    return blocks.in_view & present;
}
