// libFuzzer's entry point. Any triangles under any matrix must leave in view all that a ray caster can see.
#include "fuzz/require.hpp"
#include "support/occlusion_trial.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <bit>

namespace frusta::test {
namespace {

// Mostly on a coarse grid, so that vertices meet and triangles lie in one plane or have no area.
float any_coordinate(FuzzedDataProvider& input) {
    const auto choice = input.ConsumeIntegral<std::uint8_t>();
    return choice < 250 ? static_cast<float>(choice % 9 - 4) / 4
                        : std::bit_cast<float>(input.ConsumeIntegral<std::uint32_t>());
}

TriangleMesh any_mesh(FuzzedDataProvider& input) {
    TriangleMesh mesh;
    mesh.faces = input.ConsumeBool() ? Faces::both : Faces::front;
    mesh.positions.resize(input.ConsumeIntegralInRange(3, 12));
    for (Vec3& position : mesh.positions)
        position = {any_coordinate(input), any_coordinate(input), any_coordinate(input)};
    mesh.indices.resize(3 * input.ConsumeIntegralInRange<std::size_t>(1, 20));
    for (std::uint32_t& index : mesh.indices) {
        index = input.ConsumeIntegral<std::uint8_t>();
        if (index != 255) index %= static_cast<std::uint32_t>(mesh.positions.size());
    }
    return mesh;
}

} // namespace
} // namespace frusta::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace frusta;
    using namespace frusta::test;

    FuzzedDataProvider input(data, size);
    use_instruction_set(input.PickValueInArray(all_instruction_sets));
    Random random(input.ConsumeIntegral<std::uint16_t>());
    OcclusionTrial trial(input.ConsumeBool() ? hard_rig(random) : ordinary_rig(random), random);
    Mat4 world = trial.some_place(input.ConsumeBool());
    while (input.remaining_bytes() > 0) {
        if (input.ConsumeIntegralInRange(0, 7) == 7)
            world.rows[random.below(3)][random.below(4)] *= any_coordinate(input);
        trial.add(any_mesh(input), Mat4(world.as<double>()));
    }
    const std::string loss = trial.run(60, false).loss;
    require(loss.empty(), loss);
    return 0;
}
