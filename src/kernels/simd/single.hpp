// One bound against a vector of planes.

using Few = hn::CappedTag<float, 8>;
inline constexpr std::size_t few = hn::MaxLanes(Few());

// As an integer, which takes one instruction.
HWY_INLINE bool has_slack(const PlaneSet& planes) { return std::bit_cast<std::uint32_t>(planes.slack) != 0; }

// `test` gives the lanes' bits that pass.
template <class Test>
HWY_INLINE bool all_planes_pass(const PlaneSet& planes, Test test) {
    const auto from = [&](std::size_t first) HWY_ATTR {
        return test(PlaneLanes<Few>{hn::LoadU(Few(), &planes.x[first]), hn::LoadU(Few(), &planes.y[first]),
                                    hn::LoadU(Few(), &planes.z[first]), hn::LoadU(Few(), &planes.offset[first])});
    };
    std::uint64_t passed = from(0);
    for (std::size_t first = few; HWY_UNLIKELY(first < planes.count); first += few) passed &= from(first);
    return (~passed & low_bits(few)) == 0;
}

// Whether some of a bound is inside every plane, or else all of it.
enum class Part { some, all };

template <Part Inside>
HWY_INLINE bool test_round(const PlaneSet& planes, const SphereLanes<Few>& sphere, const auto& extra_reach) {
    return all_planes_pass(planes, [&](const PlaneLanes<Few>& plane) HWY_ATTR {
        const auto value = plane.at(sphere.x, sphere.y, sphere.z);
        if constexpr (Inside == Part::some) return ~bits_of(Few(), sphere.is_outside(extra_reach(plane, value)));
        return bits_of(Few(), sphere.is_outside(extra_reach(plane, hn::Neg(value))));
    });
}

template <class Tag>
HWY_INLINE SphereLanes<Tag> in_every_lane(Tag tag, const Sphere& sphere) {
    const auto& [center, radius] = sphere;
    return {hn::Set(tag, center.x), hn::Set(tag, center.y), hn::Set(tag, center.z), hn::Set(tag, radius)};
}

template <Part Inside>
bool test_sphere(const PlaneSet& planes, const Sphere& given) {
    auto sphere = in_every_lane(Few(), given);
    if (HWY_UNLIKELY(has_slack(planes))) sphere.grow(planes.slack);
    return test_round<Inside>(planes, sphere,
                              [](const PlaneLanes<Few>& /*plane*/, hn::Vec<Few> value) HWY_ATTR { return value; });
}

// An oriented box reaches along each normal by the sum over its axes. A small sphere about that holds the rounding.
template <Part Inside>
bool test_oriented(const PlaneSet& planes, const OrientedBox& box) {
    float size = 0;
    for (const Vec3& axis : box.half_axes) size += std::abs(axis.x) + std::abs(axis.y) + std::abs(axis.z);
    auto sphere =
        in_every_lane(Few(), Sphere{box.center, (16 * static_cast<float>(float_error) + planes.slack) * size});
    if (HWY_UNLIKELY(has_slack(planes))) sphere.grow(planes.slack);
    return test_round<Inside>(planes, sphere, [&box](PlaneLanes<Few> plane, hn::Vec<Few> value) HWY_ATTR {
        plane.offset = hn::Zero(Few());
        const auto along = [&plane](Vec3 axis) HWY_ATTR {
            return plane.at(hn::Set(Few(), axis.x), hn::Set(Few(), axis.y), hn::Set(Few(), axis.z));
        };
        return hn::Sub(value,
                       manhattan(Few(), along(box.half_axes[0]), along(box.half_axes[1]), along(box.half_axes[2])));
    });
}

template <Part Inside>
HWY_INLINE bool test_ordinary_box(const PlaneSet& planes, const BoxLanes<Few>& box) {
    return all_planes_pass(planes, [&box](const PlaneLanes<Few>& plane) HWY_ATTR {
        const auto corner = [&box](hn::Vec<Few> slope, std::size_t axis) HWY_ATTR {
            constexpr std::size_t flip = Inside == Part::some ? 0 : 3;
            return hn::IfNegativeThenElse(slope, box.values[axis + 3 - flip], box.values[axis + flip]);
        };
        return sign_bits(Few(), plane.at(corner(plane.x, 0), corner(plane.y, 1), corner(plane.z, 2)));
    });
}

template <class Tag>
HWY_INLINE BoxLanes<Tag> in_every_lane(Tag tag, const Box& box) {
    return {{hn::Set(tag, box.min.x), hn::Set(tag, box.min.y), hn::Set(tag, box.min.z), hn::Set(tag, box.max.x),
             hn::Set(tag, box.max.y), hn::Set(tag, box.max.z)}};
}

template <Part Inside>
HWY_NOINLINE bool test_any_box(const PlaneSet& planes, const Box& given) {
    auto box = in_every_lane(Few(), given);
    if (hn::AllTrue(Few(), box.is_empty()) || (Inside == Part::all && has_nan(given))) return false;
    box.tidy();
    if (has_slack(planes)) box.grow(planes.slack);
    return test_ordinary_box<Inside>(planes, box);
}

HWY_INLINE bool is_ordinary(const Box& box) {
#if HWY_TARGET == HWY_SCALAR
    return BoxLanes<Few>::are_ordinary(in_every_lane(Few(), box).longest_side_bits());
#else
    // All three sides in one subtraction. The first lane is min.z less itself.
    const hn::Full128<float> four;
    const auto low = hn::LoadU(four, floats_at(reinterpret_cast<const std::byte*>(&box)));
    const auto high = hn::LoadU(four, floats_at(reinterpret_cast<const std::byte*>(&box) + 2 * sizeof(float)));
    static constexpr std::array<std::int32_t, 4> order = {2, 0, 1, 2};
    const auto sides = hn::Sub(high, permuted(four, low, order.data()));
    return BoxLanes<hn::Full128<float>>::are_ordinary(hn::BitCast(hn::Full128<std::uint32_t>(), sides));
#endif
}

template <Part Inside>
bool test_box(const PlaneSet& planes, const Box& box) {
    if (HWY_UNLIKELY(!is_ordinary(box) || has_slack(planes))) return test_any_box<Inside>(planes, box);
    return test_ordinary_box<Inside>(planes, in_every_lane(Few(), box));
}
