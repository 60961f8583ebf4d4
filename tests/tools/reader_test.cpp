#include "tests/tools/samples.hpp"
#include "tests/tools/support.hpp"
#include "worlds/random.hpp"

#include <fmt/format.h>
#include <meshoptimizer.h>

namespace frusta::tools {
namespace {

using samples::Asset;

void expect_box(const Model& model, std::size_t object, const Box& wanted) {
    const Extent got = extent_of(model.boxes[object]);
    const Extent right = extent_of(wanted);
    for (int axis = 0; axis < 3; ++axis) {
        for (const auto& [a, b] :
             {std::pair(got.min[axis], right.min[axis]), std::pair(got.max[axis], right.max[axis])}) {
            EXPECT_TRUE(a == b || std::abs(a + model.origin[axis] - b) < 1e-3)
                << "object " << object << ", axis " << axis << ": " << a + model.origin[axis] << " for " << b;
        }
    }
}

TEST(Reader, GivesTheBoundsOfEveryGoodSample) {
    for (const samples::Good& sample : samples::good()) {
        SCOPED_TRACE(sample.name);
        const Model model = read_text(sample.file);
        ASSERT_EQ(model.boxes.size(), sample.boxes.size());
        std::size_t triangles = 0;
        for (std::uint32_t i = 0; i < model.boxes.size(); ++i) {
            expect_box(model, i, sample.boxes[i]);
            triangles += model.triangles(i);
        }
        EXPECT_EQ(triangles, sample.triangles);
        ASSERT_EQ(model.notes.size(), sample.note.empty() ? 0U : 1U);
        for (const std::string& note : model.notes) EXPECT_TRUE(contains(note, sample.note));
    }
}

TEST(Reader, NamesTheCauseInEveryBrokenSample) {
    for (const samples::Broken& sample : samples::broken()) {
        EXPECT_TRUE(contains(error_of([&] { read_text(sample.file); }), sample.cause)) << sample.name;
    }
}

TEST(Reader, RefusesAFileCutAtAnyByte) {
    for (const std::string& file :
         {Asset().glb(samples::mesh_and_nodes()), Asset().embedded(samples::mesh_and_nodes())}) {
        for (std::size_t size = 1; size < file.size(); ++size) {
            EXPECT_TRUE(contains(error_of([&] { read_text(file.substr(0, size)); }), "cut short")) << size;
        }
    }
}

TEST(Reader, FindsExternalBuffersHoweverTheyAreSpelled) {
    const ScratchFolder folder;
    const Asset asset;
    folder.write("data/Tür a+b 100%.bin", asset.binary());
    for (const char* uri :
         {"../data/T%C3%BCr%20a+b%20100%25.bin", "../data/Tür a+b 100%.bin", R"(..\\data\\Tür a+b 100%.bin)"}) {
        const Model model =
            gltf::read_file(folder.write("my scenes/A.GLTF", asset.json(samples::mesh_and_nodes(), uri)),
                            {.folders = {{}, {std::filesystem::canonical(folder.path)}}});
        EXPECT_TRUE(model.notes.empty()) << uri;
        EXPECT_EQ(model.meshes.at(0).positions.size(), 3U) << uri;
    }
}

TEST(Reader, ReadsBuffersOnlyFromBeneathTheAllowedFolders) {
    const ScratchFolder folder;
    const std::string outside = folder.write("scenes 2/a.bin", Asset().binary());
    folder.write("scenes/data/a.bin", Asset().binary());
    std::filesystem::create_symlink(outside, folder.path / "scenes/link.bin");
    const auto notes_with = [&](const std::string& uri) {
        return gltf::read_file(folder.write("scenes/a.gltf", Asset().json(samples::mesh_and_nodes(), uri))).notes;
    };
    EXPECT_TRUE(notes_with("../scenes/data/a.bin").empty());
    for (const char* uri : {"../scenes 2/a.bin", "%2e%2e/scenes 2/a.bin", outside.c_str(), "link.bin", "../none.bin"})
        EXPECT_TRUE(contains(notes_with(uri).at(0), "--allow-folder"));
}

TEST(Reader, NamesOtherFormatsWithACommand) {
    const ScratchFolder folder;
    for (const auto& row : std::vector<std::array<std::string, 3>>{{"a.OBJ", "# a cube\nv 0 0 0", "Wavefront OBJ"},
                                                                   {"a.glb", "Kaydara FBX Binary", "FBX"},
                                                                   {"a", "ply\r\nformat", "PLY"},
                                                                   {"a.stl", std::string(84, 0), "STL"},
                                                                   {"a.blend", "(", "a Blender file"},
                                                                   {"a.gltf", "\x1f\x8b", "compressed with gzip"},
                                                                   {"a.usdz", "PK", "USD"}}) {
        const std::string error = error_of([&] { gltf::read_file(folder.write(row[0], row[1])); });
        EXPECT_TRUE(contains(error, "this is " + row[2]));
        EXPECT_TRUE(contains(error, "convert it with: "));
    }
    EXPECT_EQ(gltf::read_file(folder.write("a.obj", Asset().glb(samples::mesh_and_nodes()))).objects.size(), 1U);
}

TEST(Reader, ReadsTheNewMeshoptStreamOrNamesTheVersionThatDoes) {
    const std::vector<float> positions = {0, 0, 0, 4, 0, 0, 0, 2, 1};
    std::vector<unsigned char> stream(1024);
    if (MESHOPTIMIZER_VERSION >= 230) meshopt_encodeVertexVersion(1);
    stream.resize(meshopt_encodeVertexBuffer(stream.data(), stream.size(), positions.data(), 3, 12));
    stream[0] = 0xa1;
    const std::string file = Asset()
                                 .compressed_view(samples::bytes(stream), 3, 12, R"("mode":"ATTRIBUTES")")
                                 .accessor(R"("bufferView":2,"type":"VEC3","componentType":5126,"count":3)")
                                 .glb(samples::mesh_and_nodes(R"("attributes":{"POSITION":2})"));
    if (MESHOPTIMIZER_VERSION >= 230) return expect_box(read_text(file), 0, {{0, 0, 0}, {4, 2, 1}});
    EXPECT_TRUE(contains(error_of([&] { read_text(file); }), "needs meshoptimizer 0.23"));
}

TEST(Reader, AllowsForInstancesThatCompressWell) {
    constexpr std::size_t count = 100'000;
    const std::vector<float> places(3 * count, 1);
    std::vector<unsigned char> stream(meshopt_encodeVertexBufferBound(count, 12));
    stream.resize(meshopt_encodeVertexBuffer(stream.data(), stream.size(), places.data(), count, 12));
    const std::string file =
        Asset()
            .compressed_view(samples::bytes(stream), count, 12, R"("mode":"ATTRIBUTES")")
            .accessor(R"("bufferView":2,"type":"VEC3","componentType":5126,"count":100000)")
            .glb(samples::triangle_nodes(
                R"({"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2}}}})"));
    EXPECT_EQ(read_text(file, {.spare_bytes = 5 << 20}).objects.size(), count);
    EXPECT_TRUE(contains(error_of([&] { read_text(file, {.spare_bytes = 1 << 20}); }), "limit"));
}

TEST(Reader, MendsNamesAndFallsBackOnThoseOfMeshes) {
    EXPECT_EQ(sample("half_a_surrogate_pair").name(0), "\U0001FA91 \uFFFD \\ud83e");
    EXPECT_EQ(sample("name_in_latin_1").name(0), "T?r");
    EXPECT_EQ(read_text(Asset().embedded(
                            R"("meshes":[{"name":"Chair","primitives":[{"attributes":{}}]}],"nodes":[{"mesh":0}])"))
                  .name(0),
              "Chair");
}

TEST(Reader, RefusesAnExternalBufferThatIsShortOrNoFile) {
    const ScratchFolder folder;
    const auto error_with = [&](const char* uri) {
        return error_of([&] { gltf::read_file(folder.write("a.gltf", Asset().json(samples::mesh_and_nodes(), uri))); });
    };
    folder.write("short.bin", "1234");
    EXPECT_TRUE(contains(error_with("short.bin"), "a.gltf: buffers[0]: short.bin is cut short"));
    EXPECT_TRUE(contains(error_with("."), "a folder"));
}

TEST(Reader, ReadsAFileThatEndsWithAPage) {
    const ScratchFolder folder;
    std::string file = Asset().embedded(samples::mesh_and_nodes());
    file.insert(0, 65536 - file.size(), ' ');
    EXPECT_EQ(gltf::read_file(folder.write("a.gltf", file)).objects.size(), 1U);
}

TEST(Reader, FollowsAChainOfAnyDepth) {
    constexpr int depth = 200'000;
    std::string nodes = fmt::format(R"({{"children":[{}]}},{{"mesh":0}})", depth + 1);
    for (int i = 1; i <= depth; ++i) nodes += fmt::format(R"(,{{"children":[{}],"translation":[1,0,0]}})", i);
    const Model model = read_text(Asset().embedded(samples::triangle_nodes(nodes)));
    ASSERT_EQ(model.boxes.size(), 1U);
    expect_box(model, 0, {{depth, 0, 0}, {depth + 1, 1, 0}});
}

TEST(Reader, KeepsBoundsTightFarFromZero) {
    const Model model = read_text(Asset().embedded(samples::triangle_nodes(R"({"mesh":0,"translation":[1e9,0,0]})")));
    EXPECT_EQ(model.origin.x, 1e9);
    EXPECT_NEAR(model.boxes.at(0).max.x, 1, 1e-5);
}

// A scattered mesh, under random turns, scales and mirrors.
std::string scattered_copies(std::size_t vertices, std::size_t copies) {
    worlds::Random random(7);
    const auto numbers = [&](std::size_t count) {
        std::vector<float> values(count);
        for (float& value : values) value = static_cast<float>(random.uniform(-2, 2));
        return samples::bytes(values);
    };
    Asset asset;
    asset.accessor(numbers(3 * vertices), "VEC3", 5126, vertices);
    asset.accessor(numbers(3 * copies), "VEC3", 5126, copies);
    asset.accessor(numbers(4 * copies), "VEC4", 5126, copies);
    return asset.glb(samples::mesh_and_nodes(
        R"("attributes":{"POSITION":2},"mode":0)",
        R"({"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":3,"SCALE":3,"ROTATION":4}}}})"));
}

// How far, at most, a box reaches past the vertices as a shader would place them, as a share of its size.
double greatest_slack(const Model& model) {
    double slack = 0;
    for (std::size_t i = 0; i < model.objects.size(); ++i) {
        Extent drawn;
        for (const glm::vec3& vertex : model.meshes[0].positions) drawn.add(model.transforms[i] * glm::vec4(vertex, 1));
        const Extent box = extent_of(model.boxes[i]);
        for (int axis = 0; axis < 3; ++axis) {
            const auto [least, most] = std::minmax({drawn.min[axis] - box.min[axis], box.max[axis] - drawn.max[axis]});
            EXPECT_GE(least, 0) << "object " << i;
            slack = std::max(slack, most / box.radius());
        }
    }
    return slack;
}

TEST(Reader, BoxesHoldEveryVertexAndLittleElse) {
    const Model model = read_text(scattered_copies(300, 200));
    ASSERT_EQ(model.objects.size(), 200U);
    EXPECT_LT(greatest_slack(model), 1e-5);
    EXPECT_TRUE(model.notes.empty());
}

TEST(Reader, BoxesHoldEveryVertexUnderAScaleThatUnderflows) {
    const Model model = read_text(Asset()
                                      .accessor(samples::bytes<float>({0, 0, 0, 1e38F, 1e38F, 1e38F}), "VEC3", 5126, 2)
                                      .glb(samples::mesh_and_nodes(R"("attributes":{"POSITION":2})",
                                                                   R"({"mesh":0,"scale":[1e-45,1e-45,1e-45]})")));
    EXPECT_LT(greatest_slack(model), 10);
}

TEST(Reader, BoxesHoldEveryVertexWhereADoubleCannotTellThemApart) {
    const Model model = read_text(Asset().embedded(samples::triangle_nodes(R"({"mesh":0,"translation":[1e20,0,0]})")));
    EXPECT_GE(model.boxes.at(0).max.x, model.transforms[0][3].x + 1);
}

TEST(Reader, BoxesStaySafeOnceFittingIsTooCostly) {
    const Model model = read_text(scattered_copies(300, 200), {.spare_reads = 0});
    EXPECT_GT(greatest_slack(model), 0.01);
    EXPECT_TRUE(contains(model.notes.at(0), "turned boxes"));
}

TEST(Reader, SharesTheVerticesOfEqualPrimitives) {
    const std::string mesh = R"({"primitives":[{"attributes":{"POSITION":0}}]})";
    const Model model = read_text(Asset().embedded(
        fmt::format(R"("meshes":[{0},{0}],"nodes":[{{"mesh":0,"children":[1]}},{{"mesh":1}}])", mesh)));
    EXPECT_EQ(model.objects.size(), 2U);
    EXPECT_EQ(model.meshes.size(), 1U);
}

TEST(Reader, ReportsProgress) {
    std::vector<std::string> stages;
    read_text(scattered_copies(3, 20), {.progress = [&](const char* stage, std::size_t done, std::size_t total) {
                  stages.push_back(fmt::format("{} {}/{}", stage, done, total));
              }});
    EXPECT_EQ(stages, (std::vector<std::string>{"Reading nodes 0/1", "Reading buffers 0/1", "Finding bounds 0/20",
                                                "Finding bounds 16/20"}));
}

} // namespace
} // namespace frusta::tools
