// Tests a batch, a run of 64 at a time, and reports what it keeps.

// Enough objects ahead for memory to answer in time.
inline constexpr std::size_t prefetch_distance = 128;

class Reporter {
public:
    HWY_INLINE explicit Reporter(const Destination& destination) : to_(destination), next_(destination.indices) {}

    // For the run that starts `done` objects into the scan.
    HWY_INLINE void report(std::size_t done, std::uint64_t kept) {
        if (HWY_UNLIKELY(to_.words != nullptr)) {
            to_.words[done / run_size] = kept;
            bits_set_ += hwy::PopCount(kept);
        } else if (kept == 0) {
            return;
        } else if (to_.ids != nullptr) {
            next_ = append_ids<run_size>(to_.ids + done, kept, next_);
        } else {
            next_ = append_indices<run_size>(to_.first_index + static_cast<std::uint32_t>(done), kept, next_);
        }
    }

    HWY_INLINE std::size_t total() const { return bits_set_ + static_cast<std::size_t>(next_ - to_.indices); }

private:
    Destination to_;
    std::uint32_t* next_;
    std::size_t bits_set_ = 0;
};

// The general case, for the last few bounds, for unusual boxes and for planes with slack.
HWY_NOINLINE std::uint64_t test_any_spheres(const PlaneSet& planes, ColumnBlock block, std::size_t count) {
    const SphereColumnReader reader = {{block.pointers()}};
    std::uint64_t outside = 0;
    for (std::size_t i = 0; i < count; i += lanes) {
        std::array<SphereLanes<D>, 1> spheres = {reader.read(Run{i})};
        if (planes.slack != 0) spheres[0].grow(planes.slack);
        outside |= bits_of(D(), spheres[0].is_outside(farthest_out(planes, spheres)[0])) << i;
    }
    return ~outside & low_bits(count);
}

HWY_NOINLINE std::uint64_t test_any_boxes(const PlaneSet& planes, const BoxTest& test, ColumnBlock block,
                                          std::size_t count) {
    const BoxColumnReader reader = {{block.pointers()}};
    std::uint64_t empty = 0;
    for (std::size_t i = 0; i < count; i += lanes) {
        BoxLanes<D> box = reader.read(Run{i});
        if (planes.slack == 0 && box.are_ordinary(box.longest_side_bits())) continue;
        empty |= bits_of(D(), box.is_empty()) << i;
        box.tidy(planes.slack);
        block.store(box, i);
    }
    if (count == run_size) return test.kept<run_size>(0) & ~empty;
    std::uint64_t kept = 0;
    for (std::size_t i = 0; i < count; i += lanes) kept |= test.kept<lanes>(i) << i;
    return kept & ~empty & low_bits(count);
}

// Two vectors at once share each plane's loads, and still fit in the registers.
template <class Reader>
HWY_INLINE std::uint64_t test_sphere_run(const PlaneSet& planes, const Reader& reader, std::size_t first) {
    constexpr bool reorders = requires { reader.read_in_any_order(first); };
    std::uint64_t outside = 0;
    for (std::size_t done = 0; done < run_size; done += 2 * lanes) {
        std::array<SphereLanes<D>, 2> spheres;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 2; ++i) {
            const std::size_t at = first + done + i * lanes;
            reader.fetch(at + prefetch_distance);
            if constexpr (reorders) {
                spheres[i] = reader.read_in_any_order(at);
            } else {
                spheres[i] = reader.read(Run{at});
            }
        }
        const auto farthest = farthest_out(planes, spheres);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < 2; ++i) {
            auto is_outside = spheres[i].is_outside(farthest[i]);
            if constexpr (reorders) is_outside = hn::MaskFromVec(reader.in_order(hn::VecFromMask(D(), is_outside)));
            outside |= bits_of(D(), is_outside) << (done + i * lanes);
        }
    }
    return ~outside;
}

template <class Reader>
requires(Reader::spheres) HWY_NOINLINE std::size_t
    scan_with(const PlaneSet& planes, const Reader& given, std::size_t first, std::size_t count,
              const Destination& destination) {
    const Reader reader = given;
    Reporter reporter(destination);
    Columns<run_size> block;
    for (std::size_t done = 0; done < count; done += run_size) {
        const std::size_t size = std::min(run_size, count - done);
        if (HWY_LIKELY(size == run_size && planes.slack == 0)) {
            reporter.report(done, test_sphere_run(planes, reader, first + done));
        } else {
            copy_run(given, first + done, size, block);
            reporter.report(done, test_any_spheres(planes, block, size));
        }
    }
    return reporter.total();
}

template <class Reader>
requires(!Reader::spheres) HWY_NOINLINE std::size_t
    scan_with(const PlaneSet& planes, const Reader& given, std::size_t first, std::size_t count,
              const Destination& destination) {
    // The caller's own columns need no copy.
    constexpr bool in_place = std::same_as<Reader, BoxColumnReader>;
    const Reader reader = given;
    Reporter reporter(destination);
    Columns<run_size> columns;
    const ColumnBlock block(columns);
    const BoxTest block_test(planes, block);
    const auto run_test = [&]() HWY_ATTR -> decltype(auto) {
        if constexpr (in_place) {
            return BoxTest(planes, [&](std::size_t column) { return reader.columns[column]; });
        } else {
            return (block_test);
        }
    };
    const BoxTest& test = run_test();

    for (std::size_t done = 0; done < count; done += run_size) {
        const std::size_t size = std::min(run_size, count - done);
        bool ordinary = size == run_size && planes.slack == 0;
        if (HWY_LIKELY(ordinary)) {
            auto longest = hn::Zero(DU());
            for (std::size_t i = 0; i < run_size; i += lanes) {
                reader.fetch(first + done + i + prefetch_distance);
                const BoxLanes<D> box = reader.read(Run{first + done + i});
                longest = hn::Max(longest, box.longest_side_bits());
                if constexpr (!in_place) block.store(box, i);
            }
            ordinary = BoxLanes<D>::are_ordinary(longest);
        }
        std::uint64_t kept = 0;
        if (HWY_LIKELY(ordinary)) {
            kept = test.kept<run_size>(in_place ? first + done : 0);
        } else {
            if (in_place || size < run_size || planes.slack != 0) copy_run(given, first + done, size, block);
            kept = test_any_boxes(planes, block_test, block, size);
        }
        reporter.report(done, kept);
    }
    return reporter.total();
}

inline std::size_t scan(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t count,
                        const Destination& destination) {
    return with_reader(bounds, [&](const auto& reader)
                                   HWY_ATTR { return scan_with(planes, reader, first, count, destination); });
}
