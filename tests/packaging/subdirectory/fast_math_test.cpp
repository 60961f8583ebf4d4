// A caller that is built with -ffast-math, in a process that flushes denormals to zero.
#include <frusta/frusta.hpp>
#include <gtest/gtest.h>

#include <bit>
#include <vector>

#if !defined(__FAST_MATH__) || defined(__cpp_exceptions) || defined(__cpp_rtti)
#error "frusta changed its parent's flags."
#endif

using namespace frusta;

namespace {

// From bits, since the compiler may assume that there are no such numbers.
float from_bits(std::uint32_t bits) {
    const volatile std::uint32_t hidden = bits;
    return std::bit_cast<float>(std::uint32_t{hidden});
}

const float not_a_number = from_bits(0x7fc00000);
const float endless = from_bits(0x7f800000);
const float denormal = from_bits(0x00400000);
const std::array<float, 16> projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0};
const std::array<float, 16> identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

template <class Bound>
void expect_kept(const Frustum& frustum, const Bound& bound, bool kept = true) {
    const std::vector bounds(400, bound);
    const std::size_t expected = kept ? bounds.size() : 0;
    Scene scene;
    for (const Bound& each : bounds) scene.add(each, 0);
    scene.optimize();
    IndexList list;
    for (const InstructionSet set : all_instruction_sets) {
        if (!use_instruction_set(set)) continue;
        SCOPED_TRACE(describe(set));
        EXPECT_EQ(frustum.intersects(bound), kept);
        EXPECT_EQ(frustum.intersects_exact(bound), kept);
        EXPECT_EQ(frustum.intersects(transformed(bound, identity)), kept);
        EXPECT_EQ(cull(frustum, bounds, list).visible, expected);
        EXPECT_EQ(cull(frustum, instances(bound, std::vector(400, identity)), list).visible, expected);
        EXPECT_EQ(scene.cull(frustum, list).visible, expected);
    }
}

TEST(FastMath, FlushesDenormalsHere) { EXPECT_EQ(std::bit_cast<std::uint32_t>(denormal * from_bits(0x3f000000)), 0U); }

TEST(FastMath, KeepsWhatIsInDoubt) {
    const Frustum frustum = Frustum::from_matrix(projection, Depth::zero_to_one);
    expect_kept(frustum, Sphere{{0, 0, 10}, 1}, false);
    expect_kept(frustum, Box::empty(), false);
    expect_kept(frustum, Sphere{{not_a_number, 0, 10}, 1});
    expect_kept(frustum, Sphere{{0, 0, 10}, not_a_number});
    expect_kept(frustum, Sphere{{0, 0, 10}, endless});
    expect_kept(frustum, Box{{0, 0, 10}, {1, not_a_number, 11}});
    expect_kept(frustum, Box{{-endless, -endless, -endless}, {endless, endless, endless}});
}

TEST(FastMath, RefusesAMatrixThatIsNotFinite) {
    for (const float odd : {not_a_number, endless}) {
        std::array broken = projection;
        broken[5] = odd;
        const Frustum frustum = Frustum::from_matrix(broken, Depth::zero_to_one);
        EXPECT_EQ(frustum.status(), Status::not_finite);
        expect_kept(frustum, Sphere{{0, 0, 10}, 1});
    }
}

TEST(FastMath, KeepsBoundsThatTouchByADenormal) {
    for (const Frustum& frustum :
         {Frustum::from_matrix(identity, Depth::zero_to_one), Frustum::from_planes(std::array{Plane{{0, 0, 1}, 0}})}) {
        const float smallest_normal = from_bits(0x00800000);
        const float behind = from_bits(0x80400000);
        expect_kept(frustum, Sphere{{0, 0, behind}, denormal});
        expect_kept(frustum, Sphere{{0, 0, -smallest_normal}, smallest_normal});
        expect_kept(frustum, Box{{0, 0, -1}, {0, 0, denormal}});
        expect_kept(frustum, Box{{behind, behind, behind}, {0, 0, 0}});
        expect_kept(frustum, Box{{0, 0, -1}, {0, 0, -1e-3F}}, false);
    }
}

} // namespace
