// Readers of a BoundTable. They take the origin off each position in double, and round the bound outwards to float.

// The doubles at an address, less origin[Step * lane], as floats.
template <std::size_t Step, class Tag>
HWY_INLINE hn::Vec<Tag> load_doubles(Tag tag, const std::byte* address, const double* origin) {
#if HWY_TARGET == HWY_SCALAR || !HWY_HAVE_FLOAT64
    std::array<float, hn::MaxLanes(Tag())> values;
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<float>(Strided<double>(address, 0)[i] - origin[Step * i]);
    return hn::LoadU(tag, values.data());
#else
    if constexpr (hn::MaxLanes(Tag()) > hn::MaxLanes(hn::ScalableTag<double>())) {
        const hn::Half<Tag> half;
        constexpr std::size_t skip = hn::MaxLanes(half);
        return hn::Combine(tag, load_doubles<Step>(half, address + skip * sizeof(double), origin + Step * skip),
                           load_doubles<Step>(half, address, origin));
    } else {
        const hn::Rebind<double, Tag> wide;
        return hn::DemoteTo(tag, hn::Sub(hn::LoadU(wide, reinterpret_cast<const double*>(address)),
                                         Step == 0 ? hn::Set(wide, *origin) : hn::LoadU(wide, origin)));
    }
#endif
}

class TableValues {
public:
    HWY_INLINE explicit TableValues(const Bounds& bounds)
        : bounds_(&bounds), structs_{bounds.structs, bounds.stride}, shape_(bounds.shape) {
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < origin_.size(); ++i) origin_[i] = origin_of(bounds, i);
        in_columns_ = bounds.doubles && bounds.stride == sizeof(double);
        if (!bounds.doubles || bounds.structs == nullptr) return;
        packed_points_ = is(Bounds::Shape::point) && bounds.stride == sizeof(DVec3);
        structs_to_load_ =
            is(Bounds::Shape::point) ? points_to_load(bounds.count, bounds.stride, sizeof(double)) : bounds.count;
    }

    HWY_INLINE void fetch(std::size_t first) const {
        if (structs_.data != nullptr) structs_.fetch(first);
    }

protected:
    HWY_INLINE bool is(Bounds::Shape shape) const { return shape_ == shape; }

    // Four values of each bound, rounded to nearest. A point's fourth may be anything.
    template <class Which>
    HWY_INLINE Quads quads(Which which, std::size_t first) const {
        if constexpr (std::same_as<Which, From>) {
            if (packed_points_) {
                const SphereLanes<D> point = packed_points([&](std::size_t i) HWY_ATTR {
                    return load_doubles<1>(D(),
                                           structs_.data + which.first * sizeof(DVec3) + i * lanes * sizeof(double),
                                           &origin_[i * lanes % 3]);
                });
                return {point.x, point.y, point.z, point.radius};
            }
            if (in_columns_) {
                return {column(which, first), column(which, first + 1), column(which, first + 2),
                        is(Bounds::Shape::point) ? hn::Zero(D()) : column(which, first + 3)};
            }
        }
#if HWY_TARGET != HWY_SCALAR
        if (which.index(lanes - 1) < structs_to_load_) {
            const std::byte* const values = structs_.data + first * sizeof(double);
            const auto block = [&](std::size_t lane) HWY_ATTR {
                return load_doubles<1>(hn::Full128<float>(), values + which.index(lane) * structs_.stride,
                                       &origin_[first]);
            };
            return transposed(join_blocks(D(), block, 0), join_blocks(D(), block, 1), join_blocks(D(), block, 2),
                              join_blocks(D(), block, 3));
        }
#endif
        std::array<Sphere, lanes> copy;
        read_each(*bounds_, which, first, copy);
        return quads_of(copy);
    }

    // More than a value was moved by its rounding, and enough to move it by a float's step.
    static HWY_INLINE V error_of(V size) {
        return hn::MulAdd(size, hn::Set(D(), 2 * static_cast<float>(rounding_share)),
                          hn::Set(D(), std::numeric_limits<float>::min()));
    }

private:
    static HWY_INLINE double origin_of(const Bounds& bounds, std::size_t value) {
        const bool is_position =
            value < 3 || bounds.shape == Bounds::Shape::point || bounds.shape == Bounds::Shape::box;
        return is_position ? std::array{bounds.origin.x, bounds.origin.y, bounds.origin.z}[value % 3] : 0;
    }

    HWY_INLINE V column(From from, std::size_t value) const {
        const auto* first = reinterpret_cast<const std::byte*>(bounds_->columns[value]);
        return load_doubles<0>(D(), first + from.first * sizeof(double), &origin_[value]);
    }

    template <class Which>
    static HWY_NOINLINE void read_each(const Bounds& bounds, Which which, std::size_t first,
                                       std::array<Sphere, lanes>& to) {
        const auto stride = static_cast<std::ptrdiff_t>(bounds.stride);
        std::array<const std::byte*, 4> columns;
        std::array<double, 4> origin;
        for (std::size_t k = 0; k < 4; ++k) {
            const std::size_t value = std::min(first + k, values_in(bounds.shape) - 1);
            columns[k] = reinterpret_cast<const std::byte*>(bounds.columns[value]);
            origin[k] = origin_of(bounds, value);
        }
        const auto read_as = [&](auto scalar) {
            for (std::size_t i = 0; i < lanes; ++i) {
                const std::ptrdiff_t offset = static_cast<std::ptrdiff_t>(which.index(i)) * stride;
                const auto at = [&](std::size_t k) {
                    return static_cast<float>(Strided<decltype(scalar)>(columns[k] + offset, 1)[0] - origin[k]);
                };
                to[i] = {{at(0), at(1), at(2)}, at(3)};
            }
        };
        bounds.doubles ? read_as(double{}) : read_as(float{});
    }

    const Bounds* bounds_;
    Structs structs_;
    Bounds::Shape shape_;
    bool in_columns_, packed_points_ = false;
    std::size_t structs_to_load_ = 0; // how many bounds, from the first, can be loaded four values at a time
    std::array<double, std::max<std::size_t>(lanes + 2, 6)>
        origin_; // what is taken off each value, and off those of the next points
};

struct SphereTable : TableValues {
    static constexpr bool spheres = true;

    template <class Which>
    HWY_INLINE SphereLanes<D> read(Which which) const {
        const auto [x, y, z, fourth] = quads(which, 0);
        const V radius = is(Bounds::Shape::point) ? hn::Zero(D()) : hn::Abs(fourth);
        return {x, y, z, hn::Add(radius, error_of(hn::Add(manhattan(D(), x, y, z), radius)))};
    }
};

struct BoxTable : TableValues {
    static constexpr bool spheres = false;

    template <class Which>
    HWY_INLINE BoxLanes<D> read(Which which) const {
        const Quads front = quads(which, 0);
        const Quads back = quads(which, 2);
        BoxLanes<D> box = {{front.a, front.b, front.c, front.d, back.c, back.d}};
        const bool centered = is(Bounds::Shape::centered_box);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            V& first = box.values[i];
            V& second = box.values[i + 3];
            if (centered) {
                second = hn::Add(hn::Abs(second), error_of(hn::Add(hn::Abs(first), hn::Abs(second))));
                continue;
            }
            // Swapped corners move apart too, and an empty box stays as it is.
            const V outwards = hn::IfThenElse(hn::Gt(first, second), hn::Set(D(), -1), hn::Set(D(), 1));
            first = hn::NegMulAdd(outwards, error_of(hn::Abs(first)), first);
            second = hn::MulAdd(outwards, error_of(hn::Abs(second)), second);
        }
        return centered ? from_centered(box) : box;
    }
};
