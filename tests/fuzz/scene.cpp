// libFuzzer's entry point. After any edits, a scene must hold what a flat list does.
#include "fuzz/require.hpp"
#include "support/scene_model.hpp"

#include <fuzzer/FuzzedDataProvider.h>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace frusta;
    using namespace frusta::test;

    FuzzedDataProvider input(data, size);
    use_instruction_set(input.PickValueInArray(all_instruction_sets));
    // The model holds up to twice this: about one block, a few, one cell, or several.
    const std::size_t usual_size =
        input.PickValueInArray({3, 128, 256, 384, 512, 1024, 2048, 6144}) + input.ConsumeIntegralInRange(-1, 1);
    SceneModel model(usual_size);
    if (input.ConsumeBool()) model.reserve();
    while (input.remaining_bytes() > 0) {
        Random random(input.ConsumeIntegral<std::uint16_t>());
        const std::string difference = model.step(random);
        require(difference.empty(), difference);
    }
    return 0;
}
