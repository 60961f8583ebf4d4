// Tests a batch, a run of 64 at a time.

// The general case: for fewer bounds than a run, for unusual boxes, and for planes with slack.
HWY_NOINLINE Word test_any_spheres(const PlaneSet& planes, ColumnBlock block, std::size_t count) {
    const SphereColumnReader reader = {{block.pointers()}};
    const SphereTest test(planes);
    Word outside = 0;
    for (std::size_t i = 0; i < count; i += lanes) {
        SphereLanes<D> sphere = reader.read(From{i});
        if (planes.slack != 0) sphere.grow(planes.slack);
        outside |= test.outside(sphere) << i;
    }
    return ~outside & low_bits(count);
}

HWY_NOINLINE Word test_any_boxes(const PlaneSet& planes, ColumnBlock block, std::size_t count) {
    const BoxColumnReader reader = {{block.pointers()}};
    Word empty = 0;
    for (std::size_t i = 0; i < count; i += lanes) {
        BoxLanes<D> box = reader.read(From{i});
        bool ordinary = box.are_ordinary(box.longest_side_bits());
        if (!ordinary) {
            const auto is_empty = box.is_empty();
            empty |= bits_of(D(), is_empty) << i;
            ordinary = box.are_ordinary(hn::IfThenZeroElse(hn::RebindMask(DU(), is_empty), box.longest_side_bits()));
        }
        if (ordinary && !has_slack(planes)) continue;
        if (!ordinary) box.tidy();
        if (has_slack(planes)) box.grow(planes.slack);
        block.store(box, i);
    }
    const BoxTest test(planes, block);
    if (count == run_size) return test.kept<run_size>(0) & ~empty;
    Word kept = 0;
    for (std::size_t i = 0; i < count; i += lanes) kept |= test.kept<lanes>(i) << i;
    return kept & ~empty & low_bits(count);
}

inline Word test_run(const PlaneSet& planes, Columns<run_size>& columns, bool spheres, std::size_t count) {
    return spheres ? test_any_spheres(planes, columns, count) : test_any_boxes(planes, columns, count);
}

template <class Reader>
HWY_INLINE Word test_any(const PlaneSet& planes, const Reader& reader, std::size_t first, std::size_t count) {
    Columns<run_size> block;
    copy_run(reader, first, count, block);
    return test_run(planes, block, Reader::spheres, count);
}

template <class Reader>
HWY_NOINLINE void scan_spheres(const PlaneSet& planes, const Reader& given, const ScanOrder& order, Word* bits) {
    const Reader reader = given; // a copy that the stores cannot change
    const SphereTest test(planes);
    constexpr bool reorders = requires { reader.read_in_any_order(From{}); };
    order.for_runs(bits, [&](const RunPlaces& run) HWY_ATTR {
        Word outside = 0;
        run.for_vectors(reader, [&](From vector, std::size_t i) HWY_ATTR {
            if constexpr (reorders) {
                outside |= test.outside(reader.read_in_any_order(vector)) << i;
            } else {
                outside |= test.outside(reader.read(vector)) << i;
            }
        });
        if constexpr (reorders) outside = PackedSpheres::in_order(outside);
        return ~outside;
    });
}

template <class Reader>
HWY_NOINLINE void scan_boxes(const PlaneSet& planes, const Reader& given, const ScanOrder& order, Word* bits) {
    constexpr bool in_place = std::same_as<Reader, BoxColumnReader>; // the caller's own columns need no copy
    const Reader reader = given;
    Columns<run_size> columns;
    const ColumnBlock block(columns);
    const BoxTest test(planes, [&](std::size_t column) -> const float* {
        if constexpr (in_place) return reader.columns[column];
        return block(column);
    });
    order.for_runs(bits, [&](const RunPlaces& run) HWY_ATTR {
        auto longest = hn::Zero(DU());
        run.for_vectors(reader, [&](From vector, std::size_t i) HWY_ATTR {
            const BoxLanes<D> box = reader.read(vector);
            longest = hn::Max(longest, box.longest_side_bits());
            if constexpr (!in_place) block.store(box, i);
        });
        if (HWY_LIKELY(BoxLanes<D>::are_ordinary(longest))) return test.kept<run_size>(in_place ? run.first : 0);
        if constexpr (in_place) copy_run(given, run.first, run_size, block);
        return test_any_boxes(planes, block, run_size);
    });
}

template <class Reader>
HWY_NOINLINE Word test_unusual_boxes(const PlaneSet& planes, const Reader& reader, RunPlaces run) {
    Columns<run_size> columns;
    run.for_vectors(reader,
                    [&](From vector, std::size_t i) HWY_ATTR { ColumnBlock(columns).store(reader.read(vector), i); });
    return test_any_boxes(planes, columns, run_size);
}

template <class Reader>
HWY_NOINLINE void scan_boxes_in_registers(const PlaneSet& planes, const Reader& given, const ScanOrder& order,
                                          Word* bits) {
    const Reader reader = given;
    const BoxTestInRegisters test(planes);
    order.for_runs(bits, [&](const RunPlaces& run) HWY_ATTR {
        auto longest = hn::Zero(DU());
        std::array<BoxLanes<D>, BoxTestInRegisters::vectors> boxes;
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            boxes[i] = reader.read(run.fetched(reader, i * lanes));
            longest = hn::Max(longest, boxes[i].longest_side_bits());
        }
        return HWY_LIKELY(BoxLanes<D>::are_ordinary(longest)) ? test.kept(boxes)
                                                              : test_unusual_boxes(planes, given, run);
    });
}

template <class Reader>
HWY_INLINE void scan_with(const PlaneSet& planes, const Reader& reader, const ScanOrder& order, Word* bits) {
    if constexpr (Reader::spheres) {
        scan_spheres(planes, reader, order, bits);
    } else if constexpr (lanes == 16 && !std::same_as<Reader, BoxInstances>) {
        scan_boxes_in_registers(planes, reader, order, bits);
    } else {
        scan_boxes(planes, reader, order, bits);
    }
}

HWY_NOINLINE void scan_all(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t count,
                           Word* bits) {
    // Columns and instances are several streams already, and wider structs are none.
    const bool in_structs = bounds.layout == Bounds::Layout::structs ||
                            (bounds.layout == Bounds::Layout::table && bounds.structs != nullptr);
    const ScanOrder order(first, count,
                          in_structs && bounds.stride <= 64 && bounds.count * bounds.stride >= larger_than_cache);
    with_reader(bounds, [&](const auto& reader) HWY_ATTR {
        if constexpr (has_own_loops<std::remove_cvref_t<decltype(reader)>>) {
            if (first + count >= run_size && planes.slack == 0) return scan_with(planes, reader, order, bits);
        }
        for (std::size_t done = 0; done < count; done += run_size) {
            for (std::size_t i = 0; i < run_size && count > run_size; i += lanes)
                reader.fetch(first + done + i + prefetch_distance);
            bits[done / run_size] = test_any(planes, reader, first + done, std::min(run_size, count - done));
        }
    });
}
