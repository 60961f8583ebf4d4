#include "tools/cli/options.hpp"

#include "tools/cli/spelling.hpp"
#include "tools/gltf/limits.hpp"
#include "tools/model/error.hpp"
#include "tools/model/generated.hpp"
#include "tools/model/text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <filesystem>

namespace frusta::tools {
namespace {

glm::dvec3 to_point(const std::string& text) {
    const std::vector<std::string> parts = CLI::detail::split(text, ',');
    if (parts.size() != 3) fail("'{}' is not three numbers with commas between them, such as -3,0,2", text);
    const glm::dvec3 point = {to_number(parts[0]), to_number(parts[1]), to_number(parts[2])};
    if (!is_finite(point)) fail("'{}' is not finite", text);
    return point;
}

auto whole(std::size_t least, std::size_t most) {
    return [=](const std::string& text) {
        std::string digits = text;
        // Thousands may be marked, as the tool prints them.
        for (std::size_t at = digits.size(); at > 4 && digits[at - 4] == ','; at -= 4) digits.erase(at - 4, 1);
        const double value = to_number(digits);
        if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
            fail("'{}' is not a whole number from {} to {}", text, least, most);
        }
        return static_cast<std::size_t>(value);
    };
}

auto positive_below(double limit, double (*convert)(std::string_view) = to_number) {
    return [=](const std::string& text) {
        const double value = convert(text);
        if (!(value > 0)) fail("'{}' is not above 0", text);
        if (value >= limit) fail("'{}' is not below {}", text, limit);
        return value;
    };
}

double to_seconds(const std::string& text) {
    const double value = to_number(text);
    if (value < 0 || value == endless) fail("'{}' is not a number of seconds from 0", text);
    return value;
}

CLI::Option* add_flag(CLI::App& app, const std::string& name, bool& value, const char* help) {
    return app.add_flag_callback(
        name, [&value] { value = true; }, help);
}

template <class Value, class Convert>
CLI::Option* add(CLI::App& app, const std::string& name, const char* value_name, Value& value, Convert convert,
                 const char* help) {
    const auto store = [=, &value](const CLI::results_t& texts) {
        value = within([&] { return name; }, [&] { return convert(texts.front()); });
        return true;
    };
    return app.add_option(name, CLI::callback_t(store), help)->type_name(value_name);
}

void add_camera(CLI::App& app, CameraOptions& camera) {
    const auto options = std::to_array({
        add(app, "--camera", "NAME|N", camera.name, std::identity(),
            "One of the file's cameras; frusta info lists them"),
        add(app, "--eye", "x,y,z", camera.eye, to_point, "Where the camera stands"),
        add(app, "--target", "x,y,z", camera.target, to_point, "The point that it looks at"),
        add(app, "--up", "x,y,z", camera.up, to_point, "Which way is up (default 0,1,0)"),
        add(app, "--fov", "DEGREES", camera.fov, positive_below(180), "Vertical field of view (default 60)"),
        add(app, "--aspect", "A", camera.aspect, positive_below(endless, to_ratio), "Width over height (default 16/9)"),
        add(app, "--near", "N", camera.near_distance, to_number, "Near distance (default 0.1; less in a small scene)"),
        add(app, "--far", "F|inf", camera.far_distance, to_number, "Far distance (default inf)"),
    });
    for (CLI::Option* option : options) option->group("Camera");
    app.footer("With no camera given, the file's first is used, or else one that frames the scene.\n"
               "A file's camera keeps its own lens, except where an option changes it.");
}

CLI::App& add_command(CLI::App& app, Options& options, Options::Command command, const char* name, const char* help) {
    CLI::App& sub = *app.add_subcommand(name, help);
    sub.callback([&options, command] { options.command = command; });
    add(sub, "SCENE", "", options.scene, std::identity(), "A .gltf or .glb file. Without one, a generated city");
    add(sub, "--objects", "N", options.city_objects, whole(1, gltf::max_objects),
        command == Options::Command::view ? "The size of the generated city (default 100000)"
                                          : "The size of the generated city (default 1000000)");
    sub.add_option("--allow-folder", options.allowed_folders,
                   "Also read buffers from beneath DIR, not only the file's folder and the working directory")
        ->type_name("DIR")
        ->allow_extra_args(false);
    add(sub, "--time", "SECONDS", options.time, to_seconds, "Pose the scene at this time in an animation")
        ->group("Animation");
    add(sub, "--animation", "NAME|N", options.animation, std::identity(),
        "Which one, or all (default: the one that moves the camera, or else the first)")
        ->group("Animation");
    if (command == Options::Command::info) return sub;
    add_flag(sub, "--occlusion", options.occlusion, "Also cull what the scene's opaque triangles hide");
    add_camera(sub, options.camera);
    return sub;
}

void add_play(CLI::App& app, Options& options) {
    add_flag(app, "--play", options.play, "Run through the animation, a view for each frame")
        ->group("Animation")
        ->excludes("--time");
    add(app, "--fps", "N", options.fps, positive_below(10'000), "Play at this many frames a second (default 24)")
        ->group("Animation");
}

void add_path(CLI::App& app, Options& options) {
    CLI::App& path = add_command(app, options, Options::Command::path, "path",
                                 "Print a row for each of many views; exit 1 if one is over a budget");
    add(path, "--poses", "FILE.csv", options.poses, std::identity(), "The views, one in each row of a table")
        ->excludes("--camera")
        ->excludes("--eye");
    add(path, "--max-objects", "N", options.max_objects, whole(0, UINT32_MAX), "The budget of objects kept in a view");
    add(path, "--max-triangles", "N", options.max_triangles, whole(0, std::size_t{1} << 53), "The budget of triangles");
    add_flag(path, "--json", options.json, "Print one JSON object");
    add_play(path, options);
    path.footer(
        "The views are all of the file's cameras, or the one given, or the rows of --poses. A camera has a view for\n"
        "each frame with --play, with --animation alone, or if --camera names one that moves. Poses look like this:\n"
        "  name,eye x,eye y,eye z,target x,target y,target z\n"
        "  hall,0,1.7,5,0,1.7,0\n"
        "It may also have the columns up x, up y, up z, fov, aspect, near, far and time.");
}

void add_commands(CLI::App& app, Options& options) {
    using enum Options::Command;
    constexpr std::size_t max_height = 2160;

    CLI::App& i =
        add_command(app, options, info, "info", "Print the counts, the bounds, the cameras and the animations");
    add_flag(i, "--json", options.json, "Print one JSON object");

    CLI::App& c = add_command(app, options, cull, "cull", "Print what is kept, what is culled and how long it took");
    add_flag(c, "--json", options.json, "Print one JSON object");
    add_flag(c, "--list", options.list, "List the objects that are kept");
    add_flag(c, "--culled", options.culled, "List the objects that are culled, each with the reason");
    add_flag(c, "--gpu", options.gpu, "Cull through Vulkan too, and print the device and its time");

    CLI::App& o =
        add_command(app, options, report, "report",
                    "List the kept objects that cost most: by triangles, by pixels, and those that drew nothing");
    add_flag(o, "--json", options.json, "Print one JSON object");
    add(o, "--top", "N", options.top, whole(1, gltf::max_objects), "The length of each list (default 10)");
    add(o, "--height", "PIXELS", options.height, whole(1, max_height), "The height of what is drawn (default 540)");

    add_path(app, options);

    CLI::App& r =
        add_command(app, options, render, "render", "Write the view beside an overhead picture of what was culled");
    add(r, "-o,--output", "FILE.png", options.output, std::identity(), "The picture to write")->required();
    add(r, "--height", "PIXELS", options.height, whole(200, max_height),
        "The picture's height, from 200 (default 640)");
    add_flag(r, "--depth", options.depth, "Show the occluders' depth buffer in place of the view")
        ->needs("--occlusion");

    CLI::App& v = add_command(app, options, verify, "verify",
                              "Draw with and without culling; exit 0 if no pixel changes, 1 if one does");
    add_flag(v, "--gpu", options.gpu, "Cull through Vulkan instead");
    add(v, "--tour", "N", options.tour, whole(1, 1'000'000), "Also try N random cameras in and around the scene");
    add(v, "--seed", "N", options.seed, whole(0, UINT32_MAX), "Chooses the tour (default 1)")->needs("--tour");
    add(v, "--height", "PIXELS", options.height, whole(1, max_height), "The height of what is drawn (default 540)");
    add_play(v, options);

    CLI::App& w = add_command(app, options, view, "view", "Fly through the scene in a window, which lists the keys");
    add(w, "--spheres", "N", options.spheres, whole(1, max_spheres), "Start in a field of N spheres");
    add(w, "--measure", "FRAMES", options.measure, whole(1, 100'000),
        "Time this many frames with culling on and off, print both, and exit");
}

// Puts a command first: `help cull` is `cull --help`, and a scene alone is culled.
void put_command_first(const CLI::App& app, std::vector<std::string>& words) {
    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
    if (!words.empty() && words[0] == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    if (words.empty() || words[0].starts_with('-') || std::ranges::count(commands, words[0]) != 0) return;
    std::error_code ignored;
    if (words[0].find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(words[0], ignored)) {
        if (words.size() > 1 && std::ranges::count(commands, words[1]) != 0) return std::swap(words[0], words[1]);
        words.insert(words.begin(), "cull");
        return;
    }
    commands.emplace_back("help");
    if (const auto meant = likely_meant(words[0], commands))
        fail("there is no command '{}'; did you mean {}?", words[0], *meant);
    fail("there is no command '{}'; the commands are {}", words[0], fmt::join(commands, ", "));
}

// Looks for an option that the command lacks.
std::string advice(const CLI::App& app) {
    for (const CLI::App* command : app.get_subcommands()) {
        std::vector<std::string> names;
        for (const CLI::Option* option : command->get_options()) names.push_back(option->get_name());
        for (const std::string& word : command->remaining()) {
            if (!word.starts_with("--")) continue;
            if (const auto meant = likely_meant(word, names)) return fmt::format("did you mean {}?", *meant);
        }
    }
    return "see --help";
}

void check_combination(const CameraOptions& options, bool has_poses) {
    if (options.name && (options.eye || options.target || options.up)) {
        fail("--camera cannot go with --eye, --target or --up");
    }
    if (options.eye && !options.target) fail("--eye needs --target");
    if (!options.eye && (options.target || (options.up && !has_poses)))
        fail("{} needs --eye", options.target ? "--target" : "--up");
}

} // namespace

double to_ratio(std::string_view text) {
    const std::size_t middle = text.find_first_of("/:x");
    if (middle == std::string_view::npos) return to_number(text);
    return to_number(text.substr(0, middle)) / to_number(text.substr(middle + 1));
}

std::optional<Options> parse_options(int argc, const char* const* argv) {
    Options options;
    CLI::App app("frusta finds what a camera cannot see in a glTF scene, and shows it.", "frusta");
    app.set_version_flag("--version", "frusta " FRUSTA_VERSION_TEXT);
    app.require_subcommand(0, 1);
    add_commands(app, options);
    app.footer("Examples:\n"
               "  frusta info scene.glb\n"
               "  frusta cull scene.glb --eye -3,1,2 --target 0,1,0\n"
               "  frusta report scene.glb --camera Hall --occlusion\n"
               "  frusta path scene.glb --max-triangles 500000\n"
               "  frusta render -o city.png\n"
               "  frusta verify scene.glb --occlusion --tour 100\n"
               "  frusta view --spheres 20000\n\n"
               "frusta COMMAND --help lists a command's options. Bad input exits with 2.");
    std::vector<std::string> words(argv + 1, argv + argc);
    put_command_first(app, words);
    std::ranges::reverse(words); // as CLI11 takes them
    try {
        app.parse(words);
    } catch (const CLI::Success& help) {
        app.exit(help);
        return {};
    } catch (const CLI::ParseError& error) {
        fail("{}; {}", error.what(), advice(app));
    }
    if (app.get_subcommands().empty())
        fail("name a command: info, cull, report, path, render, verify or view; see --help");
    if (options.scene && options.city_objects) fail("--objects sizes the generated city, so it cannot go with a SCENE");
    if (options.poses && (options.play || options.fps))
        fail("--play and --fps cannot go with --poses, which may have a column of times");
    if (options.fps && options.time) fail("--fps cannot go with --time");
    check_combination(options.camera, options.poses.has_value());
    return options;
}

} // namespace frusta::tools
