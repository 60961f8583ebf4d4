// libFuzzer's entry point. Any input must give an Error, or a model that is safe to cull and to draw.
#include "tests/fuzz/require.hpp"
#include "tools/gltf/reader.hpp"

#include <algorithm>

namespace {

using namespace frusta::tools;
using frusta::test::require;

void check(const Model& model) {
    require(model.boxes.size() == model.objects.size() && model.transforms.size() == model.objects.size(),
            "the lists differ in length");
    for (const Mesh& mesh : model.meshes) {
        require(std::ranges::all_of(mesh.indices, [&](std::uint32_t index) { return index < mesh.positions.size(); }),
                "an index has no vertex");
    }
    for (std::size_t i = 0; i < model.objects.size(); ++i) {
        const Object& object = model.objects[i];
        require(object.mesh < model.meshes.size() && object.node < model.node_names.size(),
                "an object has no mesh or node");
        std::vector<glm::vec3> positions = model.meshes[object.mesh].positions;
        if (object.pose != no_pose) deform(model.meshes[object.mesh], model.poses[object.pose], positions);
        if (positions.empty()) continue;
        const glm::dvec3 drawn = model.transforms[i] * glm::vec4(positions[i % positions.size()], 1);
        const Extent box = extent_of(model.boxes[i]);
        require(!is_finite(drawn) || glm::distance(glm::clamp(drawn, box.min, box.max), drawn) < 1e-30,
                "a vertex lies outside its box");
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    gltf::Blob file(size);
    std::copy_n(data, size, file.data());
    try {
        // With no folder it opens no file, and with little to spare each input is quick.
        Model model = gltf::read(file, {.animations = true, .spare_bytes = 1 << 16, .spare_reads = 1 << 10});
        check(model);
        for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
            model.animate(model, clip, model.clips[clip].seconds / 3);
            check(model);
        }
    } catch (const Error&) {
    }
    return 0;
}
