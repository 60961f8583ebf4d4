// Tests a batch, a run of 64 at a time.

// Enough objects ahead for memory to answer in time.
inline constexpr std::size_t prefetch_distance = block_size;

// The general case: for fewer bounds than a run, for unusual boxes, and for planes with slack.
HWY_NOINLINE Word test_any_spheres(const PlaneSet& planes, ColumnBlock block, std::size_t count) {
    const SphereColumnReader reader = {{block.pointers()}};
    const SphereTest test(planes);
    Word outside = 0;
    for (std::size_t i = 0; i < count; i += lanes) {
        SphereLanes<D> sphere = reader.read(Run{i});
        if (planes.slack != 0) sphere.grow(planes.slack);
        outside |= test.outside(sphere) << i;
    }
    return ~outside & low_bits(count);
}

HWY_NOINLINE Word test_any_boxes(const PlaneSet& planes, ColumnBlock block, std::size_t count) {
    const BoxColumnReader reader = {{block.pointers()}};
    Word empty = 0;
    for (std::size_t i = 0; i < count; i += lanes) {
        BoxLanes<D> box = reader.read(Run{i});
        if (planes.slack == 0 && box.are_ordinary(box.longest_side_bits())) continue;
        empty |= bits_of(D(), box.is_empty()) << i;
        box.tidy(planes.slack);
        block.store(box, i);
    }
    const BoxTest test(planes, block);
    if (count == run_size) return test.kept<run_size>(0) & ~empty;
    Word kept = 0;
    for (std::size_t i = 0; i < count; i += lanes) kept |= test.kept<lanes>(i) << i;
    return kept & ~empty & low_bits(count);
}

template <class Reader>
HWY_INLINE Word test_any(const PlaneSet& planes, const Reader& reader, std::size_t first, std::size_t count) {
    Columns<run_size> block;
    copy_run(reader, first, count, block);
    return Reader::spheres ? test_any_spheres(planes, block, count) : test_any_boxes(planes, block, count);
}

// Calls test(first) for whole runs only. The last run starts early and drops the bits that it repeats.
template <class Test>
HWY_INLINE void for_runs(std::size_t first, std::size_t count, Word* bits, Test test) {
    for (std::size_t done = 0; done < count; done += run_size) {
        const std::size_t repeated = done + run_size - std::min(done + run_size, count);
        bits[done / run_size] = test(first + done - repeated) >> repeated;
    }
}

// Prefetches for a reader.
template <class Reader>
class Lookahead {
public:
    HWY_INLINE Lookahead(const Reader& reader, const void* sequel) : source_(reader) {
        if constexpr (std::derived_from<Reader, Structs>) {
            if (sequel == nullptr) return;
            source_.data = static_cast<const std::byte*>(sequel);
            distance_ = 0;
        }
    }

    HWY_INLINE void fetch(std::size_t first) const {
        // The processor follows columns well by itself.
        if constexpr (!requires { source_.columns; }) source_.fetch(first + distance_);
    }

private:
    Reader source_;
    std::size_t distance_ = prefetch_distance;
};

template <class Reader>
HWY_NOINLINE void scan_spheres(const PlaneSet& planes, const Reader& given, std::size_t first, std::size_t count,
                               Word* bits, const void* sequel) {
    const Lookahead ahead(given, sequel);
    const Reader reader = given; // a copy that the stores cannot change
    const SphereTest test(planes);
    constexpr bool reorders = requires { reader.read_in_any_order(first); };
    for_runs(first, count, bits, [&](std::size_t start) HWY_ATTR {
        Word outside = 0;
        for (std::size_t i = 0; i < run_size; i += lanes) {
            ahead.fetch(start + i);
            if constexpr (reorders) {
                outside |= test.outside(reader.read_in_any_order(start + i)) << i;
            } else {
                outside |= test.outside(reader.read(Run{start + i})) << i;
            }
        }
        if constexpr (reorders) outside = reader.in_order(outside);
        return ~outside;
    });
}

template <class Reader>
HWY_NOINLINE void scan_boxes(const PlaneSet& planes, const Reader& given, std::size_t first, std::size_t count,
                             Word* bits, const void* sequel) {
    const Lookahead ahead(given, sequel);
    constexpr bool in_place = std::same_as<Reader, BoxColumnReader>; // the caller's own columns need no copy
    const Reader reader = given;
    Columns<run_size> columns;
    const ColumnBlock block(columns);
    const BoxTest test(planes, [&](std::size_t column) -> const float* {
        if constexpr (in_place) return reader.columns[column];
        return block(column);
    });
    for_runs(first, count, bits, [&](std::size_t start) HWY_ATTR {
        auto longest = hn::Zero(DU());
        for (std::size_t i = 0; i < run_size; i += lanes) {
            ahead.fetch(start + i);
            const BoxLanes<D> box = reader.read(Run{start + i});
            longest = hn::Max(longest, box.longest_side_bits());
            if constexpr (!in_place) block.store(box, i);
        }
        if (HWY_LIKELY(BoxLanes<D>::are_ordinary(longest))) return test.kept<run_size>(in_place ? start : 0);
        return in_place ? test_any(planes, given, start, run_size) : test_any_boxes(planes, block, run_size);
    });
}

// For so few bounds that filling lanes with them costs more than it saves.
template <class Bound, class Test>
HWY_INLINE Word test_each(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t count,
                          Test test) {
    Word kept = 0;
    for (std::size_t i = 0; i < count; ++i)
        kept |= static_cast<Word>(
                    test(planes, *reinterpret_cast<const Bound*>(bounds.structs + (first + i) * bounds.stride)))
                << i;
    return kept;
}

inline void scan(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t count, Word* bits,
                 const void* sequel) {
    if (count - 1 < 20 && bounds.layout == Bounds::Layout::structs && bounds.shape != Bounds::Shape::centered_box &&
        (reinterpret_cast<std::uintptr_t>(bounds.structs) | bounds.stride) % alignof(float) == 0) {
        bits[0] = bounds.shape == Bounds::Shape::sphere
                      ? test_each<Sphere>(planes, bounds, first, count, test_sphere<Part::some>)
                      : test_each<Box>(planes, bounds, first, count, test_box<Part::some>);
        return;
    }
    with_reader(bounds, [&]<class Reader>(const Reader& reader) HWY_ATTR {
        if (first + count < run_size || planes.slack != 0) {
            for (std::size_t done = 0; done < count; done += run_size)
                bits[done / run_size] = test_any(planes, reader, first + done, std::min(run_size, count - done));
        } else if constexpr (Reader::spheres) {
            scan_spheres(planes, reader, first, count, bits, sequel);
        } else {
            scan_boxes(planes, reader, first, count, bits, sequel);
        }
    });
}
