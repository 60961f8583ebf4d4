// The commands that tell what a file holds and what its views cost.
#include "tests/tools/support.hpp"
#include "tools/cli/json_text.hpp"
#include "tools/cli/poses.hpp"
#include "tools/cli/table.hpp"

namespace frusta::tools {
namespace {

TEST(InfoCommand, ListsBoundsCamerasAndAnimations) {
    const std::string text = run(run_info, sample("animated"), "info").output;
    for (const char* part :
         {"Bounds     0,0,5 to 1,1,5", "0 'Hall': --eye 0,0,0", "1 'Turning'", "moved by animation 1", "0 'Walk': 2 s"})
        EXPECT_TRUE(contains(text, part));
    EXPECT_TRUE(contains(run(run_info, sample("animated"), "info --json").output,
                         R"({"animation":1,"name":"Turn","seconds":2}])"));
    EXPECT_TRUE(contains(run(run_info, sample("no_scene"), "info --json").output, R"("bounds":null)"));
}

TEST(CameraChoice, GoesByName) {
    const Model model = sample("animated");
    const auto index_of = [&](const std::string& name) {
        return choose_camera(model, options_of("cull --camera " + name).camera).index;
    };
    EXPECT_EQ(index_of("Turning"), 1U);
    EXPECT_EQ(index_of("hall"), 0U);
    EXPECT_EQ(index_of("Lens"), 0U);
    EXPECT_TRUE(contains(error_of([&] { index_of("Attic"); }), "0 'Hall', 1 'Turning'"));
}

TEST(CameraChoice, PassesOverThoseOfOtherScenes) {
    const Model model = read_text(samples::Asset().embedded(
        samples::triangle_nodes(R"({"mesh":0,"camera":1},{"camera":0})") +
        R"(,"cameras":[{"type":"perspective","perspective":{"yfov":1}},{"type":"perspective","perspective":{"yfov":1}}])"));
    EXPECT_EQ(choose_camera(model, {}).index, 1U);
}

TEST(CullCommand, PosesTheSceneOrSaysThatItCould) {
    const auto output = [](const std::string& flags) {
        return run(run_cull, sample("animated"), "cull " + flags).output;
    };
    EXPECT_TRUE(contains(output(""), "the file has 2 animations"));
    EXPECT_TRUE(
        contains(output("--culled"),
                 "Culled     object 0 '' (node 1, primitive 0, instance 0): its bound is 5.1 outside the near plane"));
    EXPECT_TRUE(contains(output("--time 1"), "Objects    1 of 1 kept"));
    EXPECT_TRUE(contains(output("--time 1 --animation Turn"), "Objects    0 of 1 kept"));
    EXPECT_TRUE(contains(output("--time 2 --camera Turning --animation all"), "Objects    0 of 1 kept"));
    EXPECT_TRUE(contains(output("--time 2 --camera Hall --animation all"), "Objects    1 of 1 kept"));
    EXPECT_TRUE(contains(output("--time 2 --camera Turning"), "Objects    1 of 1 kept"));
}

TEST(CommandLine, DoesWhatWasMeantOrSuggestsIt) {
    EXPECT_EQ(options_of("scene.glb --list").scene, "scene.glb");
    EXPECT_EQ(options_of("scene.glb info").command, Options::Command::info);
    for (const char* ratio : {"16/9", "16:9", "1920x1080"})
        EXPECT_DOUBLE_EQ(options_of(std::string("cull --aspect ") + ratio).camera.aspect.value_or(0), 16.0 / 9);
    EXPECT_TRUE(contains(error_of([] { options_of("verfiy a.glb"); }), "did you mean verify?"));
    EXPECT_TRUE(contains(error_of([] { options_of("cull a.glb --oclusion"); }), "did you mean --occlusion?"));
}

TEST(PathCommand, NamesTheWorstAndGuardsABudget) {
    const Model model = sample("animated");
    const Outcome cameras = run(run_path, model, "path --max-objects 0");
    EXPECT_EQ(cameras.status, 0);
    EXPECT_TRUE(contains(cameras.output, "Passed: 0 of 2 views"));
    const Outcome turning = run(run_path, model, "path --camera Turning --fps 1 --max-triangles 0");
    EXPECT_EQ(turning.status, 1);
    EXPECT_TRUE(
        contains(turning.output, "Worst by triangles: camera 1 'Turning', at 2 s in animation 1 'Turn', with 1"));
    EXPECT_TRUE(contains(turning.output, "Failed: 1 of 3 views"));
    EXPECT_EQ(run(run_path, model, "path --camera Turning --max-triangles 1,000").status, 0);
    // Each camera goes through the clip that moves it.
    EXPECT_TRUE(contains(run(run_path, model, "path --fps 1 --max-objects 0").output, "Failed: 3 of 6 views"));
}

TEST(PathCommand, TakesTimesFromItsTable) {
    const ScratchFolder folder;
    const std::string file =
        folder.write("a.csv", "x,y,z,target x,target y,target z,time\n0,0,0,0,0,-1,1\n0,0,0,0,0,-1,\n");
    const std::string json = run(run_path, sample("animated"), "path --json --poses " + file).output;
    EXPECT_TRUE(contains(json, R"("line 2, at 1 s in animation 0 'Walk'","visible":1,)"));
    EXPECT_TRUE(contains(json, R"("line 3, at 0 s in animation 0 'Walk'","visible":0,)"));
}

TEST(Poses, AreTheSameHoweverTheyWereSaved) {
    const ScratchFolder folder;
    std::string utf16 = "\xFF\xFE";
    for (const char c : std::string_view("a, b\t1.5\t2\t3\t4\t5\t-6\r\n")) utf16 += {c, '\0'};
    for (const std::string& text : std::vector<std::string>{
             "name,eye x,eye y,eye z,target x,target y,target z\n\"a, b\",1.5,2,3,4,5,-6",
             "\xEF\xBB\xBFName;Eye_X;Eye_Y;Eye_Z;Target_X;Target_Y;Target_Z;\r\n;;;\r\na, b; 1,500 "
             ";2;3;4;5;-6;\r\n\r\n",
             "Level 3\rTarget X (m),targetY,targetZ,note,view,x,y,z\r4,5,-6E0,\"two\r\"\"lines\"\"\",\"a, "
             "b\",\"1,5\",+2,3\r",
             utf16}) {
        const std::vector<CameraPose> poses = read_poses(read_text_file(folder.write("a.csv", text)), {}).poses;
        ASSERT_EQ(poses.size(), 1U) << text;
        EXPECT_EQ(poses[0].name, "a, b");
        EXPECT_EQ(poses[0].camera.eye, glm::dvec3(1.5, 2, 3));
        EXPECT_EQ(poses[0].camera.target, glm::dvec3(4, 5, -6));
    }
}

TEST(Poses, NameTheLineOfAMistake) {
    const std::string header = "eye x,eye y,eye z,target x,target y,target z\n";
    for (const auto& row : std::vector<std::pair<std::string, std::string>>{
             {"a,b\n1,2", "needs a header row"},
             {header, "no rows"},
             {header + "\n1,2,3,4,5", "line 3: target z is missing"},
             {header + "1,2,x,4,5,6", "line 2: column 3: 'x' is not a number"},
             {header + "1,5,2,3,4,5,6", "7 cells for 6 columns"},
             {header + "\"1,500\",2,3,4,5,6", "for decimals or for thousands"}}) {
        EXPECT_TRUE(contains(error_of([&] { read_poses(row.first, {}); }), row.second));
    }
}

TEST(JsonText, IsAsciiWhateverTheText) {
    EXPECT_EQ(JsonText("//a\\\U0001FA91\u009b").text(), R"("//a\\\ud83e\ude91\u009b")");
    EXPECT_EQ(JsonText("T\xfcr").text(), R"("T?r")");
}

} // namespace
} // namespace frusta::tools
