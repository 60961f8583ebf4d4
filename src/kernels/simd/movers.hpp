// Writes and sorts movers, and fits and reads the leaves of their trees.

HWY_INLINE bool names_match(const std::uint32_t* names, const NamedPlaces& places, std::size_t first) {
    VU different = hn::Zero(DU());
    FRUSTA_UNROLL
    for (std::size_t i = first; i < first + node_width; i += lanes) {
        VU firsts;
        VU seconds;
        hn::LoadInterleaved2(DU(), names + 2 * i, firsts, seconds);
        const VU own = hn::PromoteTo(DU(), hn::LoadU(hn::Rebind<std::uint16_t, DU>(), places.seconds + i));
        different = hn::Or(hn::Or(different, hn::And(own, hn::Set(DU(), 1))),
                           hn::Or(hn::Xor(firsts, hn::LoadU(DU(), places.firsts + i)), hn::Xor(seconds, own)));
    }
    return hn::AllTrue(DU(), hn::Eq(different, hn::Zero(DU())));
}

template <std::size_t Floats, bool PastCache>
HWY_INLINE std::size_t copy_matching_of(const NamedBounds from, const NamedPlaces to, std::size_t to_next) {
    const auto* names = static_cast<const std::uint32_t*>(from.names);
    const auto* bounds = static_cast<const float*>(from.bounds);
    std::size_t first = 0;
    for (; first + node_width <= from.count && names_match(names, to, first); first += node_width) {
        prefetch(names + 2 * first, 2 * block_size * sizeof *names, 2 * node_width * sizeof *names);
        prefetch(to.firsts + first, to_next, 1);
        prefetch(to.seconds + first, to_next, 1);
        prefetch(bounds + first * Floats, block_size / 2 * sizeof(Box), node_width * Floats * sizeof(float));
        if constexpr (!PastCache) prefetch(to.bounds + first * Floats, to_next, node_width * Floats * sizeof(float));
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < node_width * Floats; i += lanes) {
            const V values = hn::LoadU(D(), bounds + first * Floats + i);
            float* place = to.bounds + first * Floats + i;
            PastCache ? hn::Stream(values, D(), place) : hn::Store(values, D(), place);
        }
    }
    return first;
}

inline std::size_t copy_matching(const NamedBounds& from, const NamedPlaces& to, std::ptrdiff_t bytes_to_next) {
    const auto next = static_cast<std::size_t>(bytes_to_next);
    if (from.past_cache)
        return from.spheres ? copy_matching_of<4, true>(from, to, next) : copy_matching_of<6, true>(from, to, next);
    return from.spheres ? copy_matching_of<4, false>(from, to, next) : copy_matching_of<6, false>(from, to, next);
}

// Reads the movers at position(lane).
template <bool Spheres, class Position>
HWY_INLINE auto read_movers(const BlockArray& array, Position position) {
    constexpr std::size_t size = Spheres ? sizeof(Sphere) : sizeof(Box);
    std::array<const std::byte*, lanes> addresses;
    FRUSTA_UNROLL
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::size_t at = std::min<std::size_t>(position(lane), array.count - 1);
        addresses[lane] =
            reinterpret_cast<const std::byte*>(array.blocks[at / block_size]->values.data()) + at % block_size * size;
    }
    const Quads front = load_quads([&](std::size_t lane) { return addresses[lane]; });
    if constexpr (Spheres) {
        return SphereLanes<D>{front.a, front.b, front.c, front.d};
    } else {
        const Quads back = load_quads([&](std::size_t lane) { return addresses[lane] + 2 * sizeof(float); });
        return BoxLanes<D>{{front.a, front.b, front.c, front.d, back.c, back.d}};
    }
}

inline void gather_movers(const BlockArray& array, const std::uint16_t* positions, std::size_t count,
                          Columns<run_size>& to) {
    const ColumnBlock columns(to);
    for (std::size_t i = 0; i < count; i += lanes) {
        const auto position = [&](std::size_t lane) { return positions[i + lane]; };
        if (array.spheres) {
            columns.store(read_movers<true>(array, position), i);
        } else {
            columns.store(read_movers<false>(array, position), i);
        }
    }
}

// The padding is more than any test rounds, so that a leaf passes if one of its spheres does.
HWY_INLINE BoxLanes<D> box_in_leaf(const SphereLanes<D>& sphere) {
    const V size =
        hn::Add(manhattan(D(), sphere.x, sphere.y, sphere.z), hn::Mul(hn::Set(D(), 8), hn::Abs(sphere.radius)));
    return box_around({sphere.x, sphere.y, sphere.z, hn::MulAdd(size, hn::Set(D(), 0x1p-19F), hn::Abs(sphere.radius))},
                      0);
}
HWY_INLINE const BoxLanes<D>& box_in_leaf(const BoxLanes<D>& box) { return box; }

// Each lane holds a leaf.
template <bool Spheres>
HWY_INLINE Box fit_leaves_of(const BlockArray& array, const LeafOrder& order, Node& leaves) {
    const V most = hn::Set(D(), largest_float);
    const BoxLanes<D> nothing = {{most, most, most, hn::Neg(most), hn::Neg(most), hn::Neg(most)}};
    BoxLanes<D> all = nothing;
    for (std::size_t first = 0; first < node_width; first += lanes) {
        BoxLanes<D> leaf = nothing;
        for (std::size_t member = 0; member < node_width; ++member) {
            BoxLanes<D> box = box_in_leaf(read_movers<Spheres>(
                array, [&](std::size_t lane) { return order[(first + lane) * node_width + member]; }));
            if (HWY_UNLIKELY(!box.are_ordinary(box.longest_side_bits()))) {
                const auto empty = box.is_empty();
                box.tidy();
                for (std::size_t i = 0; i < 6; ++i)
                    box.values[i] = hn::IfThenElse(empty, nothing.values[i], box.values[i]);
            }
            leaf.include(box);
        }
        ColumnBlock(leaves).store(leaf, first);
        all.include(leaf);
    }
    return all.around_lanes();
}

inline Box fit_leaves(const BlockArray& array, const LeafOrder& order, Node& leaves) {
    return array.spheres ? fit_leaves_of<true>(array, order, leaves) : fit_leaves_of<false>(array, order, leaves);
}

inline void place_on_curve(const Curve& curve, const ColumnView& columns, RunLevels& places) {
    for_vectors(columns, [&](const auto& bound, std::size_t at) HWY_ATTR {
        const BoxLanes<D> box = box_in_leaf(bound);
        std::array<VU, 3> digits;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const V center = hn::Mul(hn::Set(D(), 0.5F), hn::Add(box.values[i], box.values[i + 3]));
            const V share = hn::Mul(hn::Sub(center, hn::Set(D(), curve.low[i])), hn::Set(D(), curve.scale[i]));
            const V within = hn::IfThenElseZero(hn::Gt(share, hn::Zero(D())), hn::Min(share, hn::Set(D(), 0.99999F)));
            digits[i] = hn::ShiftLeft<9>(hn::BitCast(DU(), hn::Add(within, hn::Set(D(), 1))));
        }
        // The halves of every other part are taken backwards, so that the curve never jumps across two axes at once.
        VU place = hn::Zero(DU());
        VU digit = hn::Zero(DU());
        for (const std::uint8_t axis : curve.axes) {
            const auto take = [&](VU& rest) HWY_ATTR {
                digit = hn::Xor(digit, hn::ShiftRight<31>(rest));
                rest = hn::Add(rest, rest);
            };
            axis == 0 ? take(digits[0]) : axis == 1 ? take(digits[1]) : take(digits[2]);
            place = hn::Add(hn::Add(place, place), digit);
        }
        const auto limit = hn::Set(DU(), std::bit_cast<std::uint32_t>(curve.largest_side));
        const auto is_small = hn::Eq(hn::Max(box.longest_side_bits(), limit), limit);
        hn::Store(hn::Or(place, hn::IfThenZeroElse(is_small, hn::Set(DU(), 1U << Curve::bits))), DU(), &places[at]);
    });
}
