// Tests the nodes and leaves of a scene's tree. A child is tested only against the planes that its parent crosses.

// The corner of some boxes in columns that is farthest inside a plane, for Part::some, or farthest outside it.
template <Part Inside, std::size_t Count>
HWY_INLINE CornerColumns corner_of(const Columns<Count>& boxes, const PlaneSet& planes, std::size_t plane) {
    const auto column = [&](std::size_t axis) {
        const std::size_t least = planes.least_corner[plane][axis];
        return boxes.column(Inside == Part::some ? least : 2 * axis + 3 - least);
    };
    return {column(0), column(1), column(2)};
}

inline std::uint32_t test_node(const PlaneSet& planes, std::uint32_t chosen, const Node& node, CrossedPlanes& crossed) {
    constexpr std::size_t vectors = node_width / lanes;
    std::array<V, vectors> signs;
    std::array<hn::Vec<DU>, vectors> crossing;
    signs.fill(hn::Set(D(), -1));
    crossing.fill(hn::Zero(DU()));
    while (chosen != 0) {
        const std::size_t index = take_lowest(chosen);
        const PlaneLanes<D> plane = plane_in_every_lane(planes, index);
        const CornerColumns innermost = corner_of<Part::some>(node, planes, index);
        const CornerColumns outermost = corner_of<Part::all>(node, planes, index);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < vectors; ++i) {
            signs[i] = hn::And(signs[i], innermost.value(plane, i * lanes));
            const auto inside = hn::BroadcastSignBit(hn::BitCast(DI(), outermost.value(plane, i * lanes)));
            crossing[i] = hn::Or(crossing[i], hn::AndNot(hn::BitCast(DU(), inside), hn::Set(DU(), 1U << index)));
        }
    }
    Word passed = 0;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < vectors; ++i) {
        hn::StoreU(crossing[i], DU(), &crossed[i * lanes]);
        passed |= sign_bits(D(), signs[i]) << i * lanes;
    }
    return static_cast<std::uint32_t>(passed);
}

HWY_INLINE std::uint32_t children_crossing(const CrossedPlanes& crossed, std::size_t plane) {
    Word children = 0;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < node_width; i += lanes)
        children |= bits_of(DU(), hn::TestBit(hn::LoadU(DU(), &crossed[i]), hn::Set(DU(), 1U << plane))) << i;
    return static_cast<std::uint32_t>(children);
}

inline void test_leaves(const PlaneSet& planes, std::uint32_t chosen, const BlockBounds& block, bool spheres,
                        std::uint32_t leaves, const CrossedPlanes& crossed, const LeafBits& live,
                        Bits<block_size>& bits) {
    // Each leaf has 16 of the bits.
    const hn::CappedTag<std::uint16_t, node_width> tag;
    static constexpr auto bit_of_leaf = [] {
        std::array<std::uint16_t, node_width> each = {};
        for (std::size_t i = 0; i < node_width; ++i) each[i] = static_cast<std::uint16_t>(1U << i);
        return each;
    }();
    for (std::size_t i = 0; i < node_width; i += hn::MaxLanes(tag)) {
        const auto passed =
            hn::TestBit(hn::Set(tag, static_cast<std::uint16_t>(leaves)), hn::LoadU(tag, &bit_of_leaf[i]));
        const auto kept = hn::IfThenElseZero(passed, hn::LoadU(tag, &live[i]));
        std::memcpy(reinterpret_cast<std::byte*>(bits.data()) + i * sizeof(std::uint16_t), &kept,
                    hn::MaxLanes(tag) * sizeof(std::uint16_t));
    }
    while (chosen != 0) {
        const std::size_t index = take_lowest(chosen);
        const PlaneLanes<D> plane = plane_in_every_lane(planes, index);
        const auto clear_outside = [&](auto inside_of_vector) HWY_ATTR {
            for (std::uint32_t rest = leaves & children_crossing(crossed, index); rest != 0;) {
                const std::size_t leaf = take_lowest(rest);
                Word inside = 0;
                FRUSTA_UNROLL
                for (std::size_t i = 0; i < node_width; i += lanes)
                    inside |= (inside_of_vector(leaf * node_width + i) & low_bits(lanes)) << i;
                auto* place = reinterpret_cast<std::byte*>(bits.data()) + leaf * sizeof(std::uint16_t);
                std::uint16_t own;
                std::memcpy(&own, place, sizeof own);
                own &= static_cast<std::uint16_t>(inside);
                std::memcpy(place, &own, sizeof own);
            }
        };
        if (spheres) {
            const SphereColumnReader reader = {{{block.column(0), block.column(1), block.column(2), block.column(3)}}};
            clear_outside([&](std::size_t at) HWY_ATTR {
                const SphereLanes<D> sphere = reader.read(From{at});
                return ~bits_of(D(), sphere.is_outside(plane.at(sphere.x, sphere.y, sphere.z)));
            });
        } else {
            const CornerColumns corner = corner_of<Part::some>(block, planes, index);
            clear_outside([&](std::size_t at) HWY_ATTR { return sign_bits(D(), corner.value(plane, at)); });
        }
    }
}
