// From bits to lists.

// Appends the values whose bits are set, of the lowest `lanes` bits, and stores a whole vector to do so.
HWY_INLINE std::uint32_t* append_values(hn::Vec<DU> values, std::uint64_t bits, std::uint32_t* list) {
    bits &= low_bits(lanes);
    if constexpr (lanes > 8) {
        const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(bits);
        hn::StoreU(hn::Compress(values, hn::LoadMaskBits(DU(), bytes.data())), DU(), list);
    } else {
        // Highway's own Compress is several times slower without AVX-512.
        hn::StoreU(permuted(DU(), values, set_bit_positions[static_cast<std::size_t>(bits)].data()), DU(), list);
    }
    return list + hwy::PopCount(bits);
}

// Appends start + i for each set bit i, of `lanes` bits.
HWY_INLINE std::uint32_t* append_indices(hn::Vec<DU> start, std::uint64_t bits, std::uint32_t* list) {
    if constexpr (lanes > 8) return append_values(hn::Add(start, hn::Iota(DU(), 0)), bits, list);
    hn::StoreU(hn::Add(start, hn::Load(DU(), set_bit_positions[static_cast<std::size_t>(bits)].data())), DU(), list);
    return list + hwy::PopCount(bits);
}

// A bit for each group with any bit set, of as many as a word can tell.
HWY_INLINE Word occupied_groups(const Word* bits, std::size_t groups) {
    const hn::CappedTag<GroupBits, 16> tag;
    constexpr std::size_t step = hn::MaxLanes(tag);
    Word empty = 0;
    std::size_t done = 0;
    for (; done + step <= groups; done += step)
        empty |= bits_of(tag, hn::Eq(hn::LoadU(tag, reinterpret_cast<const GroupBits*>(bits) + done), hn::Zero(tag)))
                 << done;
    for (; done < groups; ++done) empty |= static_cast<Word>(group_at(bits, done) == 0) << done;
    return ~empty & low_bits(groups);
}

// Calls next = append(bits, offset, first + offset in every lane, next) for each vector of objects. Where many groups
// are empty, finding the others first skips them without a branch on each, which could not be predicted.
template <class Append>
HWY_INLINE std::size_t list_groups(std::span<const Word> bits, std::uint32_t first, std::uint32_t* list,
                                   Append append) {
    std::uint32_t* next = list;
    const auto list_group = [&](std::size_t group, hn::Vec<DU> start) HWY_ATTR {
        const Word some = group_at(bits.data(), group);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < group_size; i += lanes)
            next = append(some >> i & low_bits(lanes), group * group_size + i,
                          i == 0 ? start : hn::Add(start, hn::Set(DU(), static_cast<std::uint32_t>(i))), next);
    };
    const auto start_of = [first](std::size_t group) HWY_ATTR {
        return hn::Set(DU(), static_cast<std::uint32_t>(first + group * group_size));
    };
    for (std::size_t done = 0, total = bits.size() * groups_in_run; done < total; done += 64) {
        const std::size_t groups = std::min<std::size_t>(64, total - done);
        Word occupied = occupied_groups(&bits[done / groups_in_run], groups);
        if (5 * hwy::PopCount(occupied) <= 2 * groups) {
            while (occupied != 0) {
                const std::size_t group = done + take_lowest(occupied);
                list_group(group, start_of(group));
            }
            continue;
        }
        auto start = start_of(done);
        for (std::size_t run = done; run < done + groups; run += groups_in_run) {
            FRUSTA_UNROLL
            for (std::size_t group = 0; group < groups_in_run; ++group) {
                list_group(run + group, start);
                start = hn::Add(start, hn::Set(DU(), group_size));
            }
        }
    }
    return static_cast<std::size_t>(next - list);
}

inline std::size_t list_indices(std::span<const Word> bits, std::uint32_t first, std::uint32_t* list) {
    return list_groups(bits, first, list,
                       [](Word some, std::size_t /*offset*/, hn::Vec<DU> start, std::uint32_t* next)
                           HWY_ATTR { return append_indices(start, some, next); });
}

inline std::size_t list_ids(std::span<const Word> bits, const std::uint32_t* ids, std::uint32_t* list) {
    if (std::accumulate(bits.begin(), bits.end(), ~Word{0}, std::bit_and()) == ~Word{0}) {
        // With narrower vectors, the C library's copy is the quicker, since it aligns its stores.
        if (lanes < 16) std::memmove(list, ids, bits.size() * run_size * sizeof *ids);
        for (std::size_t i = 0; lanes == 16 && i < bits.size() * run_size; i += lanes)
            hn::StoreU(hn::LoadU(DU(), ids + i), DU(), list + i);
        return bits.size() * run_size;
    }
    return list_groups(bits, 0, list,
                       [ids](Word some, std::size_t offset, hn::Vec<DU> /*start*/, std::uint32_t* next)
                           HWY_ATTR { return append_values(hn::LoadU(DU(), ids + offset), some, next); });
}

inline std::size_t count_bits(std::span<const Word> bits) {
    std::size_t count = 0;
    for (const Word word : bits) count += hwy::PopCount(word);
    return count;
}

inline void keep_layers(Strided<std::uint32_t> layers, std::uint32_t wanted, Word* bits) {
    for (std::size_t first = 0; first < layers.count; first += run_size) {
        Word& word = bits[first / run_size];
        Word unwanted = 0;
        if (layers.stride == sizeof(std::uint32_t) && first + run_size <= layers.count) {
            const auto* masks = reinterpret_cast<const std::uint32_t*>(layers.data) + first;
            prefetch(masks, 16 * run_size * sizeof *masks, run_size * sizeof *masks);
            FRUSTA_UNROLL
            for (std::size_t i = 0; i < run_size; i += lanes)
                unwanted |=
                    bits_of(DU(), hn::Eq(hn::And(hn::LoadU(DU(), masks + i), hn::Set(DU(), wanted)), hn::Zero(DU())))
                    << i;
        } else {
            for (Word rest = word; rest != 0;) {
                const std::size_t i = take_lowest(rest);
                unwanted |= static_cast<Word>((layers[first + i] & wanted) == 0) << i;
            }
        }
        word &= ~unwanted;
    }
}
