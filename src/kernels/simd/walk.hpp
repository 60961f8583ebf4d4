// Walks one cell of a scene's tree. A child is tested only against the planes that its parent crosses.

inline constexpr std::uint32_t all_children = (1U << node_width) - 1;

// Tests 16 bounds at a time against one plane. They lie in columns of Pitch floats.
template <std::size_t Pitch>
class FanTest {
public:
    HWY_INLINE FanTest(const PlaneSet& planes, std::size_t index)
        : plane_(plane_in_every_lane(planes, index)), least_(planes.least_corner[index]) {}

    // A bit for each box with some of it inside the plane, or with all of it.
    template <Part Inside>
    HWY_INLINE std::uint32_t boxes(const float* columns) const {
        const CornerColumns corner = corner_of<Inside>(columns);
        std::uint64_t inside = 0;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < node_width; i += lanes) inside |= sign_bits(D(), corner.value(plane_, i)) << i;
        return static_cast<std::uint32_t>(inside);
    }

    HWY_INLINE std::uint32_t spheres(const float* columns) const {
        const SphereColumnReader reader = {{{columns, columns + Pitch, columns + 2 * Pitch, columns + 3 * Pitch}}};
        std::uint64_t outside = 0;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < node_width; i += lanes) {
            const SphereLanes<D> sphere = reader.read(Run{i});
            outside |= bits_of(D(), sphere.is_outside(plane_.at(sphere.x, sphere.y, sphere.z))) << i;
        }
        return static_cast<std::uint32_t>(~outside & all_children);
    }

    template <Part Inside>
    HWY_INLINE CornerColumns corner_of(const float* columns) const {
        const auto column = [&](std::size_t axis) {
            return columns + Pitch * (Inside == Part::some ? least_[axis] : 2 * axis + 3 - least_[axis]);
        };
        return {column(0), column(1), column(2)};
    }

private:
    PlaneLanes<D> plane_;
    std::array<std::uint8_t, 3> least_;
};

HWY_INLINE const float* floats_of(const Node& node) { return reinterpret_cast<const float*>(&node); }

// Returns the children that pass the planes in `crossed`, and sets which of them each of those planes crosses.
HWY_INLINE std::uint32_t open(const PlaneSet& planes, const Node& node, std::uint32_t crossed, Crossings& crossings) {
    std::uint32_t in_view = all_children;
    for (std::uint32_t rest = crossed; rest != 0;)
        in_view &= FanTest<node_width>(planes, take_lowest(rest)).boxes<Part::some>(floats_of(node));
    for (std::uint32_t rest = in_view == 0 ? 0 : crossed; rest != 0;) {
        const std::size_t plane = take_lowest(rest);
        crossings[plane] = in_view & ~FanTest<node_width>(planes, plane).boxes<Part::all>(floats_of(node));
    }
    return in_view;
}

inline std::uint32_t open_node(const PlaneSet& planes, const Node& node, std::uint32_t children, Crossings& crossings) {
    if (planes.slack == 0)
        return open(planes, node, static_cast<std::uint32_t>(low_bits(planes.count)), crossings) & children;
    crossings.fill(all_children);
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

// For each block of a cell, a bit for each leaf.
using LeafBits = std::array<std::uint16_t, node_width>;

// Clears the leaves of these blocks that are outside one plane, and finds those that it crosses.
HWY_INLINE void test_leaves(const FanTest<node_width>& test, const Cell& cell, std::uint32_t blocks, LeafBits& in_view,
                            LeafBits& crossed) {
    while (blocks != 0) {
        const std::size_t block = take_lowest(blocks);
        const float* leaves = floats_of(cell.blocks[block]->leaves);
        in_view[block] &= static_cast<std::uint16_t>(test.boxes<Part::some>(leaves));
        crossed[block] = static_cast<std::uint16_t>(~test.boxes<Part::all>(leaves));
    }
}

// Clears the objects outside one plane. The leaves are listed first, so that the loops are long and cache misses
// overlap.
HWY_INLINE void test_objects(const FanTest<block_size>& test, const Cell& cell, std::uint32_t blocks,
                             const LeafBits& in_view, const LeafBits& crossed, CellBits& bits) {
    std::array<std::uint32_t, block_size + list_padding> list;
    std::uint32_t* end = list.data();
    for (std::uint32_t rest = blocks; rest != 0;) {
        const std::size_t block = take_lowest(rest);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < node_width; i += lanes)
            end = append_indices(hn::Set(DU(), static_cast<std::uint32_t>(block * node_width + i)),
                                 (Word{in_view[block]} & crossed[block]) >> i & low_bits(lanes), end);
    }

    const auto objects_of = [&cell](std::uint32_t leaf) {
        return cell.blocks[leaf / node_width]->values.data() + leaf % node_width * node_width;
    };
    const std::span<const std::uint32_t> leaves(list.data(), end);
    for (const std::uint32_t leaf : leaves) {
        const CornerColumns corner = test.corner_of<Part::some>(objects_of(leaf));
        for (const float* line : {corner.x, corner.y, corner.z}) prefetch(line, 0, 1);
    }
    for (const std::uint32_t leaf : leaves) {
        const std::uint32_t kept =
            cell.spheres ? test.spheres(objects_of(leaf)) : test.boxes<Part::some>(objects_of(leaf));
        auto* place = reinterpret_cast<std::byte*>(&bits) + leaf * sizeof(std::uint16_t);
        std::uint16_t before;
        std::memcpy(&before, place, sizeof before);
        before &= static_cast<std::uint16_t>(kept);
        std::memcpy(place, &before, sizeof before);
    }
}

inline std::uint32_t walk_cell(const PlaneSet& planes, const Cell& cell, std::uint32_t crossed, CellBits& bits) {
    const auto present = static_cast<std::uint32_t>(low_bits(cell.block_count()));
    if (HWY_UNLIKELY(planes.slack != 0)) {
        scan_cell(planes, cell, bits);
        return present;
    }
    Crossings crossings;
    const std::uint32_t in_view = open(planes, cell.boxes, crossed, crossings) & present;
    if (in_view == 0) return 0;
    std::uint32_t cut = 0;
    for (std::uint32_t rest = crossed; rest != 0;) cut |= crossings[take_lowest(rest)];
    for (std::uint32_t rest = cut & present; rest != 0;)
        prefetch(&cell.blocks[take_lowest(rest)]->leaves, 0, sizeof(Node));
    for (std::uint32_t rest = in_view; rest != 0;) {
        const std::size_t block = take_lowest(rest);
        bits[block] = live_bits(*cell.blocks[block]);
    }

    LeafBits leaves_in_view;
    leaves_in_view.fill(all_children);
    std::array<LeafBits, max_planes> leaves_crossed;
    for (std::uint32_t rest = crossed; rest != 0;) {
        const std::size_t plane = take_lowest(rest);
        test_leaves({planes, plane}, cell, crossings[plane] & present, leaves_in_view, leaves_crossed[plane]);
    }
    for (std::uint32_t rest = cut & present; rest != 0;) {
        const std::size_t block = take_lowest(rest);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < bits[block].size(); ++i)
            bits[block][i] &= whole_leaves(Word{leaves_in_view[block]} >> 4 * i);
    }
    for (std::uint32_t rest = crossed; rest != 0;) {
        const std::size_t plane = take_lowest(rest);
        test_objects({planes, plane}, cell, crossings[plane] & present, leaves_in_view, leaves_crossed[plane], bits);
    }
    return in_view;
}
