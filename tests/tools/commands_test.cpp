#include "tests/tools/samples.hpp"
#include "tests/tools/support.hpp"
#include "tools/cli/commands.hpp"
#include "tools/model/generated.hpp"
#include "worlds/city.hpp"
#include "worlds/random.hpp"

#ifdef FRUSTA_DRAWS
#include "tools/draw/headless.hpp"
#include "tools/draw/picture.hpp"
#include "tools/draw/survey.hpp"
#endif

#include <frusta/cull.hpp>

#include <cstdlib>

namespace frusta::tools {
namespace {

Viewpoint camera_of(const Model& model, const std::string& flags) {
    return choose_camera(model, options_of("cull " + flags).camera).viewpoint;
}

IndexList kept_by(const Model& model, const Viewpoint& camera) {
    IndexList kept;
    cull(camera.frustum(), model.bounds(), kept);
    return kept;
}

std::size_t kept_with(const Model& model, const std::string& flags) {
    return kept_by(model, camera_of(model, flags)).size();
}

Model far_from_zero() {
    return read_text(samples::Asset().embedded(samples::triangle_nodes(R"({"mesh":0,"translation":[0,0,1e9]})")));
}

TEST(City, HasTheObjectsAskedForAndShowsATenth) {
    for (const std::size_t objects : {0, 1, 77}) EXPECT_EQ(worlds::city(objects).boxes.size(), objects);
    for (const std::size_t objects : {3'000, 200'000}) {
        const Model model = city_model(objects);
        ASSERT_EQ(model.boxes.size(), objects);
        EXPECT_NEAR(static_cast<double>(kept_with(model, "")) / static_cast<double>(objects), 0.11, 0.02);
    }
}

TEST(SphereField, ShowsATenth) { EXPECT_NEAR(static_cast<double>(kept_with(sphere_field(20'000), "")), 2000, 150); }

TEST(CameraChoice, ReadsEveryOption) {
    const Viewpoint camera = camera_of(
        sample("embedded"), "--eye -3,-.5,+2 --target -3,9,2 --up -1,0,0 --fov 90 --aspect 2 --near 0.5 --far inf");
    EXPECT_EQ(camera.eye, glm::dvec3(-3, -0.5, 2));
    EXPECT_EQ(camera.forward, glm::dvec3(0, 1, 0));
    EXPECT_EQ(camera.up, glm::dvec3(-1, 0, 0));
    EXPECT_DOUBLE_EQ(camera.half_height, 1);
    EXPECT_EQ(camera.aspect, 2);
    EXPECT_EQ(camera.near_distance, 0.5);
    EXPECT_EQ(camera.far_distance, endless);
}

TEST(CameraChoice, UsesTheFilesCamerasWithoutTheirScale) {
    const Model model = sample("cameras");
    EXPECT_EQ(kept_with(model, ""), 1U);
    EXPECT_EQ(kept_with(model, "--far 4.9"), 0U);
    EXPECT_EQ(kept_with(model, "--near 5.1"), 0U);
    EXPECT_EQ(kept_with(model, "--camera 1"), 0U);
    EXPECT_EQ(kept_with(model, "--camera 1 --aspect 9.4"), 0U);
    EXPECT_EQ(kept_with(model, "--camera 1 --aspect 9.6"), 1U);
}

TEST(CameraChoice, FramesASceneThatHasNoCamera) {
    const Model model = sample("instances");
    for (const char* flags : {"", "--aspect 0.3", "--fov 5"}) {
        const Frustum frustum = camera_of(model, flags).frustum();
        for (const Box& box : model.boxes) EXPECT_EQ(frustum.classify(box), Containment::inside) << flags;
    }
}

TEST(CameraChoice, CullsFinelyFarFromZero) {
    const Model model = far_from_zero();
    EXPECT_EQ(kept_with(model, "--eye 0,0,1000000005 --target 0,0,0 --far 5.01"), 1U);
    EXPECT_EQ(kept_with(model, "--eye 0,0,1000000005 --target 0,0,0 --far 4.99"), 0U);
}

TEST(CameraChoice, IsTheSameAgainFromItsOptionsFarFromZero) {
    const Model model = far_from_zero();
    const Viewpoint camera = camera_of(model, "");
    const Viewpoint again = camera_of(model, as_options(camera, model));
    EXPECT_LT(glm::distance(again.eye, camera.eye), 1e-6);
    EXPECT_LT(glm::distance(again.forward, camera.forward), 1e-6);
}

TEST(CameraChoice, NamesTheBadOption) {
    const Model model = sample("cameras");
    for (const auto& row : std::vector<std::pair<std::string, std::string>>{
             {"--eye 1,2 --target 0,0,0", "--eye: '1,2'"},
             {"--eye 1,2,x --target 0,0,0", "--eye: 'x'"},
             {"--eye 1,2,3 --target 0,inf,0", "--target: '0,inf,0'"},
             {"--eye 1,2,3", "--eye needs --target"},
             {"--up 0,0,1", "--up needs --eye"},
             {"--eye 1,2,3 --target 1,2,3", "same point"},
             {"--eye 0,5,0 --target 0,0,0", "another --up"},
             {"--camera 0 --eye 1,2,3 --target 0,0,0", "--camera cannot go with"},
             {"--camera -1", "--camera: '-1'"},
             {"--camera 2", "no node places"},
             {"--camera 3", "0 to 2"},
             {"--camera 1 --fov 50", "orthographic"},
             {"--camera 1 --far inf", "orthographic"},
             {"--fov 180", "--fov: '180'"},
             {"--fov nan", "--fov: 'nan'"},
             {"--aspect 0", "--aspect: '0'"},
             {"--near 0", "--near must be above 0"},
             {"--near 5 --far 5", "must be beyond --near"},
             {"--eye 1e60,0,0 --target 0,0,0", "no view"},
             {"--aspect 1e-50", "--aspect, --near and --far define no view"},
             {"--wide", "--wide"}}) {
        EXPECT_TRUE(contains(error_of([&] { camera_of(model, row.first); }), row.second));
    }
}

TEST(CullCommand, PrintsCountsAndBothTimings) {
    const std::string flags = " --eye 20,-1,5 --target 20,-1,0";
    const std::string text = run(run_cull, sample("instances"), "cull --list" + flags).output;
    for (const char* part :
         {"Objects    1 of 2 kept, 1 culled (50.0%)", "Triangles  1 of 2", "\nArray ", "\nScene ", "instance 1)"}) {
        EXPECT_TRUE(contains(text, part));
    }
    const std::string json = run(run_cull, sample("instances"), "cull --json" + flags).output;
    for (const char* part : {R"("objects":2,"visible":1,)", R"("array":{"visible":1,)", R"("scene":{"visible":1,)"}) {
        EXPECT_TRUE(contains(json, part));
    }
}

TEST(CullCommand, ListsAnyNumberOfObjectsInJson) {
    const auto list = [](const std::string& flags) {
        const std::string json = run(run_cull, sample("instances"), "cull --json --list " + flags).output;
        return json.substr(json.find(R"("notes")"));
    };
    EXPECT_EQ(list("--eye 0,0,50 --target 0,0,99"), R"("notes":[],"kept":[]})"
                                                    "\n");
    EXPECT_EQ(list(""), R"("notes":[],"kept":[{"object":0,"name":"","node":0,"primitive":0,"instance":0},)"
                        R"({"object":1,"name":"","node":0,"primitive":0,"instance":1}]})"
                        "\n");
}

TEST(CullCommand, LeavesNamesAsText) {
    const Model model = sample("awkward_name");
    EXPECT_TRUE(contains(run(run_cull, model, "cull --list").output, R"('Tür \"%s\"\n\x1b[31m')"));
    EXPECT_TRUE(contains(run(run_cull, model, "cull --list --json").output, R"("T\u00fcr \"%s\"\n\u001b[31m")"));
}

// A quad of 10 by 10 at z = -5 with a material, and a small triangle behind it. The quad faces the origin, unless its
// scale turns it round.
Model behind_a_quad(const std::string& material, const std::string& scale = "1,1,1", int mode = 5) {
    std::vector<float> corners = {-5, -5, 0, 5, -5, 0, -5, 5, 0, 5, 5, 0};
    if (mode == 6) std::swap(corners[6], corners[9]);
    return read_text(
        samples::Asset()
            .accessor(samples::bytes(corners), "VEC3", 5126, 4)
            .embedded(
                R"("materials":[{)" + material +
                R"(}],"meshes":[{"primitives":[{"attributes":{"POSITION":2},"material":0,"mode":)" +
                std::to_string(mode) +
                R"(}]},{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[{"children":[1,2]},{"mesh":0,"translation":[0,0,-5],"scale":[)" +
                scale + R"(]},{"mesh":1,"translation":[0,0,-10]}])"));
}

const std::string from_origin = " --eye 0,0,0 --target 0,0,-1";

// Materials and scales for that quad, and whether it then hides the triangle.
const std::vector<std::tuple<std::string, std::string, bool>> quads = {
    {"", "1,1,1", true},
    {R"("alphaMode":"OPAQUE","pbrMetallicRoughness":{"baseColorFactor":[1,1,1,0]})", "1,1,1", true},
    {R"("extensions":{"KHR_materials_transmission":{}})", "1,1,1", true},
    {R"("alphaMode":"MASK")", "1,1,1", false},
    {R"("alphaMode":"BLEND")", "1,1,1", false},
    {R"("alphaMode":1)", "1,1,1", false},
    {R"("extensions":{"KHR_materials_transmission":{"transmissionFactor":0.01}})", "1,1,1", false},
    {"", "-1,1,1", true},
    {"", "-1,1,-1", false},
    {"", "1,1,-1", false},
    {R"("doubleSided":true)", "-1,1,-1", true}};

TEST(CullCommand, HidesOnlyWhatOpaqueFacesHide) {
    const auto output = [](const Model& model, const char* flags) {
        return run(run_cull, model, "cull --json" + from_origin + flags).output;
    };
    for (const auto& [material, scale, hides] : quads) {
        const Model model = behind_a_quad(material, scale);
        EXPECT_TRUE(contains(output(model, " --occlusion"),
                             hides ? R"("objects":2,"visible":1,)" : R"("objects":2,"visible":2,)"))
            << material << scale;
        EXPECT_TRUE(contains(output(model, ""), R"("objects":2,"visible":2,)"));
    }
    EXPECT_TRUE(contains(output(behind_a_quad("", "1,1,1", 6), " --occlusion"),
                         R"("occlusion":{"hidden":1,"occluders":2,"drawn":1,)"));
}

struct Row {
    std::string file, flags;
    std::size_t objects = 0, at_least = 0, at_most = 0;
};

// Calls `visit` with each row of expected.tsv and its file's model.
template <class Visit>
void for_each_real_view(const Visit& visit) {
    const char* const folder = std::getenv("FRUSTA_SCENES");
    if (folder == nullptr) GTEST_SKIP() << "FRUSTA_SCENES names no folder of real scenes";
    std::ifstream table(std::filesystem::path(folder) / "expected.tsv");
    std::string loaded;
    Model model;
    Row row;
    std::getline(table, row.file);
    while (std::getline(table >> std::ws, row.file, '\t') >> row.objects) {
        row.flags.clear();
        for (const char* option : {" --eye ", " --target ", " --fov ", " --aspect ", " --near ", " --far "}) {
            std::string value;
            table >> value;
            row.flags += option + value;
        }
        table >> row.at_least >> row.at_most;
        SCOPED_TRACE(row.file + row.flags);
        if (std::exchange(loaded, row.file) != row.file)
            model = gltf::read_file(std::filesystem::path(folder) / row.file);
        visit(row, model);
    }
    EXPECT_TRUE(table.eof() && !loaded.empty()) << "expected.tsv was not read to its end";
}

TEST(RealScenes, GiveTheExpectedCounts) {
    for_each_real_view([](const Row& row, const Model& model) {
        const std::size_t kept = kept_with(model, row.flags);
        EXPECT_EQ(model.objects.size(), row.objects);
        EXPECT_GE(kept, row.at_least);
        EXPECT_LE(kept, row.at_most);
    });
}

#ifdef FRUSTA_DRAWS

TEST(RealScenes, PassVerification) {
    std::string last;
    for_each_real_view([&](const Row& row, const Model& model) {
        if (std::exchange(last, row.file) == row.file) return;
        const bool large = model.objects.size() > 10'000;
        const Outcome outcome =
            run(run_verify, model,
                (large ? "verify --occlusion --height 120" : "verify --occlusion --height 120 --tour 8") + row.flags);
        EXPECT_EQ(outcome.status, 0) << outcome.output;
    });
}

TEST(VerifyCommand, PassesOnEverySampleAndOnATourOfTheCity) {
    for (const samples::Good& good : samples::good()) {
        const Outcome outcome = run(run_verify, read_text(good.file), "verify --occlusion --height 60 --tour 10");
        EXPECT_EQ(outcome.status, 0) << good.name << ": " << outcome.output;
    }
    const Outcome outcome = run(run_verify, city_model(3000), "verify --occlusion --height 120 --tour 40 --seed 5");
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_TRUE(contains(outcome.output, "in 41 views"));
}

TEST(VerifyCommand, DoesNotPassWithoutAPixel) {
    const Outcome outcome = run(run_verify, sample("embedded"), "verify --eye 0,0,5 --target 0,0,9");
    EXPECT_TRUE(outcome.output.starts_with("Nothing to compare")) << outcome.output;
}

TEST(VerifyCommand, ToursASceneWithAStrayNode) {
    const Model model = read_text(samples::Asset().embedded(samples::triangle_nodes(
        R"({"mesh":0,"children":[1,2]},{"mesh":0,"translation":[1,0,1]},{"mesh":0,"translation":[1e9,0,0]})")));
    EXPECT_LT(model.bulk().radius(), 2);
    EXPECT_TRUE(contains(run(run_verify, model, "verify --height 60 --tour 10").output, "Passed"));
}

TEST(VerifyCommand, RunsThroughAClip) {
    const Outcome outcome = run(run_verify, sample("animated"), "verify --occlusion --height 60 --play --fps 5");
    EXPECT_TRUE(contains(outcome.output, "Passed"));
    EXPECT_TRUE(contains(outcome.output, "in 11 views. Objects: 8 of 11 kept"));
}

TEST(Renderer, DrawsNoLineInFrontOfItsEnds) {
    worlds::Random random(1);
    std::vector<float> ends;
    for (int line = 0; line < 500; ++line) { // each nearly points at the eye
        const glm::vec3 near(random.uniform(-2, 2), random.uniform(-2, 2), -6);
        ends.insert(ends.end(), {near.x, near.y, near.z, 9 * near.x + 0.4F, 9 * near.y + 0.3F, 9 * near.z});
    }
    const Model model = read_text(samples::Asset()
                                      .accessor(samples::bytes(ends), "VEC3", 5126, ends.size() / 3)
                                      .embedded(samples::mesh_and_nodes(R"("attributes":{"POSITION":2},"mode":1)")));
    const HeadlessContext context;
    Renderer renderer(model, Renderer::Use::stills);
    const std::vector<float> depths =
        renderer.opaque_depths(camera_of(model, from_origin + " --near 3"), renderer.all_objects(), 160, 90);
    EXPECT_NEAR(std::ranges::max(depths), 0.5, 1e-4);
}

TEST(Renderer, DrawsEachCopyInItsOwnPose) {
    const std::string json = run(run_report, sample("morph"), "report --json --eye 4,4,12 --target 0,0,0").output;
    EXPECT_TRUE(contains(json, R"("objects_without_pixels":0,)"));
}

TEST(ReportCommand, RanksWhatIsKept) {
    const Model model = behind_a_quad("");
    const std::string json = run(run_report, model, "report --json --height 10 --aspect 1" + from_origin).output;
    const std::string place = R"("primitive":0,"instance":0,)";
    EXPECT_TRUE(contains(json, R"("by_pixels":[{"object":0,"name":"","node":1,)" + place +
                                   R"("triangles":2,"pixels":100,"triangles_per_pixel":0.02}])"));
    EXPECT_TRUE(contains(json, R"("drew_nothing":[{"object":1,"name":"","node":2,)" + place +
                                   R"("triangles":1,"pixels":0,"triangles_per_pixel":null}])"));
    EXPECT_TRUE(contains(run(run_report, model, "report --occlusion" + from_origin).output, "No pixel   0 objects"));
}

TEST(Overhead, CutsAwayWhatIsOverTheCamera) {
    Model model = city_model(2);
    model.boxes = {{{-9, -1, -9}, {9, 0, 9}}, {{-9, 3, -9}, {9, 4, 9}}};
    model.measure();
    const auto seen_from_above = [&](double height) {
        return kept_by(model, overhead_of(model, {.eye = {0, height, 0}}, 1)).size();
    };
    EXPECT_EQ(seen_from_above(1.7), 1U);
    EXPECT_EQ(seen_from_above(5), 2U);
}

TEST(VerifyCommand, CatchesABoundShrunkOnPurpose) {
    // The camera sees the right-hand tip of the triangle only.
    const std::string line = "verify --eye 1.2,0,1 --target 1.2,0,0 --aspect 1";
    Model model = sample("awkward_name");
    EXPECT_EQ(run(run_verify, model, line).status, 0);
    model.boxes[0].max.x = 0.5;
    const Outcome outcome = run(run_verify, model, line);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.output, "Lost object 0 'Tür"));
}

TEST(VerifyCommand, CatchesABoundMovedBehindAnOccluder) {
    Model model = behind_a_quad("");
    model.transforms[1][3].z += 7;
    EXPECT_EQ(run(run_verify, model, "verify" + from_origin).status, 0);
    EXPECT_EQ(run(run_verify, model, "verify --occlusion" + from_origin).status, 1);
}

TEST(Renderer, ShowsWhatIsBehindBackFacesAndSeeThroughOnes) {
    const HeadlessContext context;
    const gl::Canvas canvas(160, 90);
    for (const auto& [material, scale, hides] : quads) {
        const Model model = behind_a_quad(material, scale);
        Renderer renderer(model, Renderer::Use::stills);
        canvas.start(0);
        renderer.draw_numbers(camera_of(model, from_origin), renderer.all_objects());
        EXPECT_EQ(std::ranges::count(canvas.pixels(), 2U) == 0, hides) << material << scale;
    }
}

TEST(VerifyCommand, ATourFindsShrunkBoundsAndGivesTheCamera) {
    Model model = city_model(500);
    for (Box& box : model.boxes) box.max = box.min;
    const Outcome outcome = run(run_verify, model, "verify --height 60 --tour 5 --eye 0,900,0 --target 0,999,1");
    EXPECT_EQ(outcome.status, 1);
    const std::size_t start = outcome.output.find("--eye");
    ASSERT_NE(start, std::string::npos) << outcome.output;
    const std::string flags = outcome.output.substr(start, outcome.output.find('\n', start) - start);
    EXPECT_EQ(run(run_verify, model, "verify --height 60 " + flags).status, 1) << flags;
}

// The pixels of the square on the right, which is the overhead picture, that are a bright shade of a colour.
std::size_t overhead_pixels(const Picture& picture, std::uint32_t color) {
    const glm::dvec3 hue = glm::normalize(glm::dvec3(color >> 16, color >> 8 & 0xff, color & 0xff));
    const int side = picture.height * 9 / 10;
    std::size_t count = 0;
    for (int y = 0; y < side; ++y) {
        for (int x = picture.width - side; x < picture.width; ++x) {
            const std::uint8_t* const rgb = &picture.rgb[3 * (std::size_t(y) * picture.width + x)];
            const glm::dvec3 pixel(rgb[0], rgb[1], rgb[2]);
            if (glm::length(pixel) > 80 && glm::dot(glm::normalize(pixel), hue) > 0.995) ++count;
        }
    }
    return count;
}

TEST(RenderCommand, ShowsKeptAndCulledObjectsInProportion) {
    const Model model = city_model(20'000);
    const Viewpoint camera = camera_of(model, "");
    const HeadlessContext context;
    Culler culler(model, false);
    culler.cull(camera);
    const Picture picture = draw_picture(model, camera, culler, 300);
    const auto kept = static_cast<double>(overhead_pixels(picture, colors::kept));
    const auto culled = static_cast<double>(overhead_pixels(picture, colors::culled));
    EXPECT_GT(culled, 20'000);
    EXPECT_NEAR(kept / (kept + culled), 0.12, 0.05);
}

TEST(RenderCommand, ShowsHiddenObjectsAndDepths) {
    const Model model = city_model(20'000);
    const Viewpoint camera = camera_of(model, "--camera 1");
    const HeadlessContext context;
    Culler culler(model, true);
    culler.cull(camera);
    const Picture picture = draw_picture(model, camera, culler, 300, true);
    EXPECT_GT(overhead_pixels(picture, colors::hidden), 2 * overhead_pixels(picture, colors::kept));
    // The street is grey, and lighter where it is nearer.
    const auto shade = [&](int y) {
        return std::span(picture.rgb).subspan(3 * (std::size_t(y) * picture.width + 280), 3);
    };
    EXPECT_EQ(shade(270)[0], shade(270)[2]);
    EXPECT_GT(shade(270)[0], shade(205)[0]);
}

TEST(Renderer, DrawsTheSameStillInFewCalls) {
    const Model model = sphere_field(3000); // more triangles than a still leaves queued
    const HeadlessContext context;
    const gl::Canvas canvas(160, 90);
    const auto draw = [&](Renderer::Use use, std::size_t calls) {
        Renderer renderer(model, use);
        canvas.start(0);
        renderer.draw(overhead(model.extent, 16.0 / 9), renderer.all_objects());
        EXPECT_EQ(renderer.take_draw_calls(), calls);
        return canvas.pixels();
    };
    const std::vector<std::uint32_t> frame = draw(Renderer::Use::frames, 3000);
    EXPECT_LT(std::ranges::count(frame, 0U), 160 * 80);
    EXPECT_EQ(draw(Renderer::Use::stills, 2), frame);
}

TEST(RenderCommand, DrawsObjectsWithoutVerticesAsBoxes) {
    // The camera sees only the corner of the triangle's box that the triangle leaves empty.
    const auto draws_nothing = [](const char* name) {
        return contains(run(run_verify, sample(name), "verify --eye 1,1,0.2 --target 1,1,0").output,
                        "no pixel was drawn");
    };
    EXPECT_TRUE(draws_nothing("embedded"));
    EXPECT_FALSE(draws_nothing("missing_buffer"));
}

#endif

} // namespace
} // namespace frusta::tools
