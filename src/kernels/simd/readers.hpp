// A reader turns one layout of bounds into lanes of spheres or boxes. It reads the objects From an index on,
// or the Picks of a list.

struct From {
    std::size_t first;

    HWY_INLINE std::size_t index(std::size_t lane) const { return first + lane; }
    HWY_INLINE V load(const float* column) const { return hn::LoadU(D(), column + first); }
};

struct Picks {
    const std::uint32_t* indices;

    HWY_INLINE std::size_t index(std::size_t lane) const { return indices[lane]; }
    HWY_INLINE V load(const float* column) const {
        const hn::RebindToSigned<D> integers;
        return hn::GatherIndex(D(), column, hn::BitCast(integers, hn::LoadU(DU(), indices)));
    }
};

// The objects from `first` to `last`, and then `last` again.
struct UpTo {
    std::size_t first, last;

    HWY_INLINE std::size_t index(std::size_t lane) const { return std::min(first + lane, last); }
};

struct Structs {
    const std::byte* data;
    std::size_t stride;

    template <class Which>
    HWY_INLINE Quads quads(Which which, std::size_t first_float) const {
        return load_quads(
            [&](std::size_t lane) { return data + which.index(lane) * stride + first_float * sizeof(float); });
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

HWY_INLINE Quads quads_of(const std::array<Sphere, lanes>& copy) {
    return load_quads([&copy](std::size_t lane) { return reinterpret_cast<const std::byte*>(&copy[lane]); });
}

// A load takes four values, so the last point has to be read in another way.
HWY_INLINE std::size_t points_to_load(std::size_t count, std::size_t stride, std::size_t value_size) {
    return stride >= value_size && count != 0 ? count - 1 : 0;
}

struct PointStructs : Structs {
    static constexpr bool spheres = true;
    std::size_t to_load;

    HWY_INLINE PointStructs(Structs points, std::size_t count)
        : Structs(points), to_load(points_to_load(count, points.stride, sizeof(float))) {}

    template <class Which>
    HWY_INLINE SphereLanes<D> read(Which which) const {
        std::array<Sphere, lanes> copy;
        const bool loads = which.index(lanes - 1) < to_load;
        if (HWY_UNLIKELY(!loads)) copy_points(*this, which, copy);
        const Quads quad = HWY_LIKELY(loads) ? quads(which, 0) : quads_of(copy);
        return {quad.a, quad.b, quad.c, hn::Zero(D())};
    }

    template <class Which>
    static HWY_NOINLINE void copy_points(Structs from, Which which, std::array<Sphere, lanes>& to) {
        for (std::size_t i = 0; i < lanes; ++i) to[i] = {Strided<Vec3>(from.data, 0, from.stride)[which.index(i)], 0};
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

template <class Load>
HWY_INLINE SphereLanes<D> packed_points(Load load) {
    return {load(0), load(1), load(2), hn::Zero(D())};
}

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

// load(i) gives the i-th of three vectors that hold x, y and z by turns. The lanes are no multiple of three, so each
// lane has an x in just one of them.
template <class Load>
HWY_INLINE SphereLanes<D> packed_points(Load load) {
    static constexpr auto axes = [] {
        std::array<std::int32_t, 2 * lanes> of_value;
        for (std::size_t i = 0; i < of_value.size(); ++i) of_value[i] = static_cast<std::int32_t>(i % 3);
        return of_value;
    }();
    static constexpr auto places = [] {
        std::array<std::array<std::int32_t, lanes>, 3> lane_of;
        for (std::size_t i = 0; i < 3 * lanes; ++i) lane_of[i % 3][i / 3] = static_cast<std::int32_t>(i % lanes);
        return lane_of;
    }();
    const std::array<V, 3> vectors = {load(0), load(1), load(2)};
    const auto along = [&](std::int32_t axis) HWY_ATTR {
        const auto in = [axis](std::size_t vector) HWY_ATTR {
            return hn::RebindMask(D(), hn::Eq(hn::LoadU(DI(), &axes[vector * lanes]), hn::Set(DI(), axis)));
        };
        const V mixed = hn::IfThenElse(in(0), vectors[0], hn::IfThenElse(in(1), vectors[1], vectors[2]));
        return permuted(D(), mixed, places[axis].data());
    };
    return {along(0), along(1), along(2), hn::Zero(D())};
}

struct PackedBoxes : BoxStructs {
    using BoxStructs::read;

    HWY_INLINE BoxLanes<D> read(From from) const {
        const std::byte* boxes = data + from.first * sizeof(Box);
        return lanes < 16 ? in_blocks(boxes) : as_corners(floats_at(boxes));
    }

    // The corners are points, and every other one is a least corner.
    static HWY_INLINE BoxLanes<D> as_corners(const float* values) {
        const auto load = [values](std::size_t i) HWY_ATTR { return hn::LoadU(D(), values + i * lanes); };
        const SphereLanes<D> a = packed_points(load);
        const SphereLanes<D> b = packed_points([&](std::size_t i) HWY_ATTR { return load(3 + i); });
        return {{hn::ConcatEven(D(), b.x, a.x), hn::ConcatEven(D(), b.y, a.y), hn::ConcatEven(D(), b.z, a.z),
                 hn::ConcatOdd(D(), b.x, a.x), hn::ConcatOdd(D(), b.y, a.y), hn::ConcatOdd(D(), b.z, a.z)}};
    }

    // Four boxes fill six blocks, each of which is loaded once.
    static HWY_INLINE BoxLanes<D> in_blocks(const std::byte* boxes) {
        std::array<V, 6> pairs; // two floats each of boxes 0 and 2, then of boxes 1 and 3
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const V early = load_blocks([&](std::size_t lane) { return boxes + lane * sizeof(Box) + 16 * i; }, 0);
            const V late = load_blocks([&](std::size_t lane) { return boxes + lane * sizeof(Box) + 16 * i; }, 2);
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

struct PackedPoints : PointStructs {
    using PointStructs::read;

    HWY_INLINE SphereLanes<D> read(From from) const {
        const float* values = floats_at(data) + 3 * from.first;
        return packed_points([values](std::size_t i) HWY_ATTR { return hn::LoadU(D(), values + i * lanes); });
    }

    HWY_INLINE void fetch(std::size_t first) const { prefetch(data, first * sizeof(Vec3), lanes * sizeof(Vec3)); }
};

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

struct PointColumnReader : ColumnPointers<3> {
    static constexpr bool spheres = true;

    template <class Which>
    HWY_INLINE SphereLanes<D> read(Which which) const {
        return {which.load(columns[0]), which.load(columns[1]), which.load(columns[2]), hn::Zero(D())};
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
