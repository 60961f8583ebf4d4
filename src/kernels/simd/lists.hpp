// From bits to lists.

// Appends the values whose bits are set, of the lowest `lanes` bits, and stores a whole vector to do so.
HWY_INLINE std::uint32_t* append_values(hn::Vec<DU> values, std::uint64_t bits, std::uint32_t* list) {
    bits &= low_bits(lanes);
    if constexpr (lanes > 8) {
        const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(bits);
        hn::StoreU(hn::Compress(values, hn::LoadMaskBits(DU(), bytes.data())), DU(), list);
    } else {
        // Highway's own Compress is several times slower without AVX-512.
        const auto order =
            hn::IndicesFromVec(DU(), hn::Load(DU(), set_bit_positions[static_cast<std::size_t>(bits)].data()));
        hn::StoreU(hn::TableLookupLanes(values, order), DU(), list);
    }
    return list + hwy::PopCount(bits);
}

// Calls append(word, offset, list) for the words with any bit set. Finding those first spares a branch on each, which
// sparse bits would make unpredictable.
template <class Append>
HWY_INLINE std::size_t list_words(std::span<const Word> bits, std::uint32_t* list, Append append) {
    std::uint64_t occupied = 0;
    for (std::size_t i = bits.size(); i-- > 0;) occupied = 2 * occupied + (bits[i] != 0 ? 1 : 0);
    std::uint32_t* next = list;
    while (occupied != 0) {
        const std::size_t index = take_lowest(occupied);
        next = append(bits[index], index * run_size, next);
    }
    return static_cast<std::size_t>(next - list);
}

inline std::size_t list_indices(std::span<const Word> bits, std::uint32_t first, std::uint32_t* list) {
    return list_words(bits, list, [first](Word word, std::size_t offset, std::uint32_t* next) HWY_ATTR {
        const auto start = static_cast<std::uint32_t>(first + offset);
        auto base = lanes > 8 ? hn::Iota(DU(), start) : hn::Set(DU(), start);
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < run_size; i += lanes) {
            if constexpr (lanes > 8) {
                next = append_values(base, word >> i, next);
            } else {
                const Word some = word >> i & low_bits(lanes);
                hn::StoreU(hn::Add(base, hn::Load(DU(), set_bit_positions[static_cast<std::size_t>(some)].data())),
                           DU(), next);
                next += hwy::PopCount(some);
            }
            base = hn::Add(base, hn::Set(DU(), lanes));
        }
        return next;
    });
}

inline std::size_t list_ids(std::span<const Word> bits, const std::uint32_t* ids, std::uint32_t* list) {
    if (std::accumulate(bits.begin(), bits.end(), ~Word{0}, std::bit_and()) == ~Word{0}) {
        std::copy_n(ids, bits.size() * run_size, list);
        return bits.size() * run_size;
    }
    return list_words(bits, list, [ids](Word word, std::size_t offset, std::uint32_t* next) HWY_ATTR {
        FRUSTA_UNROLL
        for (std::size_t i = 0; i < run_size; i += lanes)
            next = append_values(hn::LoadU(DU(), ids + offset + i), word >> i, next);
        return next;
    });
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
            prefetch(masks, chunk_size * sizeof *masks, run_size * sizeof *masks);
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
