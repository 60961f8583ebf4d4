// Readers of local bounds with a world matrix each. They round outwards, as transformed() does.

// Each row's three factors, then its translation.
using MatrixLanes = std::array<Quads, 3>;

// A coordinate in the world is rounded five times at most, each time by a share of the size of its terms.
inline constexpr float transform_error = 6 * static_cast<float>(float_error);

struct MatrixReader : Structs {
    MatrixLayout layout;

    template <class Which>
    HWY_INLINE MatrixLanes read(Which which) const {
        if (layout == MatrixLayout::rows_3x4) return {quads(which, 0), quads(which, 4), quads(which, 8)};
        // The last column is read from one float early, so that a 4x3 matrix is not overrun.
        const std::size_t step = layout == MatrixLayout::columns_4x4 ? 4 : 3;
        const Quads x = quads(which, 0);
        const Quads y = quads(which, step);
        const Quads z = quads(which, 2 * step);
        const Quads shift = quads(which, 3 * step - 1);
        return {Quads{x.a, y.a, z.a, shift.b}, Quads{x.b, y.b, z.b, shift.c}, Quads{x.c, y.c, z.c, shift.d}};
    }
};

HWY_INLINE V apply(const Quads& row, V x, V y, V z) {
    return hn::MulAdd(row.c, z, hn::MulAdd(row.b, y, hn::MulAdd(row.a, x, row.d)));
}

// How far a local box of these half extents reaches along a row, with the error in its centre `world` added.
HWY_INLINE V spread(const Quads& row, V world, V x, V y, V z) {
    const V error = hn::Mul(hn::Set(D(), transform_error), hn::Abs(world));
    return apply({hn::Abs(row.a), hn::Abs(row.b), hn::Abs(row.c), error}, x, y, z);
}

struct InstanceParts {
    Structs local;
    MatrixReader world;

    HWY_INLINE void fetch(std::size_t first) const {
        local.fetch(first);
        world.fetch(first);
    }
};

struct SphereInstances : InstanceParts {
    static constexpr bool spheres = true;

    template <class Which>
    HWY_INLINE SphereLanes<D> read(Which which) const {
        const auto [x, y, z, radius] = local.quads(which, 0);
        const MatrixLanes m = world.read(which);
        const auto dot = [&m](V Quads::*first, V Quads::*second) HWY_ATTR {
            return hn::MulAdd(m[2].*first, m[2].*second,
                              hn::MulAdd(m[1].*first, m[1].*second, hn::Mul(m[0].*first, m[0].*second)));
        };
        // Gershgorin's bound on the greatest stretch. The least normal float stands in for squares that underflow.
        const V ab = hn::Abs(dot(&Quads::a, &Quads::b));
        const V ac = hn::Abs(dot(&Quads::a, &Quads::c));
        const V bc = hn::Abs(dot(&Quads::b, &Quads::c));
        // Compared as unsigned, so that a NaN from products that overflow is the greatest.
        const auto sum = [](V first, V second, V third)
                             HWY_ATTR { return hn::BitCast(DU(), hn::Add(first, hn::Add(second, third))); };
        const V squared = hn::BitCast(
            D(), hn::Max(hn::Max(sum(dot(&Quads::a, &Quads::a), ab, ac), sum(dot(&Quads::b, &Quads::b), ab, bc)),
                         sum(dot(&Quads::c, &Quads::c), ac, bc)));
        const V stretch = hn::Sqrt(hn::Add(squared, hn::Set(D(), 16 * std::numeric_limits<float>::min())));

        SphereLanes<D> sphere = {apply(m[0], x, y, z), apply(m[1], x, y, z), apply(m[2], x, y, z), {}};
        const V error = hn::Set(D(), 2 * transform_error);
        const V local_reach =
            hn::MulAdd(error, manhattan(D(), x, y, z), hn::MulAdd(error, hn::Abs(radius), hn::Abs(radius)));
        sphere.radius = hn::MulAdd(
            stretch, local_reach, hn::Mul(hn::Set(D(), transform_error), manhattan(D(), sphere.x, sphere.y, sphere.z)));
        return sphere;
    }
};

struct BoxInstances : InstanceParts {
    static constexpr bool spheres = false;
    bool centered;

    template <class Which>
    HWY_INLINE BoxLanes<D> read(Which which) const {
        const BoxLanes<D> given = BoxStructs{local}.read(which);
        std::array<V, 3> center;
        std::array<V, 3> half;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const V one_half = hn::Set(D(), 0.5F);
            center[i] = centered ? given.values[i] : hn::Mul(one_half, hn::Add(given.values[i + 3], given.values[i]));
            half[i] = hn::Abs(centered ? given.values[i + 3]
                                       : hn::Mul(one_half, hn::Sub(given.values[i + 3], given.values[i])));
            half[i] = hn::MulAdd(hn::Set(D(), 2 * transform_error), hn::Add(hn::Abs(center[i]), half[i]), half[i]);
        }
        const MatrixLanes m = world.read(which);
        BoxLanes<D> box;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const V middle = apply(m[i], center[0], center[1], center[2]);
            const V reach = spread(m[i], middle, half[0], half[1], half[2]);
            box.values[i] = hn::Sub(middle, reach);
            box.values[i + 3] = hn::Add(middle, reach);
        }
        // An empty box has no centre, and has turned into NaNs.
        if (HWY_UNLIKELY(!centered && !hn::AllTrue(D(), hn::Eq(center[0], center[0])))) {
            const auto empty = given.is_empty();
            FRUSTA_UNROLL
            for (std::size_t i = 0; i < 6; ++i) box.values[i] = hn::IfThenElse(empty, given.values[i], box.values[i]);
        }
        return box;
    }
};
