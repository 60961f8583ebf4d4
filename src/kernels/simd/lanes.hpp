// Vectors, and ways to load them.
// kernels.cpp includes the files of this folder once for each instruction set, so they have no guards or includes.

namespace hn = hwy::HWY_NAMESPACE;

using D = hn::ScalableTag<float>;
using DU = hn::RebindToUnsigned<D>;
using DI = hn::RebindToSigned<D>;
using V = hn::Vec<D>;
using VU = hn::Vec<DU>;
using VI = hn::Vec<DI>;
inline constexpr std::size_t lanes = hn::MaxLanes(D());

// A group is the fewest objects that fill whole vectors and whose bits fill whole bytes.
// Highway runs on little-endian machines.
using GroupBits = std::conditional_t<(lanes > 8), std::uint16_t, std::uint8_t>;
inline constexpr std::size_t group_size = 8 * sizeof(GroupBits);
inline constexpr std::size_t groups_in_run = run_size / group_size;

HWY_INLINE Word group_at(const Word* bits, std::size_t group) {
    GroupBits value;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(bits) + group * sizeof value, sizeof value);
    return value;
}

HWY_INLINE void set_group(Word* bits, std::size_t group, Word lowest) {
    const auto value = static_cast<GroupBits>(lowest);
    std::memcpy(reinterpret_cast<std::byte*>(bits) + group * sizeof value, &value, sizeof value);
}

#if HWY_TARGET == HWY_WASM

// Each is one instruction, where Highway 1.0.3 goes through the lanes one by one.
template <class Tag, class Mask>
HWY_INLINE std::uint64_t bits_of(Tag /*tag*/, Mask mask) {
    constexpr std::size_t count = hn::MaxLanes(Tag());
    static_assert(count * sizeof(hn::TFromD<Tag>) == 16 && (count == 4 || count == 16));
    return count == 4 ? wasm_i32x4_bitmask(mask.raw) : wasm_i8x16_bitmask(mask.raw);
}

template <class Tag, class Index>
HWY_INLINE hn::Vec<Tag> permuted(Tag /*tag*/, hn::Vec<Tag> values, const Index* order) {
    const v128_t first_bytes = wasm_i32x4_mul(wasm_v128_load(order), wasm_i32x4_splat(0x04040404));
    return {wasm_i8x16_swizzle(values.raw, wasm_i32x4_add(first_bytes, wasm_i32x4_splat(0x03020100)))};
}

#else

// Lane i gets values[order[i]].
template <class Tag, class Index>
HWY_INLINE hn::Vec<Tag> permuted(Tag tag, hn::Vec<Tag> values, const Index* order) {
    return hn::TableLookupLanes(values, hn::SetTableIndices(tag, order));
}

template <class Tag, class Mask>
HWY_INLINE std::uint64_t bits_of(Tag tag, Mask mask) {
    std::array<std::uint8_t, 8> bytes;
    hn::StoreMaskBits(tag, mask, bytes.data());
    std::conditional_t<(hn::MaxLanes(Tag()) > 8), std::uint16_t, std::uint8_t> bits;
    std::memcpy(&bits, bytes.data(), sizeof bits);
    return bits;
}

#endif

template <class Tag>
HWY_INLINE std::uint64_t sign_bits(Tag /*tag*/, hn::Vec<Tag> value) {
    const hn::RebindToSigned<Tag> signed_tag;
    return bits_of(signed_tag, hn::Lt(hn::BitCast(signed_tag, value), hn::Zero(signed_tag)));
}

// Recent versions of Highway's emulation give 0 for a division by zero, where a processor gives infinity.
HWY_INLINE V quotient(V a, V b) {
#if HWY_TARGET == HWY_EMU128
    for (std::size_t i = 0; i < lanes; ++i) a.raw[i] /= b.raw[i];
    return a;
#else
    return hn::Div(a, b);
#endif
}

// For values under 2^22. Highway's conversions take three times as long, to deal with others.
HWY_INLINE VI nearest_integer(V value) {
    const V shift = hn::Set(D(), 0x1.8p23F);
    return hn::Sub(hn::BitCast(DI(), hn::Add(value, shift)), hn::BitCast(DI(), shift));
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

// Fills each 128-bit block of a vector with block(lane), for the lanes `first`, `first` + 4, and so on.
template <class Tag, class Block>
HWY_INLINE hn::Vec<Tag> join_blocks(Tag tag, Block block, std::size_t first) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return block(first);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, join_blocks(half, block, first + hn::MaxLanes(half)), join_blocks(half, block, first));
    }
}

template <class Address>
HWY_INLINE V load_blocks(Address address, std::size_t first) {
    return join_blocks(
        D(), [&](std::size_t lane) HWY_ATTR { return hn::LoadU(hn::Full128<float>(), floats_at(address(lane))); },
        first);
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
    return transposed(load_blocks(address, 0), load_blocks(address, 1), load_blocks(address, 2),
                      load_blocks(address, 3));
}

#endif
