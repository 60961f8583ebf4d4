#include "tests/tools/support.hpp"
#include "worlds/random.hpp"

#include <fmt/format.h>

namespace frusta::tools {
namespace {

using samples::Asset;
using samples::bytes;

// The triangle under one channel, whose keyframes are at 1 and 3 seconds.
Model with_channel(const std::string& target, const char* interpolation, const std::vector<float>& values) {
    return read_text(
        Asset()
            .accessor(bytes<float>({1, 3}), "SCALAR", 5126, 2)
            .accessor(bytes(values), "SCALAR", 5126, values.size())
            .accessor(bytes<float>({4, 0, 0, 4, 0, 0, 4, 0, 0}), "VEC3", 5126, 3)
            .embedded(samples::mesh_and_nodes(R"("attributes":{"POSITION":0},"targets":[{},{"POSITION":4}])",
                                              R"({"children":[1],"translation":[0,0,7]},{"mesh":0})") +
                      fmt::format(R"(,"animations":[{{"samplers":[{{"input":2,"output":3,"interpolation":"{}"}}],)"
                                  R"("channels":[{{"sampler":0,"target":{{{}}}}}]}}])",
                                  interpolation, target)),
        {.animations = true});
}

// Of the triangle's corner that rests at x = 1.
double x_at(Model model, double seconds) {
    model.animate(model, 0, seconds);
    std::vector<glm::vec3> positions = model.meshes[0].positions;
    if (!model.poses.empty()) deform(model.meshes[0], model.poses[0], positions);
    return (model.transforms[0] * glm::vec4(positions[1], 1)).x + model.origin.x;
}

const std::string moving = R"("node":0,"path":"translation")";

TEST(Animation, InterpolatesEachWay) {
    const Model linear = with_channel(moving, "LINEAR", {10, 0, 0, 20, 0, 0});
    EXPECT_EQ(linear.clips.at(0).seconds, 3);
    EXPECT_NEAR(x_at(linear, 0), 11, 1e-5);
    EXPECT_NEAR(x_at(linear, 1.5), 13.5, 1e-5);
    EXPECT_NEAR(x_at(linear, 9), 21, 1e-5);
    const Model step = with_channel(moving, "STEP", {10, 0, 0, 20, 0, 0});
    EXPECT_NEAR(x_at(step, 2.99), 11, 1e-5);
    EXPECT_NEAR(x_at(step, 3), 21, 1e-5);
    // This is 1 + u + u cubed, with u the seconds since the first keyframe.
    EXPECT_NEAR(
        x_at(with_channel(moving, "CUBICSPLINE", {9, 0, 0, 0, 0, 0, 1, 0, 0, 13, 0, 0, 10, 0, 0, 9, 0, 0}), 1.5), 1.625,
        1e-5);
}

TEST(Animation, TurnsTheShortWayScalesAndMorphs) {
    // A third of a quarter turn, whose end is given with its sign flipped.
    EXPECT_NEAR(
        x_at(with_channel(R"("node":0,"path":"rotation")", "LINEAR", {0, 0, 0, 1, 0, 0, -0.70710678F, -0.70710678F}),
             1 + 2.0 / 3),
        std::sqrt(0.75), 1e-5);
    EXPECT_NEAR(
        x_at(with_channel(R"("path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/1/scale"}})",
                          "LINEAR", {1, 1, 1, 5, 1, 1}),
             2),
        3, 1e-5);
    EXPECT_NEAR(x_at(with_channel(R"("node":1,"path":"weights")", "LINEAR", {9, 0, 9, -1}), 2), -1, 1e-5);
}

TEST(Animation, OfVisibilityMakesNoOccluder) {
    const Model model = with_channel(
        R"("path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/0/extensions/KHR_node_visibility/visible"}})",
        "STEP", {1, 0});
    EXPECT_FALSE(model.objects.at(0).material.is_opaque());
}

TEST(Animation, ThatIsBrokenIsNamedOnlyWhenPlayed) {
    const Model model = with_channel(moving, "LINEAR", {1, 2, 3});
    EXPECT_EQ(run(run_cull, model, "cull").status, 0);
    EXPECT_TRUE(
        contains(error_of([&] { run(run_cull, model, "cull --time 1"); }), "animation 0 cannot be played: accessor 3"));
}

// Copies of a scattered mesh that morphs, each with a skin of its own over two joints that a clip moves.
std::string crowd(std::size_t vertices, std::size_t copies) {
    worlds::Random random(3);
    const auto numbers = [&](std::size_t count, double least) {
        std::vector<float> values(count);
        for (float& value : values) value = static_cast<float>(random.uniform(least, 1));
        return bytes(values);
    };
    std::string joints;
    for (std::size_t i = 0; i < vertices; ++i) joints += bytes<std::uint8_t>({0, 1, 1, 0});
    Asset asset;
    asset.accessor(numbers(3 * vertices, -1), "VEC3", 5126, vertices)
        .accessor(numbers(3 * vertices, -1), "VEC3", 5126, vertices);
    asset.accessor(joints, "VEC4", 5121, vertices).accessor(numbers(4 * vertices, 0), "VEC4", 5126, vertices);
    asset.accessor(bytes<float>({0, 1}), "SCALAR", 5126, 2)
        .accessor(numbers(8, -1), "VEC4", 5126, 2)
        .accessor(numbers(2, -1), "SCALAR", 5126, 2);
    std::string nodes;
    std::string children;
    std::string skins;
    std::string channels;
    for (std::size_t i = 0; i < copies; ++i) {
        const std::size_t first = 1 + 2 * i;
        const char* const comma = i == 0 ? "" : ",";
        nodes +=
            fmt::format(R"(,{{"mesh":0,"skin":{},"children":[{}],"translation":[{},0,0]}},{{"translation":[0,2,0]}})",
                        i, first + 1, 50 * i);
        children += fmt::format("{}{}", comma, first);
        skins += fmt::format(R"({}{{"joints":[{},{}]}})", comma, first, first + 1);
        channels += fmt::format(
            R"({}{{"sampler":0,"target":{{"node":{},"path":"rotation"}}}},{{"sampler":1,"target":{{"node":{},"path":"weights"}}}})",
            comma, first + 1, first);
    }
    return asset.glb(
        samples::mesh_and_nodes(R"("attributes":{"POSITION":2,"JOINTS_0":4,"WEIGHTS_0":5},"targets":[{"POSITION":3}])",
                                R"({"children":[)" + children + "]}" + nodes) +
        fmt::format(
            R"(,"skins":[{}],"animations":[{{"samplers":[{{"input":6,"output":7}},{{"input":6,"output":8}}],"channels":[{}]}}])",
            skins, channels));
}

void expect_boxes_to_hold_vertices(const Model& model) {
    std::vector<glm::vec3> positions;
    for (std::size_t i = 0; i < model.objects.size(); ++i) {
        deform(model.meshes[0], model.poses[model.objects[i].pose], positions);
        const Extent box = extent_of(model.boxes[i]);
        EXPECT_LT(box.radius(), 20);
        for (const glm::vec3& position : positions) {
            const glm::dvec3 drawn = model.transforms[i] * glm::vec4(position, 1);
            ASSERT_EQ(glm::clamp(drawn, box.min, box.max), drawn) << "object " << i;
        }
    }
}

TEST(Animation, BoxesHoldEveryVertexAtAnyTime) {
    Model model = read_text(crowd(200, 5), {.animations = true});
    ASSERT_EQ(model.moving.size(), 5U);
    for (const double seconds : {0.0, 0.3, 0.8, 1.0}) {
        model.animate(model, 0, seconds);
        expect_boxes_to_hold_vertices(model);
    }
}

TEST(Animation, SkinnedCopiesShareOneMeshAndNeedNoReads) {
    const Model model = read_text(crowd(1000, 200), {.spare_bytes = 0, .spare_reads = 0});
    EXPECT_EQ(model.meshes.size(), 1U);
    EXPECT_TRUE(contains(model.notes.at(0), "deformed copies"));
    expect_boxes_to_hold_vertices(model);
}

TEST(Animation, MovesOccluders) {
    // A large triangle starts in front of a small one, and leaves.
    const Model model = read_text(
        Asset()
            .accessor(bytes<float>({0, 1}), "SCALAR", 5126, 2)
            .accessor(bytes<float>({-9, -9, -5, 99, -9, -5}), "VEC3", 5126, 2)
            .embedded(
                samples::triangle_nodes(
                    R"({"children":[1,2]},{"mesh":0,"scale":[40,40,1]},{"mesh":0,"translation":[0,0,-9]})") +
                R"(,"animations":[{"samplers":[{"input":2,"output":3}],"channels":[{"sampler":0,"target":{"node":1,"path":"translation"}}]}])"),
        {.animations = true});
    const std::string json =
        run(run_path, model, "path --json --occlusion --play --fps 1 --eye 0,0,0 --target 0,0,-1").output;
    EXPECT_TRUE(contains(json, R"(at 0 s in animation 0","visible":1,)"));
    EXPECT_TRUE(contains(json, R"(at 1 s in animation 0","visible":1,)"));
}

} // namespace
} // namespace frusta::tools
