// Distances and sizes on screen, for the rules. A NaN fails every comparison, so it keeps its object.

HWY_INLINE V length_of(V x, V y, V z) { return hn::Sqrt(squared_length(x, y, z)); }

// A distance, less its rounding error.
HWY_INLINE V lower_bound(const Gauge& gauge, V distance) {
    // Where the squares overflowed, all that is known is that they are large.
    const V limit = hn::Set(D(), 1.8e19F);
    return hn::MulSub(hn::IfThenElse(hn::Gt(distance, limit), limit, distance), hn::Set(D(), 1 - transform_error),
                      hn::Set(D(), gauge.position_error));
}

HWY_INLINE V upper_bound(const Gauge& gauge, V distance) {
    return hn::MulAdd(distance, hn::Set(D(), 1 + transform_error), hn::Set(D(), gauge.position_error));
}

HWY_INLINE std::array<V, 3> position_of(const Gauge& gauge) {
    return {hn::Set(D(), gauge.position.x), hn::Set(D(), gauge.position.y), hn::Set(D(), gauge.position.z)};
}

HWY_INLINE V pixels_across(const Gauge& gauge, V diameter, V nearest) {
    const V pixels = hn::Mul(diameter, hn::Set(D(), gauge.pixels_per_unit));
    if (!gauge.perspective) return pixels;
    return hn::IfThenElse(hn::Gt(nearest, hn::Zero(D())), quotient(pixels, nearest), hn::Set(D(), infinity));
}

HWY_INLINE Measures<V> measures_of(const Gauge& gauge, const SphereLanes<D>& sphere) {
    const auto eye = position_of(gauge);
    const V distance = length_of(hn::Sub(sphere.x, eye[0]), hn::Sub(sphere.y, eye[1]), hn::Sub(sphere.z, eye[2]));
    const V radius = hn::Abs(sphere.radius);
    const V diameter = hn::IfThenElse(hn::IsNaN(distance), distance, hn::Add(radius, radius));
    const V nearest = hn::Sub(lower_bound(gauge, distance), radius);
    return {nearest, upper_bound(gauge, hn::Add(distance, radius)), pixels_across(gauge, diameter, nearest)};
}

HWY_INLINE Measures<V> measures_of(const Gauge& gauge, BoxLanes<D> box) {
    if (HWY_UNLIKELY(!box.are_ordinary(box.longest_side_bits()))) box.tidy();
    const auto eye = position_of(gauge);
    std::array<V, 3> gap;
    std::array<V, 3> reach;
    std::array<V, 3> side;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        const V before = hn::Sub(box.values[i], eye[i]);
        const V after = hn::Sub(eye[i], box.values[i + 3]);
        gap[i] = hn::Max(hn::Max(before, after), hn::Zero(D()));
        reach[i] = hn::Min(before, after);
        side[i] = hn::Sub(box.values[i + 3], box.values[i]);
    }
    const V nearest = lower_bound(gauge, length_of(gap[0], gap[1], gap[2]));
    // Square roots are most of the time, so take only those that are needed.
    return {nearest, gauge.needs_farthest ? upper_bound(gauge, length_of(reach[0], reach[1], reach[2])) : nearest,
            gauge.needs_pixels ? pixels_across(gauge, root_of(squared_length(side[0], side[1], side[2])), nearest)
                               : nearest};
}

template <class Bound>
Measures<float> measure_one(const Gauge& gauge, const Bound& bound) {
    const Measures<V> measures = measures_of(gauge, in_every_lane(D(), bound));
    return {hn::GetLane(measures.nearest), hn::GetLane(measures.farthest), hn::GetLane(measures.pixels)};
}

// Calls visit(the bounds of one vector, the position of the first).
template <class Visit>
HWY_INLINE void for_vectors(const ColumnView& columns, Visit visit) {
    const auto visit_all = [&](const auto reader) HWY_ATTR {
        for (std::size_t i = 0, count = columns.count; i < count; i += lanes) visit(reader.read(From{i}), i);
    };
    if (columns.spheres) return visit_all(SphereColumnReader{{columns.columns}});
    visit_all(BoxColumnReader{{columns.columns}});
}

inline void measure(const Gauge& given, const ColumnView& columns, bool merge, Measures<RunValues>& measures) {
    const Gauge gauge = given; // a copy that the stores cannot change
    for_vectors(columns, [&](const auto& bound, std::size_t i) HWY_ATTR {
        Measures<V> own = measures_of(gauge, bound);
        if (HWY_UNLIKELY(merge)) {
            const auto old = [i](const RunValues& values) HWY_ATTR { return hn::Load(D(), &values[i]); };
            const auto greater = [](V a, V b)
                                     HWY_ATTR { return hn::IfThenElse(hn::Or(hn::Gt(a, b), hn::IsNaN(a)), a, b); };
            own = {hn::Neg(greater(hn::Neg(old(measures.nearest)), hn::Neg(own.nearest))),
                   greater(old(measures.farthest), own.farthest), greater(old(measures.pixels), own.pixels)};
        }
        hn::Store(own.nearest, D(), &measures.nearest[i]);
        hn::Store(own.farthest, D(), &measures.farthest[i]);
        hn::Store(own.pixels, D(), &measures.pixels[i]);
    });
}

HWY_INLINE SphereLanes<D> center_of(const SphereLanes<D>& sphere) {
    return {sphere.x, sphere.y, sphere.z, hn::Zero(D())};
}

HWY_INLINE SphereLanes<D> center_of(const BoxLanes<D>& box) {
    const auto middle = [&box](std::size_t i)
                            HWY_ATTR { return hn::Mul(hn::Set(D(), 0.5F), hn::Add(box.values[i], box.values[i + 3])); };
    return {middle(0), middle(1), middle(2), hn::Zero(D())};
}

inline Word centers_outside(const PlaneSet& planes, const ColumnView& columns) {
    const SphereTest test(planes);
    Word inside = 0;
    for_vectors(columns, [&](const auto& bound, std::size_t i) HWY_ATTR {
        inside |= bits_of(D(), hn::Lt(test.farthest_out(center_of(bound)), hn::Zero(D()))) << i;
    });
    return ~inside;
}

HWY_INLINE Word lies_within(const PlaneSet& planes, std::size_t index, const SphereLanes<D>& sphere) {
    return bits_of(D(),
                   sphere.is_outside(hn::Neg(plane_in_every_lane(planes, index).at(sphere.x, sphere.y, sphere.z))));
}

HWY_INLINE Word lies_within(const PlaneSet& planes, std::size_t index, const BoxLanes<D>& box) {
    const PlaneLanes<D> plane = plane_in_every_lane(planes, index);
    const auto farthest = [&box](V slope, std::size_t axis) HWY_ATTR {
        return hn::IfNegativeThenElse(slope, box.values[axis], box.values[axis + 3]);
    };
    if (!box.are_ordinary(box.longest_side_bits())) return 0;
    return sign_bits(D(), plane.at(farthest(plane.x, 0), farthest(plane.y, 1), farthest(plane.z, 2)));
}

inline Word contained(const PlaneSet& planes, const ColumnView& columns) {
    Word inside = 0;
    for_vectors(columns, [&](const auto& bound, std::size_t i) HWY_ATTR {
        Word all = planes.count != 0 ? low_bits(lanes) : 0;
        for (std::size_t index = 0; index < planes.count; ++index) all &= lies_within(planes, index, bound);
        inside |= all << i;
    });
    return inside;
}

template <bool Above>
Word past_limit(const RunValues& values, std::size_t count, float limit) {
    Word bits = 0;
    for (std::size_t i = 0; i < count; i += lanes) {
        const V value = hn::Load(D(), &values[i]);
        bits |= bits_of(D(), Above ? hn::Gt(value, hn::Set(D(), limit)) : hn::Lt(value, hn::Set(D(), limit))) << i;
    }
    return bits;
}

inline void level_ranges(const RunValues& pixels, std::size_t count, std::span<const float> thresholds,
                         float hysteresis, LevelRanges& ranges) {
    for (std::size_t i = 0; i < count; i += lanes) {
        const V size = hn::Load(D(), &pixels[i]);
        const auto minus_one_if_below = [size](float limit) HWY_ATTR {
            return hn::BitCast(DU(), hn::VecFromMask(D(), hn::Lt(size, hn::Set(D(), limit))));
        };
        auto finest = hn::Zero(DU());
        auto coarsest = hn::Zero(DU());
        for (const float threshold : thresholds) {
            finest = hn::Sub(finest, minus_one_if_below(threshold * (1 - hysteresis)));
            coarsest = hn::Sub(coarsest, minus_one_if_below(threshold * (1 + hysteresis)));
        }
        hn::Store(finest, DU(), &ranges.finest[i]);
        hn::Store(coarsest, DU(), &ranges.coarsest[i]);
    }
}
