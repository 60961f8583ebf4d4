// The rules that need a bound's place and size. They run on what the planes kept, gathered into columns.

// Lengths are rounded towards keeping. A NaN fails every comparison, so it keeps too.
struct MeasureLanes {
    V nearest, farthest, diameter;
};

HWY_INLINE V length_of(V x, V y, V z) { return hn::Sqrt(hn::MulAdd(z, z, hn::MulAdd(y, y, hn::Mul(x, x)))); }

HWY_INLINE V at_most(const Filter& filter, V distance) {
    // Where the squares overflowed, all that is known is that they are large.
    const V limit = hn::Set(D(), 1.8e19F);
    return hn::MulSub(hn::IfThenElse(hn::Gt(distance, limit), limit, distance), hn::Set(D(), 1 - transform_error),
                      hn::Set(D(), filter.eye_error));
}

HWY_INLINE V at_least(const Filter& filter, V distance) {
    return hn::MulAdd(distance, hn::Set(D(), 1 + transform_error), hn::Set(D(), filter.eye_error));
}

HWY_INLINE std::array<V, 3> eye_of(const Filter& filter) {
    return {hn::Set(D(), filter.eye.x), hn::Set(D(), filter.eye.y), hn::Set(D(), filter.eye.z)};
}

HWY_INLINE MeasureLanes measures_of(const Filter& filter, const SphereLanes<D>& sphere) {
    const auto eye = eye_of(filter);
    const V distance = length_of(hn::Sub(sphere.x, eye[0]), hn::Sub(sphere.y, eye[1]), hn::Sub(sphere.z, eye[2]));
    const V radius = hn::Abs(sphere.radius);
    const V diameter = hn::IfThenElse(hn::IsNaN(distance), distance, hn::Add(radius, radius));
    return {hn::Sub(at_most(filter, distance), radius), at_least(filter, hn::Add(distance, radius)), diameter};
}

HWY_INLINE MeasureLanes measures_of(const Filter& filter, BoxLanes<D> box) {
    if (HWY_UNLIKELY(!box.are_ordinary(box.longest_side_bits()))) box.tidy();
    const auto eye = eye_of(filter);
    std::array<V, 3> gap;
    std::array<V, 3> reach;
    std::array<V, 3> side;
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        const V below = hn::Sub(box.values[i], eye[i]);
        const V above = hn::Sub(eye[i], box.values[i + 3]);
        gap[i] = hn::Max(hn::Max(below, above), hn::Zero(D()));
        reach[i] = hn::Min(below, above);
        side[i] = hn::Sub(box.values[i + 3], box.values[i]);
    }
    return {at_most(filter, length_of(gap[0], gap[1], gap[2])),
            at_least(filter, length_of(reach[0], reach[1], reach[2])), length_of(side[0], side[1], side[2])};
}

// An object's size in pixels, as a fraction, which spares a division.
struct PixelSize {
    V numerator, denominator;

    HWY_INLINE PixelSize(const Filter& filter, const MeasureLanes& measures)
        : numerator(hn::Mul(measures.diameter, hn::Set(D(), filter.pixels_per_unit))),
          denominator(filter.perspective ? measures.nearest : hn::Set(D(), 1)) {}

    HWY_INLINE auto is_below(float pixels) const {
        return hn::Lt(numerator, hn::Mul(hn::Set(D(), pixels), denominator));
    }
};

// What the filter learns of a run of objects.
struct Judgement {
    std::uint64_t dropped = 0;
    std::uint64_t center_outside = 0;
    // An object's level stays as it is while it lies between these.
    std::array<std::uint32_t, run_size> finest_level, coarsest_level;
};

HWY_INLINE SphereLanes<D> center_of(const SphereLanes<D>& sphere) {
    return {sphere.x, sphere.y, sphere.z, hn::Zero(D())};
}

HWY_INLINE SphereLanes<D> center_of(const BoxLanes<D>& box) {
    const auto middle = [&box](std::size_t i)
                            HWY_ATTR { return hn::Mul(hn::Set(D(), 0.5F), hn::Add(box.values[i], box.values[i + 3])); };
    return {middle(0), middle(1), middle(2), hn::Zero(D())};
}

template <class Reader>
HWY_NOINLINE void judge(const Filter& filter, const Reader& reader, std::size_t count, Judgement& judgement) {
    const Rules& rules = *filter.rules;
    if (rules.exact) {
        const SphereTest test(filter.frustum->culling_planes());
        std::uint64_t inside = 0;
        for (std::size_t i = 0; i < count; i += lanes)
            inside |= bits_of(D(), hn::Lt(test.farthest_out(center_of(reader.read(Run{i}))), hn::Zero(D()))) << i;
        judgement.center_outside = ~inside;
    }
    for (std::size_t i = 0; i < count && filter.measures; i += lanes) {
        const MeasureLanes measures = measures_of(filter, reader.read(Run{i}));
        const PixelSize size(filter, measures);
        const auto out_of_range = hn::Or(hn::Gt(measures.nearest, hn::Set(D(), rules.max_distance)),
                                         hn::Lt(measures.farthest, hn::Set(D(), rules.min_distance)));
        judgement.dropped |= bits_of(D(), hn::Or(out_of_range, size.is_below(filter.min_pixels))) << i;

        auto finest = hn::Zero(DU());
        auto coarsest = hn::Zero(DU());
        const auto minus_one_if = [](auto mask) HWY_ATTR { return hn::BitCast(DU(), hn::VecFromMask(D(), mask)); };
        for (const float threshold : filter.thresholds) {
            finest = hn::Sub(finest, minus_one_if(size.is_below(threshold * (1 - filter.hysteresis))));
            coarsest = hn::Sub(coarsest, minus_one_if(size.is_below(threshold * (1 + filter.hysteresis))));
        }
        hn::StoreU(finest, DU(), &judgement.finest_level[i]);
        hn::StoreU(coarsest, DU(), &judgement.coarsest_level[i]);
    }
}

// A bound whose centre is in view needs no exact test, and few are left.
inline std::uint64_t off_corners(const Filter& filter, bool spheres, ColumnBlock block, std::uint64_t doubtful) {
    std::uint64_t dropped = 0;
    while (doubtful != 0) {
        const std::size_t i = take_lowest(doubtful);
        const Vec3 first = {block(0)[i], block(1)[i], block(2)[i]};
        const Volume& volume = FrustumParts::volume(*filter.frustum);
        const auto plane = spheres ? parting_plane(volume, Sphere{first, block(3)[i]})
                                   : parting_plane(volume, Box{first, {block(3)[i], block(4)[i], block(5)[i]}});
        dropped |= static_cast<std::uint64_t>(plane.has_value()) << i;
    }
    return dropped;
}

HWY_INLINE void set_levels(std::span<std::uint8_t> levels, const Subjects& subjects, const std::uint32_t* indices,
                           std::uint64_t kept, const Judgement& judgement, bool& level_missing) {
    const std::uint32_t* const ids = subjects.ids;
    const std::size_t first_index = subjects.first_index;
    while (kept != 0) {
        const std::size_t i = take_lowest(kept);
        const std::size_t object = ids != nullptr ? ids[indices[i]] : first_index + indices[i];
        if (HWY_LIKELY(object < levels.size())) {
            const std::uint32_t before = levels[object];
            const std::uint32_t level =
                std::max(std::min(before, judgement.coarsest_level[i]), judgement.finest_level[i]);
            if (HWY_UNLIKELY(level != before)) levels[object] = static_cast<std::uint8_t>(level);
        } else {
            level_missing = true;
        }
    }
}

inline std::size_t filter(const Filter& filter, const Subjects& subjects, std::uint32_t* indices, std::size_t count,
                          bool& level_missing) {
    if (count == 0) return 0;
    std::fill_n(indices + count, list_padding, indices[count - 1]);
    const bool spheres = subjects.bounds->shape == Bounds::Shape::sphere;
    Columns<run_size> columns;
    const ColumnBlock block(columns);
    std::uint32_t* next = indices;
    for (std::size_t done = 0; done < count; done += run_size) {
        const std::size_t size = std::min(run_size, count - done);
        with_reader(*subjects.bounds,
                    [&](const auto& reader) HWY_ATTR { copy_picks(reader, indices + done, size, block, 0); });
        Judgement judgement;
        if (spheres) {
            judge(filter, SphereColumnReader{{block.pointers()}}, size, judgement);
        } else {
            judge(filter, BoxColumnReader{{block.pointers()}}, size, judgement);
        }
        std::uint64_t kept = ~judgement.dropped & low_bits(size);
        kept &= ~off_corners(filter, spheres, block, kept & judgement.center_outside);
        if (!filter.thresholds.empty())
            set_levels(filter.rules->lod.levels, subjects, indices + done, kept, judgement, level_missing);
        for (std::size_t i = 0; i < size; i += lanes)
            next = append_values(hn::LoadU(DU(), indices + done + i), kept >> i, next);
    }
    return static_cast<std::size_t>(next - indices);
}

inline Measures measure(const Filter& filter, const Bounds& one_bound) {
    Columns<run_size> columns;
    const ColumnBlock block(columns);
    with_reader(one_bound, [&](const auto& reader) HWY_ATTR { copy_run(reader, 0, 1, block); });
    const MeasureLanes measures = one_bound.shape == Bounds::Shape::sphere
                                      ? measures_of(filter, SphereColumnReader{{block.pointers()}}.read(Run{0}))
                                      : measures_of(filter, BoxColumnReader{{block.pointers()}}.read(Run{0}));
    const PixelSize size(filter, measures);
    return {hn::GetLane(measures.nearest), hn::GetLane(measures.farthest),
            hn::GetLane(size.numerator) / hn::GetLane(size.denominator)};
}
