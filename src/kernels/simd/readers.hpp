// A reader turns one layout of bounds into lanes of spheres or boxes. It reads the objects From an index on,
// or the Picks of a list.

struct From {
    std::size_t first;

    HWY_INLINE V load(const float* column) const { return hn::LoadU(D(), column + first); }
};

struct Picks {
    const std::uint32_t* indices;

    HWY_INLINE V load(const float* column) const {
        const hn::RebindToSigned<D> integers;
        return hn::GatherIndex(D(), column, hn::BitCast(integers, hn::LoadU(DU(), indices)));
    }
};

struct Structs {
    const std::byte* data;
    std::size_t stride;

    HWY_INLINE Quads quads(Picks picks, std::size_t first_float) const {
        return load_quads(
            [&](std::size_t lane) { return data + picks.indices[lane] * stride + first_float * sizeof(float); });
    }

    HWY_INLINE Quads quads(From from, std::size_t first_float) const {
        const std::byte* first = data + from.first * stride;
#if defined(__GNUC__)
        asm("" : "+r"(first)); // or GCC keeps a pointer for each lane, and steps them all in memory
#endif
        return load_quads([&](std::size_t lane) { return first + lane * stride + first_float * sizeof(float); });
    }

    HWY_INLINE void fetch(std::size_t first) const {
        if (stride <= 64) return prefetch(data, first * stride, lanes * stride);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < lanes; ++i) prefetch(data, (first + i) * stride, 1);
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

struct PackedSpheres : SphereStructs {
    HWY_INLINE SphereLanes<D> read_in_any_order(From from) const { return read(from); }
    static constexpr Word in_order(Word bits) { return bits; }
};
struct PackedBoxes : BoxStructs {};

#else

struct PackedSpheres : SphereStructs {
    // Whole vectors are cheaper to load than blocks, and it is cheaper to reorder one result than four inputs.
    HWY_INLINE SphereLanes<D> read_in_any_order(From from) const {
        const float* values = floats_at(data) + 4 * from.first;
        const Quads quad = transposed(hn::LoadU(D(), values), hn::LoadU(D(), values + lanes),
                                      hn::LoadU(D(), values + 2 * lanes), hn::LoadU(D(), values + 3 * lanes));
        return {quad.a, quad.b, quad.c, quad.d};
    }

    // Lane 4 * b + j holds sphere j * (lanes / 4) + b, so the digits of each bit's position trade places.
    static constexpr Word in_order(Word bits) {
        const auto exchange = [](Word word, Word mask, int distance) {
            const Word different = (word ^ word >> distance) & mask;
            return word ^ different ^ different << distance;
        };
        if (lanes == 8) return exchange(exchange(bits, 0x0c0c0c0c0c0c0c0c, 2), 0x2222222222222222, 1);
        if (lanes == 16) return exchange(exchange(bits, 0x00cc00cc00cc00cc, 6), 0x0a0a0a0a0a0a0a0a, 3);
        return bits;
    }

    HWY_INLINE void fetch(std::size_t first) const { prefetch(data, first * sizeof(Sphere), lanes * sizeof(Sphere)); }
};

static_assert([] {
    for (std::size_t i = 0; i < run_size; ++i) {
        const std::size_t lane = i % lanes;
        if (PackedSpheres::in_order(Word{1} << i) != Word{1} << (i - lane + lane % 4 * (lanes / 4) + lane / 4))
            return false;
    }
    return true;
}());

struct PackedBoxes : BoxStructs {
    using BoxStructs::read;

    // Four boxes fill six blocks, each of which is loaded once.
    HWY_INLINE BoxLanes<D> read(From from) const {
        const std::byte* boxes = data + from.first * sizeof(Box);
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

// An array in blocks, none of which ends within a vector.
template <class Packed>
struct InBlocks {
    static constexpr bool spheres = Packed::spheres;
    const BlockBounds* const* blocks;
    std::size_t count;

    HWY_INLINE Packed block_at(std::size_t index) const {
        const BlockBounds& block = *blocks[index / block_size];
        return {{{reinterpret_cast<const std::byte*>(block.values.data()), spheres ? sizeof(Sphere) : sizeof(Box)}}};
    }

    HWY_INLINE auto read(From from) const { return block_at(from.first).read(From{from.first % block_size}); }
    HWY_INLINE auto read_in_any_order(From from) const {
        return block_at(from.first).read_in_any_order(From{from.first % block_size});
    }

    HWY_INLINE void fetch(std::size_t first) const {
        if (first < count) block_at(first).fetch(first % block_size);
    }
};

template <std::size_t Count>
struct ColumnPointers {
    std::array<const float*, 6> columns;

    // One line of each column serves several vectors.
    HWY_INLINE void fetch(std::size_t first) const {
        if (lanes >= 16 || first % 16 < lanes) {
            FRUSTA_UNROLL
            for (std::size_t i = 0; i < Count; ++i) prefetch(columns[i], first * sizeof(float), 1);
        }
    }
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
