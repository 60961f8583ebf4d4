// Finds the rectangle around a bound on the screen, and its nearest point. What lies past the screen's edge counts as
// lying on it, so a box that is hidden hides all inside it.

// A bound about the eye, grown by the errors. A sphere has its radius in each of `half`.
struct RelativeLanes {
    std::array<V, 3> center, half;

    HWY_INLINE RelativeLanes(const DepthTest& test, const BoxLanes<D>& box) {
        const std::array eye = {test.eye.x, test.eye.y, test.eye.z};
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const V low = hn::Sub(box.values[i], hn::Set(D(), eye[i]));
            const V high = hn::Sub(box.values[i + 3], hn::Set(D(), eye[i]));
            center[i] = hn::Mul(hn::Set(D(), 0.5F), hn::Add(high, low));
            half[i] = hn::Mul(hn::Set(D(), 0.5F), hn::Abs(hn::Sub(high, low)));
        }
        grow(test);
    }

    HWY_INLINE RelativeLanes(const DepthTest& test, const SphereLanes<D>& sphere)
        : center{hn::Sub(sphere.x, hn::Set(D(), test.eye.x)), hn::Sub(sphere.y, hn::Set(D(), test.eye.y)),
                 hn::Sub(sphere.z, hn::Set(D(), test.eye.z))},
          half{hn::Abs(sphere.radius), hn::Abs(sphere.radius), hn::Abs(sphere.radius)} {
        grow(test);
    }

    HWY_INLINE V along(Vec3 row) const {
        return hn::MulAdd(hn::Set(D(), row.z), center[2],
                          hn::MulAdd(hn::Set(D(), row.y), center[1], hn::Mul(hn::Set(D(), row.x), center[0])));
    }

    // How far it reaches from its centre along a vector.
    template <bool Sphere>
    HWY_INLINE V reach(V x, V y, V z) const {
        if constexpr (Sphere) return hn::Mul(half[0], length_of(x, y, z));
        return hn::MulAdd(half[2], hn::Abs(z), hn::MulAdd(half[1], hn::Abs(y), hn::Mul(half[0], hn::Abs(x))));
    }

private:
    HWY_INLINE void grow(const DepthTest& test) {
        const V size =
            hn::Add(manhattan(D(), center[0], center[1], center[2]), hn::Add(hn::Add(half[0], half[1]), half[2]));
        const V growth = hn::MulAdd(size, hn::Set(D(), test.relative_error), hn::Set(D(), test.error));
        for (V& side : half) side = hn::Add(side, growth);
    }
};

// A rectangle that is made about a bound's centre is too large for one that is deep and near. Up to this many cells
// are put up with. A node is padded by more, so that it is hidden only if all its objects are.
inline constexpr float tolerated_excess = 0.25F;
inline constexpr float object_padding = 1.0F / 128;
inline constexpr float node_padding = 2 * tolerated_excess;

// The bounds of a run as the screen shows them.
struct ProjectedRun {
    alignas(64) std::array<std::array<std::int32_t, run_size>, 4> sides; // in the order of a Rect
    RunValues nearness;                                                  // infinite or a NaN if it cannot be hidden

    HWY_INLINE Rect cells(std::size_t i) const { return {sides[0][i], sides[1][i], sides[2][i], sides[3][i]}; }
};

// The lanes without a rectangle get cell 0.
HWY_INLINE VI cell_on_screen(V position, float padding, int cells, hn::Mask<D> has_rectangle) {
    const V lowered = hn::Add(position, hn::Set(D(), padding - 0.5F));
    return nearest_integer(hn::IfThenElseZero(hn::And(has_rectangle, hn::Gt(lowered, hn::Zero(D()))),
                                              hn::Min(lowered, hn::Set(D(), static_cast<float>(cells - 1)))));
}

// Sets `sides` to the rectangle around the corners of boxes in perspective, where that is smaller. A corner that is
// rounded to behind the eye would land on the wrong side, so such a box keeps its rectangle.
HWY_INLINE void fit_to_corners(const DepthTest& test, const RelativeLanes& box, std::array<V, 4>& sides) {
    std::array<V, 3> center;
    std::array<std::array<V, 3>, 3> steps;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        const auto [x, y, z] = test.rows[i];
        center[i] = box.along(test.rows[i]);
        steps[i] = {hn::Mul(box.half[0], hn::Set(D(), x)), hn::Mul(box.half[1], hn::Set(D(), y)),
                    hn::Mul(box.half[2], hn::Set(D(), z))};
    }
    std::array<V, 4> around = {hn::Set(D(), infinity), hn::Set(D(), infinity), hn::Set(D(), -infinity),
                               hn::Set(D(), -infinity)};
    V nearest = hn::Set(D(), infinity);
    FRUSTA_UNROLL
    for (std::size_t corner = 0; corner < 8; ++corner) {
        const auto coordinate = [&](std::size_t i) HWY_ATTR {
            V sum = center[i];
            FRUSTA_UNROLL
            for (std::size_t axis = 0; axis < 3; ++axis)
                sum = (corner >> axis & 1) != 0 ? hn::Add(sum, steps[i][axis]) : hn::Sub(sum, steps[i][axis]);
            return sum;
        };
        nearest = hn::Min(nearest, coordinate(2));
        const V nearness = quotient(hn::Set(D(), 1), coordinate(2));
        const V x = hn::Mul(coordinate(0), nearness);
        const V y = hn::Mul(coordinate(1), nearness);
        around = {hn::Min(around[0], x), hn::Min(around[1], y), hn::Max(around[2], x), hn::Max(around[3], y)};
    }
    const auto before_eye = hn::Gt(nearest, hn::Zero(D()));
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < 4; ++i)
        sides[i] =
            hn::IfThenElse(before_eye, i < 2 ? hn::Max(sides[i], around[i]) : hn::Min(sides[i], around[i]), sides[i]);
}

template <class Lanes>
HWY_INLINE void project(const DepthTest& test, const Lanes& given, bool nodes, ProjectedRun& run, std::size_t at) {
    constexpr bool sphere = requires { given.radius; };
    const RelativeLanes bound(test, given);
    const auto [dx, dy, dz] = test.rows[2];
    const V depth = bound.along(test.rows[2]);
    const V thickness = bound.reach<sphere>(hn::Set(D(), dx), hn::Set(D(), dy), hn::Set(D(), dz));
    const V nearest = hn::Sub(depth, thickness);
    const V one = hn::Set(D(), 1);
    const V by_depth = test.perspective ? quotient(one, depth) : one;
    const V by_nearest = test.perspective ? quotient(one, nearest) : one;

    std::array<V, 4> sides;
    std::array<V, 2> halves;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < 2; ++i) {
        const V middle = hn::Mul(bound.along(test.rows[i]), by_depth);
        // Across the line of sight to the centre.
        const auto across = [&](float own, float along_depth) HWY_ATTR {
            return hn::NegMulAdd(middle, hn::Set(D(), test.perspective ? along_depth : 0), hn::Set(D(), own));
        };
        const auto [x, y, z] = test.rows[i];
        halves[i] = hn::Mul(bound.reach<sphere>(across(x, dx), across(y, dy), across(z, dz)), by_nearest);
        sides[i] = hn::Sub(middle, halves[i]);
        sides[i + 2] = hn::Add(middle, halves[i]);
    }
    // What reaches behind the eye, or is not finite, has no rectangle.
    const auto has_rectangle =
        hn::And(hn::Gt(by_nearest, hn::Zero(D())),
                hn::Lt(hn::Add(hn::Sub(sides[2], sides[0]), hn::Sub(sides[3], sides[1])), hn::Set(D(), infinity)));
    const V nearness = test.perspective ? by_nearest : hn::Neg(nearest);
    hn::Store(hn::IfThenElse(has_rectangle, hn::MulAdd(hn::Abs(nearness), hn::Set(D(), nodes ? 0x1p-16F : 0), nearness),
                             hn::Set(D(), infinity)),
              D(), &run.nearness[at]);

    const V excess = hn::Mul(hn::Max(halves[0], halves[1]), hn::Mul(thickness, by_depth));
    const auto loose = hn::And(has_rectangle, hn::Gt(excess, hn::Set(D(), tolerated_excess / 2)));
    if (test.perspective && !hn::AllFalse(D(), loose)) {
        std::array<V, 4> tight = sides;
        fit_to_corners(test, bound, tight);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 4; ++i) sides[i] = hn::IfThenElse(loose, tight[i], sides[i]);
    }
    const float padding = test.padding + (nodes ? node_padding : object_padding);
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < 4; ++i)
        hn::Store(cell_on_screen(sides[i], i < 2 ? -padding : padding, i % 2 == 0 ? test.grid.width : test.grid.height,
                                 has_rectangle),
                  DI(), &run.sides[i][at]);
}
