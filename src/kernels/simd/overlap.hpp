// Tests bounds against a region, and against the faces of a cube map.

// Sets `empty` to the boxes that are, and makes the others ordinary.
HWY_INLINE void make_ordinary(BoxLanes<D>& box, Word& empty) {
    if (HWY_LIKELY(box.are_ordinary(box.longest_side_bits()))) return;
    empty = bits_of(D(), box.is_empty());
    box.tidy();
}

HWY_INLINE BoxLanes<D> point_at_center(const SphereLanes<D>& sphere) {
    return {{sphere.x, sphere.y, sphere.z, sphere.x, sphere.y, sphere.z}};
}

HWY_INLINE auto has_nan(const SphereLanes<D>& sphere) {
    return hn::IsNaN(hn::Add(manhattan(D(), sphere.x, sphere.y, sphere.z), hn::Abs(sphere.radius)));
}

class RegionTest {
public:
    // A node's tolerance is the greater, so that it passes if any of its objects does.
    HWY_INLINE RegionTest(const Region& region, bool nodes)
        : low_{hn::Set(D(), region.box.min.x), hn::Set(D(), region.box.min.y), hn::Set(D(), region.box.min.z)},
          high_{hn::Set(D(), region.box.max.x), hn::Set(D(), region.box.max.y), hn::Set(D(), region.box.max.z)},
          radius_(hn::Set(D(), region.radius)), tolerance_(hn::Set(D(), nodes ? 1 + 0x1p-18F : 1 + 0x1p-20F)) {}

    HWY_INLINE Word touching(const BoxLanes<D>& box) const { return within(box, radius_); }
    HWY_INLINE Word touching(const SphereLanes<D>& sphere) const {
        return within(point_at_center(sphere), hn::Add(radius_, hn::Abs(sphere.radius)));
    }

private:
    // Differences round in proportion to themselves, so the distance from the origin costs no margin.
    HWY_INLINE Word within(const BoxLanes<D>& box, V reach) const {
        V squared = hn::Zero(D());
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const V gap =
                hn::Max(hn::Max(hn::Sub(box.values[i], high_[i]), hn::Sub(low_[i], box.values[i + 3])), hn::Zero(D()));
            squared = hn::MulAdd(gap, gap, squared);
        }
        const V lost_in_squares = hn::Set(D(), 1e-36F);
        return bits_of(D(), hn::Le(squared, hn::MulAdd(hn::Mul(reach, reach), tolerance_, lost_in_squares)));
    }

    std::array<V, 3> low_, high_;
    V radius_, tolerance_;
};

inline Word touching(const Region& region, const ColumnView& columns) {
    const RegionTest test(region, false);
    Word all = 0;
    for_vectors(columns, [&](auto bound, std::size_t i) HWY_ATTR {
        if constexpr (requires { bound.radius; }) {
            all |= (test.touching(bound) | bits_of(D(), has_nan(bound))) << i;
        } else {
            Word empty = 0;
            make_ordinary(bound, empty);
            all |= (test.touching(bound) & ~empty) << i;
        }
    });
    return all & low_bits(columns.count);
}

// For 16 finite bounds from `first` on.
template <class Reader>
HWY_INLINE std::uint32_t touching_in_leaf(const RegionTest& test, const Reader& reader, std::size_t first) {
    Word all = 0;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < node_width; i += lanes) all |= test.touching(reader.read(From{first + i})) << i;
    return static_cast<std::uint32_t>(all);
}

inline std::uint32_t touching_children(const Region& region, const Node& node) {
    return touching_in_leaf(RegionTest(region, true), BoxColumnReader{{node.view(false).columns}}, 0);
}

inline void touching_in_leaves(const Region& region, const BlockBounds& block, bool spheres, std::uint32_t leaves,
                               const LeafBits& live, Bits<block_size>& bits) {
    const RegionTest test(region, false);
    const auto columns = block.view(spheres).columns;
    bits = {};
    while (leaves != 0) {
        const std::size_t leaf = take_lowest(leaves);
        const std::size_t first = leaf * node_width;
        const Word some = spheres ? touching_in_leaf(test, SphereColumnReader{{columns}}, first)
                                  : touching_in_leaf(test, BoxColumnReader{{columns}}, first);
        bits[first / run_size] |= (some & live[leaf]) << first % run_size;
    }
}

// A point is in a face if it lies at least as far along the face's axis as along either of the others.
inline Word cube_faces(const Gauge& lamp, std::uint32_t wanted, const ColumnView& columns, RunLevels& faces) {
    Word faceless = 0;
    const auto position = position_of(lamp);
    for_vectors(columns, [&](auto bound, std::size_t at) HWY_ATTR {
        BoxLanes<D> box;
        V radius = hn::Set(D(), lamp.position_error);
        if constexpr (requires { bound.radius; }) {
            box = point_at_center(bound);
            radius = hn::IfThenElse(has_nan(bound), hn::Set(D(), infinity), hn::Add(radius, hn::Abs(bound.radius)));
        } else {
            box = bound;
        }
        Word empty = 0;
        make_ordinary(box, empty);
        std::array<V, 6> reach; // towards +X, -X, +Y and so on
        std::array<V, 3> gap;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            reach[2 * i] = hn::Sub(box.values[i + 3], position[i]);
            reach[2 * i + 1] = hn::Sub(position[i], box.values[i]);
            gap[i] = hn::Max(hn::Neg(hn::Min(reach[2 * i], reach[2 * i + 1])), hn::Zero(D()));
        }
        const V across_edge = hn::Mul(radius, hn::Set(D(), 1.4143F));
        VU bits = hn::Zero(DU());
        FRUSTA_UNROLL
        for (std::size_t face = 0; face < 6; ++face) {
            const V others = hn::Max(gap[(face / 2 + 1) % 3], gap[(face / 2 + 2) % 3]);
            const auto misses = hn::Lt(reach[face], hn::MulSub(others, hn::Set(D(), 1 - 0x1p-18F), across_edge));
            bits = hn::Or(bits, hn::IfThenZeroElse(hn::RebindMask(DU(), misses), hn::Set(DU(), wanted & 1U << face)));
        }
        hn::Store(bits, DU(), &faces[at]);
        faceless |= bits_of(DU(), hn::Eq(bits, hn::Zero(DU()))) << at;
    });
    return ~faceless;
}
