// Vectors, and the ways between them and lists.
// kernels.cpp includes the files of this folder once for each instruction set, so they have no guards or includes.

namespace hn = hwy::HWY_NAMESPACE;

using D = hn::ScalableTag<float>;
using DU = hn::RebindToUnsigned<D>;
using V = hn::Vec<D>;
inline constexpr std::size_t lanes = hn::MaxLanes(D());

// How many objects are tested before their results are reported: one bit each in a word.
inline constexpr std::size_t run_size = 64;

inline constexpr std::uint64_t low_bits(std::size_t count) {
    return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

template <class Tag, class Mask>
HWY_INLINE std::uint64_t bits_of(Tag tag, Mask mask) {
    std::array<std::uint8_t, 8> bytes = {};
    hn::StoreMaskBits(tag, mask, bytes.data());
    return std::bit_cast<std::uint64_t>(bytes);
}

template <class Tag>
HWY_INLINE std::uint64_t sign_bits(Tag /*tag*/, hn::Vec<Tag> value) {
    const hn::RebindToSigned<Tag> signed_tag;
    return bits_of(signed_tag, hn::Lt(hn::BitCast(signed_tag, value), hn::Zero(signed_tag)));
}

// The caller's floats may lie at any address.
HWY_INLINE const float* floats_at(const std::byte* address) { return reinterpret_cast<const float*>(address); }

// Four floats of each object, one vector for each.
struct Quads {
    V a, b, c, d;
};

#if HWY_TARGET == HWY_SCALAR

template <class Address>
HWY_INLINE Quads load_quads(Address address) {
    const float* quad = floats_at(address(0));
    return {hn::LoadU(D(), quad), hn::LoadU(D(), quad + 1), hn::LoadU(D(), quad + 2), hn::LoadU(D(), quad + 3)};
}

#else

// Fills each 128-bit block of a vector from address(lane), for the lanes `first`, `first` + 4, and so on.
template <class Tag, class Address>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, Address address, std::size_t first) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::LoadU(tag, floats_at(address(first)));
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks(half, address, first + hn::MaxLanes(half)),
                           load_blocks(half, address, first));
    }
}

// Transposes within each 128-bit block.
HWY_INLINE Quads transposed(V a, V b, V c, V d) {
    const V ac_low = hn::InterleaveLower(D(), a, c);
    const V bd_low = hn::InterleaveLower(D(), b, d);
    const V ac_high = hn::InterleaveUpper(D(), a, c);
    const V bd_high = hn::InterleaveUpper(D(), b, d);
    return {hn::InterleaveLower(D(), ac_low, bd_low), hn::InterleaveUpper(D(), ac_low, bd_low),
            hn::InterleaveLower(D(), ac_high, bd_high), hn::InterleaveUpper(D(), ac_high, bd_high)};
}

template <class Address>
HWY_INLINE Quads load_quads(Address address) {
    return transposed(load_blocks(D(), address, 0), load_blocks(D(), address, 1), load_blocks(D(), address, 2),
                      load_blocks(D(), address, 3));
}

#endif

// Appends the values whose bits are set, of the lowest `lanes` bits, and stores a whole vector to do so.
HWY_INLINE std::uint32_t* append_values(hn::Vec<DU> values, std::uint64_t bits, std::uint32_t* list) {
    bits &= low_bits(lanes);
    if constexpr (lanes > 8) {
        const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(bits);
        hn::StoreU(hn::Compress(values, hn::LoadMaskBits(DU(), bytes.data())), DU(), list);
    } else {
        // Highway's own Compress is several times slower without AVX-512.
        const auto order = hn::IndicesFromVec(DU(), hn::Load(DU(), set_bit_positions[bits].data()));
        hn::StoreU(hn::TableLookupLanes(values, order), DU(), list);
    }
    return list + hwy::PopCount(bits);
}

// Appends ids[i] for each set bit i below Count.
template <std::size_t Count>
HWY_INLINE std::uint32_t* append_ids(const std::uint32_t* ids, std::uint64_t bits, std::uint32_t* list) {
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < Count; i += lanes) list = append_values(hn::LoadU(DU(), ids + i), bits >> i, list);
    return list;
}

// Appends first + i for each set bit i below Count.
template <std::size_t Count>
HWY_INLINE std::uint32_t* append_indices(std::uint32_t first, std::uint64_t bits, std::uint32_t* list) {
    auto base = lanes > 8 ? hn::Iota(DU(), first) : hn::Set(DU(), first);
    FRUSTA_UNROLL
    for (std::size_t i = 0; i < Count; i += lanes) {
        if constexpr (lanes > 8) {
            list = append_values(base, bits >> i, list);
        } else {
            const std::uint64_t some = bits >> i & low_bits(lanes);
            hn::StoreU(hn::Add(base, hn::Load(DU(), set_bit_positions[some].data())), DU(), list);
            list += hwy::PopCount(some);
        }
        base = hn::Add(base, hn::Set(DU(), lanes));
    }
    return list;
}
