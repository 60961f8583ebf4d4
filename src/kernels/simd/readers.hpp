// A reader turns one layout of bounds into lanes of spheres or boxes. It is told which objects by a Run or by Picks.

struct Run {
    std::size_t first;

    HWY_INLINE std::size_t operator()(std::size_t lane) const { return first + lane; }
    HWY_INLINE V load(const float* column) const { return hn::LoadU(D(), column + first); }
};

struct Picks {
    const std::uint32_t* indices;

    HWY_INLINE std::size_t operator()(std::size_t lane) const { return indices[lane]; }
    HWY_INLINE V load(const float* column) const {
        const hn::RebindToSigned<D> integers;
        return hn::GatherIndex(D(), column, hn::BitCast(integers, hn::LoadU(DU(), indices)));
    }
};

HWY_INLINE void prefetch(const std::byte* base, std::size_t offset, std::size_t bytes) {
    // In integers, since the address may lie past the end of the array.
    const auto first = reinterpret_cast<std::uintptr_t>(base) + offset;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < bytes; i += 64) hwy::Prefetch(std::bit_cast<const std::byte*>(first + i));
}

struct Structs {
    const std::byte* data;
    std::size_t stride;

    template <class Which>
    HWY_INLINE Quads quads(Which which, std::size_t first_float) const {
        return load_quads([&](std::size_t lane) { return data + which(lane) * stride + first_float * sizeof(float); });
    }

    HWY_INLINE void fetch(std::size_t first) const {
        if (stride <= 128) prefetch(data, first * stride, lanes * stride);
    }
};

struct SphereStructs : Structs {
    static constexpr bool spheres = true;

    template <class Which>
    HWY_INLINE SphereLanes<D> read(Which which) const {
        const Quads quad = quads(which, 0);
        return {quad.a, quad.b, quad.c, quad.d};
    }
};

struct BoxStructs : Structs {
    static constexpr bool spheres = false;

    template <class Which>
    HWY_INLINE BoxLanes<D> read(Which which) const {
        const Quads front = quads(which, 0);
        const Quads back = quads(which, 2);
        return {{front.a, front.b, front.c, front.d, back.c, back.d}};
    }
};

#if HWY_TARGET == HWY_SCALAR

using PackedSpheres = SphereStructs;
using PackedBoxes = BoxStructs;

#else

struct PackedSpheres : SphereStructs {
    // Whole vectors are cheaper to load than blocks, and it is cheaper to reorder one result than four inputs.
    HWY_INLINE SphereLanes<D> read_in_any_order(std::size_t first) const {
        const float* values = floats_at(data) + 4 * first;
        const Quads quad = transposed(hn::LoadU(D(), values), hn::LoadU(D(), values + lanes),
                                      hn::LoadU(D(), values + 2 * lanes), hn::LoadU(D(), values + 3 * lanes));
        return {quad.a, quad.b, quad.c, quad.d};
    }

    static HWY_INLINE V in_order(V result) {
        static constexpr auto order = [] {
            std::array<std::int32_t, lanes> lane_of = {};
            for (std::size_t i = 0; i < lanes; ++i)
                lane_of[i] = static_cast<std::int32_t>(i % (lanes / 4) * 4 + i / (lanes / 4));
            return lane_of;
        }();
        return lanes == 4 ? result : hn::TableLookupLanes(result, hn::SetTableIndices(D(), order.data()));
    }

    HWY_INLINE void fetch(std::size_t first) const { prefetch(data, first * sizeof(Sphere), lanes * sizeof(Sphere)); }
};

struct PackedBoxes : BoxStructs {
    using BoxStructs::read;

    // Four boxes fill six blocks, each of which is loaded once.
    HWY_INLINE BoxLanes<D> read(Run run) const {
        const std::byte* boxes = data + run.first * sizeof(Box);
        std::array<V, 6> pairs; // two floats each of boxes 0 and 2, then of boxes 1 and 3
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const V early = load_blocks(
                D(), [&](std::size_t lane) { return boxes + lane * sizeof(Box) + 16 * i; }, 0);
            const V late = load_blocks(
                D(), [&](std::size_t lane) { return boxes + lane * sizeof(Box) + 16 * i; }, 2);
            pairs[2 * i] = hn::InterleaveLower(D(), early, late);
            pairs[2 * i + 1] = hn::InterleaveUpper(D(), early, late);
        }
        BoxLanes<D> box;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            box.values[2 * i] = hn::InterleaveLower(D(), pairs[i], pairs[i + 3]);
            box.values[2 * i + 1] = hn::InterleaveUpper(D(), pairs[i], pairs[i + 3]);
        }
        return box;
    }

    HWY_INLINE void fetch(std::size_t first) const { prefetch(data, first * sizeof(Box), lanes * sizeof(Box)); }
};

#endif

template <std::size_t Count>
struct ColumnPointers {
    std::array<const float*, 6> columns;

    HWY_INLINE void fetch(std::size_t /*first*/) const {}
};

struct SphereColumnReader : ColumnPointers<4> {
    static constexpr bool spheres = true;

    template <class Which>
    HWY_INLINE SphereLanes<D> read(Which which) const {
        return {which.load(columns[0]), which.load(columns[1]), which.load(columns[2]), which.load(columns[3])};
    }
};

struct BoxColumnReader : ColumnPointers<6> {
    static constexpr bool spheres = false;

    template <class Which>
    HWY_INLINE BoxLanes<D> read(Which which) const {
        BoxLanes<D> box;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 6; ++i) box.values[i] = which.load(columns[i]);
        return box;
    }
};

HWY_INLINE BoxLanes<D> from_centered(const BoxLanes<D>& centered) {
    BoxLanes<D> box;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        box.values[i] = hn::Sub(centered.values[i], hn::Abs(centered.values[i + 3]));
        box.values[i + 3] = hn::Add(centered.values[i], hn::Abs(centered.values[i + 3]));
    }
    return box;
}

template <class SixFloats>
struct Centered : SixFloats {
    template <class Which>
    HWY_INLINE BoxLanes<D> read(Which which) const {
        return from_centered(SixFloats::read(which));
    }
};
