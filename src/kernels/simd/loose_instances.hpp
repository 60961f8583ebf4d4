// Settles most instances without transforming their bounds.

#if HWY_TARGET != HWY_SCALAR

// Spheres about the instances' translations that hold their bounds loosely, for less than half the work. The matrices
// are columns_4x4.
class LooseInstances {
public:
    static constexpr bool spheres = true;

    HWY_INLINE LooseInstances(const InstanceParts& parts, bool boxes)
        : parts_(parts), boxes_(boxes), shared_reach_(parts.local.stride == 0 ? reach(From{0}) : hn::Zero(D())) {}

    HWY_INLINE void fetch(std::size_t first) const { parts_.fetch(first); }

    HWY_INLINE SphereLanes<D> read(From from) const {
        // Sums of squares need no transposing first.
        const std::byte* const first = parts_.world.data + from.first * parts_.world.stride;
        const auto squares = [&](std::size_t lane) HWY_ATTR {
            const auto column = [&](std::size_t i) HWY_ATTR {
                return load_blocks([&](std::size_t at) { return first + at * parts_.world.stride + 16 * i; }, lane);
            };
            return squared_length(column(0), column(1), column(2));
        };
        const Quads rows = transposed(squares(0), squares(1), squares(2), squares(3));
        const Quads t = parts_.world.quads(from, 12);
        const V local = parts_.local.stride == 0 ? shared_reach_ : reach(from);
        const V radius = hn::MulAdd(root_of(hn::Add(hn::Add(rows.a, rows.b), rows.c)), local,
                                    hn::Mul(hn::Set(D(), 8 * transform_error), manhattan(D(), t.a, t.b, t.c)));
        // A NaN keeps an instance whose last row is not 0, 0, 0, 1.
        const auto projective = hn::Or(hn::Ne(rows.d, hn::Zero(D())), hn::Ne(t.d, hn::Set(D(), 1)));
        return {t.a, t.b, t.c, hn::Or(radius, hn::VecFromMask(D(), projective))};
    }

private:
    // How far the local bound reaches from its origin. Gershgorin's bound is under 1.2 times the Frobenius norm.
    HWY_INLINE V reach(From from) const {
        const auto size = [&](std::size_t first) HWY_ATTR {
            const Quads values = parts_.local.quads(from, first);
            return hn::Add(manhattan(D(), values.a, values.b, values.c), hn::Abs(values.d));
        };
        return hn::Mul(hn::Set(D(), 1.2F), boxes_ ? hn::Add(size(0), size(2)) : size(0));
    }

    InstanceParts parts_;
    bool boxes_;
    V shared_reach_;
};

// Tests loose spheres first, and then the instances that pass. Where many do, it tests the next ones directly.
HWY_NOINLINE void scan_instances(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t count,
                                 Word* bits) {
    constexpr std::size_t step = 6 * run_size;
    const LooseInstances loose(parts_of(bounds), !bounds.are_spheres());
    bool directly = false;
    for (std::size_t done = 0; done < count; done += step) {
        const std::size_t size = std::min(step, count - done);
        const std::span<Word> words(bits + done / run_size, words_for(size));
        if (directly) {
            scan_all(planes, bounds, first + done, size, words.data());
            directly = 4 * count_bits(words) > size;
            continue;
        }
        scan_spheres(planes, loose, ScanOrder(first + done, size, false), words.data());
        std::array<std::uint32_t, step + list_padding> list;
        const std::size_t passed = list_indices(words, static_cast<std::uint32_t>(first + done), list.data());
        if (passed != 0) std::fill_n(&list[passed], list_padding, list[passed - 1]);
        for (std::size_t i = 0; i < passed; i += run_size) {
            const std::size_t some = std::min(run_size, passed - i);
            Columns<run_size> columns;
            gather(bounds, &list[i], some, columns);
            for (Word dropped = ~test_run(planes, columns, bounds.are_spheres(), some) & low_bits(some);
                 dropped != 0;) {
                const std::size_t at = list[i + take_lowest(dropped)] - first;
                bits[at / run_size] &= ~(Word{1} << at % run_size);
            }
        }
        directly = 2 * passed > size;
    }
}

#endif
