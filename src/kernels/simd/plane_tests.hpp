// The plane tests. The lanes hold objects in a batch and planes in a single test, and the arithmetic is the same.

template <class Tag>
struct PlaneLanes {
    hn::Vec<Tag> x, y, z, offset;

    HWY_INLINE hn::Vec<Tag> at(hn::Vec<Tag> px, hn::Vec<Tag> py, hn::Vec<Tag> pz) const {
        return hn::MulAdd(z, pz, hn::MulAdd(y, py, hn::MulAdd(x, px, offset)));
    }
};

HWY_INLINE PlaneLanes<D> plane_in_every_lane(const PlaneSet& planes, std::size_t plane) {
    return {hn::Set(D(), planes.x[plane]), hn::Set(D(), planes.y[plane]), hn::Set(D(), planes.z[plane]),
            hn::Set(D(), planes.offset[plane])};
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> manhattan(Tag /*tag*/, hn::Vec<Tag> x, hn::Vec<Tag> y, hn::Vec<Tag> z) {
    return hn::Add(hn::Add(hn::Abs(x), hn::Abs(y)), hn::Abs(z));
}

HWY_INLINE V squared_length(V x, V y, V z) { return hn::MulAdd(z, z, hn::MulAdd(y, y, hn::Mul(x, x))); }

template <class Tag>
struct SphereLanes {
    hn::Vec<Tag> x, y, z, radius;

    HWY_INLINE void grow(float slack) {
        const auto size = hn::Abs(radius);
        const auto reach = hn::Add(manhattan(Tag(), x, y, z), hn::Add(size, size));
        radius = hn::MulAdd(hn::Set(Tag(), slack), reach, size);
    }

    // A NaN anywhere compares false.
    HWY_INLINE auto is_outside(hn::Vec<Tag> plane_value) const {
        return hn::Gt(hn::Add(plane_value, plane_value), hn::Abs(radius));
    }
};

// The greater of two plane values, where that is positive. A NaN, from a centre at infinity, hides no other value.
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
// Positive floats order as integers, which do not compete with the multiplier. x86 makes negative NaNs.
HWY_INLINE V farther_out(V so_far, V next) {
    const hn::RebindToSigned<D> integers;
    return hn::BitCast(D(), hn::Max(hn::BitCast(integers, so_far), hn::BitCast(integers, next)));
}
HWY_INLINE V first_out(V value) { return value; }
#else
HWY_INLINE V farther_out(V so_far, V next) {
#if HWY_TARGET == HWY_WASM
    return {wasm_f32x4_pmax(so_far.raw, next.raw)};
#else
    return hn::IfThenElse(hn::Gt(next, so_far), next, so_far);
#endif
}
// A NaN counts as on the plane, which is neither in view nor out of it.
HWY_INLINE V first_out(V value) { return hn::IfThenElseZero(hn::Eq(value, value), value); }
#endif

template <class Tag>
struct BoxLanes {
    std::array<hn::Vec<Tag>, 6> values; // in the order of a Box's floats

    // Read as unsigned, a side's length is below infinity's only if it is finite, and its ends are in order.
    HWY_INLINE auto longest_side_bits() const {
        const hn::RebindToUnsigned<Tag> bits;
        return hn::Max(
            hn::Max(hn::BitCast(bits, hn::Sub(values[3], values[0])), hn::BitCast(bits, hn::Sub(values[4], values[1]))),
            hn::BitCast(bits, hn::Sub(values[5], values[2])));
    }

    static HWY_INLINE bool are_ordinary(hn::Vec<hn::RebindToUnsigned<Tag>> longest_side_bits) {
        const hn::RebindToUnsigned<Tag> bits;
        const auto limit = hn::Set(bits, std::bit_cast<std::uint32_t>(largest_float));
        return hn::AllTrue(bits, hn::Eq(hn::Max(longest_side_bits, limit), limit));
    }

    HWY_INLINE void include(const BoxLanes& other) {
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            values[i] = hn::Min(values[i], other.values[i]);
            values[i + 3] = hn::Max(values[i + 3], other.values[i + 3]);
        }
    }

    HWY_INLINE Box around_lanes() const {
        const auto least = [this](std::size_t i) HWY_ATTR { return hn::GetLane(hn::MinOfLanes(Tag(), values[i])); };
        const auto most = [this](std::size_t i) HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(Tag(), values[i])); };
        return {{least(0), least(1), least(2)}, {most(3), most(4), most(5)}};
    }

    HWY_INLINE auto is_empty() const {
        const auto infinite = hn::Set(Tag(), infinity);
        auto empty = hn::Eq(infinite, infinite);
        for (std::size_t i = 0; i < 3; ++i)
            empty = hn::And(empty, hn::And(hn::Eq(values[i], infinite), hn::Eq(hn::Neg(values[i + 3]), infinite)));
        return empty;
    }

    // Makes every box ordinary: corners in order, infinity as the largest float, and the whole world for a NaN.
    HWY_INLINE void tidy() {
        const auto most = hn::Set(Tag(), largest_float);
        const auto least = hn::Neg(most);
        auto known = hn::Eq(most, most);
        FRUSTA_UNROLL
        for (const auto& value : values) known = hn::And(known, hn::Eq(value, value));
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const auto low = hn::IfThenElse(known, hn::Clamp(hn::Min(values[i], values[i + 3]), least, most), least);
            values[i + 3] = hn::IfThenElse(known, hn::Clamp(hn::Max(values[i], values[i + 3]), least, most), most);
            values[i] = low;
        }
    }

    // For tidy boxes.
    HWY_INLINE void grow(float slack) {
        const auto most = hn::Set(Tag(), largest_float);
        auto growth = hn::Zero(Tag());
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i)
            growth = hn::MulAdd(hn::Set(Tag(), slack), hn::Max(hn::Neg(values[i]), values[i + 3]), growth);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            values[i] = hn::Max(hn::Sub(values[i], growth), hn::Neg(most));
            values[i + 3] = hn::Min(hn::Add(values[i + 3], growth), most);
        }
    }
};

// Spheres against all the planes.
class SphereTest {
public:
    HWY_INLINE explicit SphereTest(const PlaneSet& planes) : planes_(planes) {
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < usual_.size(); ++i) usual_[i] = plane_in_every_lane(planes, i);
    }

    // Each sphere's greatest plane value.
    HWY_INLINE V farthest_out(const SphereLanes<D>& sphere) const {
        const auto value = [&sphere](const PlaneLanes<D>& plane)
                               HWY_ATTR { return plane.at(sphere.x, sphere.y, sphere.z); };
        V farthest = first_out(value(usual_[0]));
        FRUSTA_UNROLL
        for (std::size_t i = 1; i < usual_.size(); ++i) farthest = farther_out(farthest, value(usual_[i]));
        for (std::size_t i = usual_.size(); HWY_UNLIKELY(i < planes_.count); ++i)
            farthest = farther_out(farthest, value(plane_in_every_lane(planes_, i)));
        return farthest;
    }

    HWY_INLINE std::uint64_t outside(const SphereLanes<D>& sphere) const {
        return bits_of(D(), sphere.is_outside(farthest_out(sphere)));
    }

private:
    const PlaneSet& planes_;
    std::array<PlaneLanes<D>, 6> usual_; // a frustum's, unrolled; any that are unused cull nothing
};

// A box is outside a plane if its least corner is. With boxes in columns, that corner is a choice of three pointers,
// made once for each plane, so a box costs no more arithmetic than a point.
struct CornerColumns {
    const float *x, *y, *z;

    HWY_INLINE V value(const PlaneLanes<D>& plane, std::size_t at) const {
        return plane.at(hn::LoadU(D(), x + at), hn::LoadU(D(), y + at), hn::LoadU(D(), z + at));
    }
};

// Ordinary boxes in columns, against all the planes.
class BoxTest {
public:
    // `column(i)` points to the i-th float of the boxes.
    template <class Column>
    HWY_INLINE BoxTest(const PlaneSet& planes, Column column) : planes_(planes), count_(std::max(planes.count, 1U)) {
        for (std::size_t i = 0; i < count_; ++i) {
            const auto& choice = planes.least_corner[i];
            corners_[i] = {column(choice[0]), column(choice[1]), column(choice[2])};
        }
    }

    // A bit for each of Count boxes, from `first` on.
    template <std::size_t Count>
    HWY_INLINE std::uint64_t kept(std::size_t first) const {
        constexpr std::size_t vectors = std::min(Count / lanes, std::size_t{8});
        std::uint64_t bits = 0;
        for (std::size_t done = 0; done < Count; done += vectors * lanes) {
            std::array<V, vectors> signs;
            auto plane = plane_in_every_lane(planes_, 0);
            FRUSTA_UNROLL
            for (std::size_t i = 0; i < vectors; ++i) signs[i] = corners_[0].value(plane, first + done + i * lanes);
            for (std::size_t index = 1; index < count_; ++index) {
                // Neighbours in an array are mostly neighbours in space, and the first two planes often settle them
                // all.
                if (index == 2 && vectors > 1 && none_negative(signs)) break;
                plane = plane_in_every_lane(planes_, index);
                const CornerColumns& corner = corners_[index];
                const CornerColumns run = {corner.x + first + done, corner.y + first + done, corner.z + first + done};
                FRUSTA_UNROLL
                for (std::size_t i = 0; i < vectors; ++i) signs[i] = hn::And(signs[i], run.value(plane, i * lanes));
            }
            FRUSTA_UNROLL
            for (std::size_t i = 0; i < vectors; ++i) bits |= sign_bits(D(), signs[i]) << (done + i * lanes);
        }
        return bits;
    }

private:
    template <std::size_t Count>
    static HWY_INLINE bool none_negative(const std::array<V, Count>& values) {
        V any = values[0];
        FRUSTA_UNROLL
        for (std::size_t i = 1; i < Count; ++i) any = hn::Or(any, values[i]);
        return sign_bits(D(), any) == 0;
    }

    const PlaneSet& planes_;
    std::size_t count_;
    std::array<CornerColumns, PlaneSet::capacity> corners_;
};

// The same for boxes that stay in registers, where there are enough of those. Registers have no addresses, so each
// plane jumps to the code for its corner.
class BoxTestInRegisters {
public:
    static constexpr std::size_t vectors = run_size / lanes;

    HWY_INLINE explicit BoxTestInRegisters(const PlaneSet& planes) : planes_(planes) {
        for (std::size_t i = 0; i < planes.count; ++i) {
            const auto [x, y, z] = planes.least_corner[i];
            corners_[i] = static_cast<std::uint8_t>(x / 3 + y / 3 * 2 + z / 3 * 4);
        }
    }

    HWY_INLINE std::uint64_t kept(const std::array<BoxLanes<D>, vectors>& boxes) const {
        std::array<V, vectors> signs;
        signs.fill(hn::Set(D(), -1));
        for (std::size_t index = 0; index < planes_.count; ++index) {
            const PlaneLanes<D> plane = plane_in_every_lane(planes_, index);
            const auto test = [&](std::size_t x, std::size_t y, std::size_t z) HWY_ATTR {
                FRUSTA_UNROLL
                for (std::size_t i = 0; i < vectors; ++i)
                    signs[i] = hn::And(signs[i], plane.at(boxes[i].values[x], boxes[i].values[y], boxes[i].values[z]));
            };
            switch (corners_[index] & 7) {
            case 0: test(0, 1, 2); break;
            case 1: test(3, 1, 2); break;
            case 2: test(0, 4, 2); break;
            case 3: test(3, 4, 2); break;
            case 4: test(0, 1, 5); break;
            case 5: test(3, 1, 5); break;
            case 6: test(0, 4, 5); break;
            default: test(3, 4, 5);
            }
        }
        std::uint64_t bits = 0;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < vectors; ++i) bits |= sign_bits(D(), signs[i]) << i * lanes;
        return bits;
    }

private:
    const PlaneSet& planes_;
    std::array<std::uint8_t, PlaneSet::capacity> corners_; // a bit for each axis on which it is the greater end
};
