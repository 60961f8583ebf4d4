// Chooses how an array, or a scene's movers, are scanned.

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

inline void scan(const PlaneSet& planes, const Bounds& bounds, std::size_t first, std::size_t count, Word* bits) {
    if (count - 1 < 20 && bounds.layout == Bounds::Layout::structs && is_plain(bounds.shape) &&
        (reinterpret_cast<std::uintptr_t>(bounds.structs) | bounds.stride) % alignof(float) == 0) {
        bits[0] = bounds.shape == Bounds::Shape::sphere
                      ? test_each<Sphere>(planes, bounds, first, count, test_sphere<Part::some>)
                      : test_each<Box>(planes, bounds, first, count, test_box<Part::some>);
        return;
    }
#if HWY_TARGET != HWY_SCALAR
    // With wider vectors, loading the matrices takes most of the time either way.
    if (lanes == 4 && bounds.layout == Bounds::Layout::instances && bounds.world.layout == MatrixLayout::columns_4x4 &&
        count >= run_size && planes.slack == 0)
        return scan_instances(planes, bounds, first, count, bits);
#endif
    scan_all(planes, bounds, first, count, bits);
}

inline void scan_blocks(const PlaneSet& planes, const BlockArray& array, std::size_t first, std::size_t count,
                        Word* bits) {
    if (planes.slack != 0 || count < run_size) {
        for (std::size_t done = 0; done < count; done += block_size)
            scan(planes, array.bounds_of_block((first + done) / block_size), 0,
                 std::min<std::size_t>(block_size, count - done), bits + done / run_size);
        return;
    }
    // Blocks can be read to their ends.
    const std::size_t words = words_for(count);
    const ScanOrder order(first, words * run_size,
                          array.count * (sizeof(Box) + sizeof(std::uint32_t)) >= larger_than_cache);
    if (array.spheres) {
        scan_with(planes, InBlocks<PackedSpheres>{array.blocks, array.count}, order, bits);
    } else {
        scan_with(planes, InBlocks<PackedBoxes>{array.blocks, array.count}, order, bits);
    }
    bits[words - 1] &= low_bits(count - (words - 1) * run_size);
}
