// Readers of local bounds with a world matrix each. They round outwards, as transformed() does.

// Each row's three factors, then its translation.
struct MatrixLanes : std::array<Quads, 3> {
    bool affine; // whether every last row is 0, 0, 0, 1
};

// A coordinate in the world is rounded five times at most, each time by a share of the size of its terms.
inline constexpr float transform_error = 6 * static_cast<float>(float_error);

HWY_INLINE V apply(const Quads& row, V x, V y, V z) {
    return hn::MulAdd(row.c, z, hn::MulAdd(row.b, y, hn::MulAdd(row.a, x, row.d)));
}

HWY_INLINE bool is_affine(const Quads& last_row) {
    const V differences =
        hn::Or(hn::Or(last_row.a, last_row.b), hn::Or(last_row.c, hn::Sub(last_row.d, hn::Set(D(), 1))));
    return hn::AllTrue(D(), hn::Eq(differences, hn::Zero(D())));
}

struct MatrixReader : Structs {
    MatrixLayout layout;

    template <class Which>
    HWY_INLINE MatrixLanes read(Which which) const {
        if (!for_javascript && (layout == MatrixLayout::rows_3x4 || layout == MatrixLayout::rows_4x4)) {
            const bool affine = layout == MatrixLayout::rows_3x4 || is_affine(quads(which, 12));
            return {{quads(which, 0), quads(which, 4), quads(which, 8)}, affine};
        }
        if (for_javascript || layout == MatrixLayout::columns_4x4) {
            const Quads x = quads(which, 0);
            const Quads y = quads(which, 4);
            const Quads z = quads(which, 8);
            const Quads t = quads(which, 12);
            return {{Quads{x.a, y.a, z.a, t.a}, Quads{x.b, y.b, z.b, t.b}, Quads{x.c, y.c, z.c, t.c}},
                    is_affine({x.d, y.d, z.d, t.d})};
        }
        const Quads first = quads(which, 0);
        const Quads second = quads(which, 4);
        const Quads third = quads(which, 8);
        return {{Quads{first.a, first.d, second.c, third.b}, Quads{first.b, second.a, second.d, third.c},
                 Quads{first.c, second.b, third.a, third.d}},
                true};
    }

    // As projective_growth() gives it, for local points up to these sizes, but a NaN where that is infinite.
    template <class Which>
    HWY_NOINLINE V projective_growth(Which which, V x, V y, V z) const {
        const Quads row = layout == MatrixLayout::rows_4x4
                              ? quads(which, 12)
                              : Quads{quads(which, 0).d, quads(which, 4).d, quads(which, 8).d, quads(which, 12).d};
        const V off =
            apply({hn::Abs(row.a), hn::Abs(row.b), hn::Abs(row.c), hn::Abs(hn::Sub(row.d, hn::Set(D(), 1)))}, x, y, z);
        return hn::IfThenElse(hn::Lt(off, hn::Set(D(), most_projective)), hn::Add(off, off),
                              hn::Set(D(), not_a_number));
    }
};

// How far a local box of these half extents reaches along a row, with the error in its centre `world` added.
HWY_INLINE V spread(const Quads& row, V world, V x, V y, V z) {
    const V error = hn::Mul(hn::Set(D(), transform_error), hn::Abs(world));
    return apply({hn::Abs(row.a), hn::Abs(row.b), hn::Abs(row.c), error}, x, y, z);
}

HWY_INLINE V column_dot(const MatrixLanes& m, V Quads::*first, V Quads::*second) {
    return hn::MulAdd(m[2].*first, m[2].*second,
                      hn::MulAdd(m[1].*first, m[1].*second, hn::Mul(m[0].*first, m[0].*second)));
}

// The least normal float stands in for squares that underflow.
HWY_INLINE V root_of(V squared) {
    return hn::Sqrt(hn::Add(squared, hn::Set(D(), 16 * std::numeric_limits<float>::min())));
}

struct InstanceParts {
    Structs local;
    MatrixReader world;
    bool centered;

    HWY_INLINE void fetch(std::size_t first) const {
        local.fetch(first);
        world.fetch(first);
    }
};

HWY_INLINE InstanceParts parts_of(const Bounds& bounds) {
    const Strided<float>& matrices = bounds.world.first_elements;
    const auto* own_copy = reinterpret_cast<const std::byte*>(bounds.shared_bound.data());
    return {{bounds.structs != nullptr ? bounds.structs : own_copy, bounds.stride},
            {{matrices.data, matrices.stride}, bounds.world.layout},
            bounds.shape == Bounds::Shape::centered_box};
}

struct SphereInstances : InstanceParts {
    static constexpr bool spheres = true;

    template <class Which>
    HWY_INLINE SphereLanes<D> read(Which which) const {
        const auto [x, y, z, signed_radius] = local.quads(which, 0);
        const V radius = hn::Abs(signed_radius);
        const MatrixLanes m = world.read(which);
        const auto dot = [&m](V Quads::*first, V Quads::*second) HWY_ATTR { return column_dot(m, first, second); };
        // Gershgorin's bound on the greatest stretch.
        const V ab = hn::Abs(dot(&Quads::a, &Quads::b));
        const V ac = hn::Abs(dot(&Quads::a, &Quads::c));
        const V bc = hn::Abs(dot(&Quads::b, &Quads::c));
        // Compared as unsigned, so that a NaN from products that overflow is the greatest.
        const auto sum = [](V first, V second, V third)
                             HWY_ATTR { return hn::BitCast(DU(), hn::Add(first, hn::Add(second, third))); };
        const V stretch = root_of(hn::BitCast(
            D(), hn::Max(hn::Max(sum(dot(&Quads::a, &Quads::a), ab, ac), sum(dot(&Quads::b, &Quads::b), ab, bc)),
                         sum(dot(&Quads::c, &Quads::c), ac, bc))));

        SphereLanes<D> sphere = {apply(m[0], x, y, z), apply(m[1], x, y, z), apply(m[2], x, y, z), {}};
        const V error = hn::Set(D(), 2 * transform_error);
        const V local_reach = hn::MulAdd(error, manhattan(D(), x, y, z), hn::MulAdd(error, radius, radius));
        const V distance = manhattan(D(), sphere.x, sphere.y, sphere.z);
        sphere.radius = hn::MulAdd(stretch, local_reach, hn::Mul(hn::Set(D(), transform_error), distance));
        if (HWY_UNLIKELY(!m.affine)) {
            const V growth = world.projective_growth(which, hn::Add(hn::Abs(x), radius), hn::Add(hn::Abs(y), radius),
                                                     hn::Add(hn::Abs(z), radius));
            sphere.radius = hn::MulAdd(growth, hn::Add(distance, sphere.radius), sphere.radius);
        }
        return sphere;
    }
};

// A local box by its centre, grown by the error of transforming it.
struct LocalBox {
    std::array<V, 3> center, half;

    HWY_INLINE LocalBox(const BoxLanes<D>& given, bool centered) {
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const V one_half = hn::Set(D(), 0.5F);
            center[i] = centered ? given.values[i] : hn::Mul(one_half, hn::Add(given.values[i + 3], given.values[i]));
            half[i] = hn::Abs(centered ? given.values[i + 3]
                                       : hn::Mul(one_half, hn::Sub(given.values[i + 3], given.values[i])));
            half[i] = hn::MulAdd(hn::Set(D(), 2 * transform_error), size(i), half[i]);
        }
    }

    HWY_INLINE V size(std::size_t axis) const { return hn::Add(hn::Abs(center[axis]), half[axis]); }
    HWY_INLINE V center_along(const Quads& row) const { return apply(row, center[0], center[1], center[2]); }
};

struct BoxInstances : InstanceParts {
    static constexpr bool spheres = false;

    template <class Which>
    HWY_INLINE BoxLanes<D> read(Which which) const {
        const BoxLanes<D> given = BoxStructs{local}.read(which);
        const LocalBox box(given, centered);
        const MatrixLanes m = world.read(which);
        std::array<V, 3> middle;
        std::array<V, 3> reach;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            middle[i] = box.center_along(m[i]);
            reach[i] = spread(m[i], middle[i], box.half[0], box.half[1], box.half[2]);
        }
        if (HWY_UNLIKELY(!m.affine)) {
            const V growth = world.projective_growth(which, box.size(0), box.size(1), box.size(2));
            FRUSTA_UNROLL
            for (std::size_t i = 0; i < 3; ++i)
                reach[i] = hn::MulAdd(growth, hn::Add(hn::Abs(middle[i]), reach[i]), reach[i]);
        }
        BoxLanes<D> result;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            result.values[i] = hn::Sub(middle[i], reach[i]);
            result.values[i + 3] = hn::Add(middle[i], reach[i]);
        }
        // An empty box has no centre, and has turned into NaNs.
        if (HWY_UNLIKELY(!centered && !hn::AllTrue(D(), hn::Eq(box.center[0], box.center[0])))) {
            const auto empty = given.is_empty();
            FRUSTA_UNROLL
            for (std::size_t i = 0; i < 6; ++i)
                result.values[i] = hn::IfThenElse(empty, given.values[i], result.values[i]);
        }
        return result;
    }
};

struct SpheresOfBoxInstances : InstanceParts {
    template <class Which>
    HWY_INLINE SphereLanes<D> read(Which which) const {
        const LocalBox box(BoxStructs{local}.read(which), centered);
        const MatrixLanes m = world.read(which);
        // At least the square of the longest half diagonal, and exactly that unless the matrix shears.
        constexpr std::array columns = {&Quads::a, &Quads::b, &Quads::c};
        V squared = hn::Zero(D());
        for (std::size_t i = 0; i < 3; ++i) {
            for (std::size_t k = 0; k <= i; ++k) {
                const V lengths = hn::Mul(hn::Mul(box.half[i], box.half[k]), hn::Set(D(), k == i ? 1.0F : 2.0F));
                squared = hn::MulAdd(hn::Abs(column_dot(m, columns[i], columns[k])), lengths, squared);
            }
        }
        SphereLanes<D> sphere = {box.center_along(m[0]), box.center_along(m[1]), box.center_along(m[2]),
                                 root_of(squared)};
        V growth = hn::Set(D(), transform_error);
        if (!m.affine) growth = hn::Add(growth, world.projective_growth(which, box.size(0), box.size(1), box.size(2)));
        const V farthest = hn::Add(manhattan(D(), sphere.x, sphere.y, sphere.z), sphere.radius);
        sphere.radius = hn::MulAdd(growth, farthest, sphere.radius);
        return sphere;
    }
};
