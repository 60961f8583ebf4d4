#include "tools/cli/options.hpp"

#include "tools/gltf/limits.hpp"
#include "tools/model/error.hpp"
#include "tools/model/generated.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cmath>

namespace frusta::tools {
namespace {

double to_number(const std::string& text) {
    double value = 0;
    if (!CLI::detail::lexical_cast(CLI::detail::trim_copy(text), value) || std::isnan(value)) {
        fail("'{}' is not a number", text);
    }
    return value;
}

glm::dvec3 to_point(const std::string& text) {
    const std::vector<std::string> parts = CLI::detail::split(text, ',');
    if (parts.size() != 3) fail("'{}' is not three numbers with commas between them, such as -3,0,2", text);
    const glm::dvec3 point = {to_number(parts[0]), to_number(parts[1]), to_number(parts[2])};
    if (!is_finite(point)) fail("'{}' is not finite", text);
    return point;
}

auto whole(std::size_t least, std::size_t most) {
    return [=](const std::string& text) {
        const double value = to_number(text);
        if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
            fail("'{}' is not a whole number from {} to {}", text, least, most);
        }
        return static_cast<std::size_t>(value);
    };
}

auto positive_below(double limit) {
    return [=](const std::string& text) {
        const double value = to_number(text);
        if (value <= 0) fail("'{}' is not above 0", text);
        if (value >= limit) fail("'{}' is not below {}", text, limit);
        return value;
    };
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
        add(app, "--camera", "N", camera.index, whole(0, gltf::max_entries), "One of the file's cameras, from 0"),
        add(app, "--eye", "x,y,z", camera.eye, to_point, "Where the camera stands"),
        add(app, "--target", "x,y,z", camera.target, to_point, "The point that it looks at"),
        add(app, "--up", "x,y,z", camera.up, to_point, "Which way is up (default 0,1,0)"),
        add(app, "--fov", "DEGREES", camera.fov, positive_below(180), "Vertical field of view (default 60)"),
        add(app, "--aspect", "A", camera.aspect, positive_below(endless), "Width over height (default 1.778)"),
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
    sub.add_flag_callback(
        "--occlusion", [&options] { options.occlusion = true; }, "Also cull what the scene's opaque triangles hide");
    return sub;
}

void add_commands(CLI::App& app, Options& options) {
    using enum Options::Command;
    constexpr std::size_t max_height = 2160;

    CLI::App& c = add_command(app, options, cull, "cull", "Print what is kept, what is saved and how long it took");
    c.add_flag_callback(
        "--json", [&] { options.json = true; }, "Print one JSON object");
    c.add_flag_callback(
        "--list", [&] { options.list = true; }, "List the objects that are kept");
    c.add_flag_callback(
        "--gpu", [&] { options.gpu = true; }, "Cull through Vulkan too, and print the device and its time");

    CLI::App& r =
        add_command(app, options, render, "render", "Write the view beside an overhead picture of what was culled");
    add(r, "-o,--output", "FILE.png", options.output, std::identity(), "The picture to write")->required();
    add(r, "--height", "PIXELS", options.height, whole(200, max_height), "The picture's height (default 640)");
    r.add_flag_callback(
         "--depth", [&] { options.depth = true; }, "Show the occluders' depth buffer in place of the view")
        ->needs("--occlusion");

    CLI::App& v = add_command(app, options, verify, "verify",
                              "Draw with and without culling; exit 0 if no pixel changes, 1 if one does");
    v.add_flag_callback(
        "--gpu", [&] { options.gpu = true; }, "Cull through Vulkan instead");
    add(v, "--tour", "N", options.tour, whole(1, 1'000'000), "Also try N random cameras in and around the scene");
    add(v, "--seed", "N", options.seed, whole(0, UINT32_MAX), "Chooses the tour (default 1)")->needs("--tour");
    add(v, "--height", "PIXELS", options.height, whole(1, max_height), "The height of what is drawn (default 540)");

    CLI::App& w = add_command(app, options, view, "view", "Fly through the scene in a window, which lists the keys");
    add(w, "--spheres", "N", options.spheres, whole(1, max_spheres), "Start in a field of N spheres");
    add(w, "--measure", "FRAMES", options.measure, whole(1, 100'000),
        "Time this many frames with culling on and off, print both, and exit");

    for (CLI::App* sub : {&c, &r, &v, &w}) add_camera(*sub, options.camera);
}

void check_combination(const CameraOptions& options) {
    if (options.index && (options.eye || options.target || options.up)) {
        fail("--camera cannot go with --eye, --target or --up");
    }
    if (options.eye && !options.target) fail("--eye needs --target");
    if (!options.eye && (options.target || options.up)) fail("{} needs --eye", options.target ? "--target" : "--up");
}

} // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
    Options options;
    CLI::App app("frusta finds what a camera cannot see in a glTF scene, and shows it.", "frusta");
    app.set_version_flag("--version", "frusta " FRUSTA_VERSION_TEXT);
    app.require_subcommand(0, 1);
    add_commands(app, options);
    app.footer("Examples:\n"
               "  frusta cull scene.glb --eye -3,1,2 --target 0,1,0\n"
               "  frusta render -o city.png\n"
               "  frusta verify scene.glb --occlusion --tour 100\n"
               "  frusta view --spheres 20000\n\n"
               "frusta COMMAND --help lists a command's options. Bad input exits with 2.");
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& help) {
        app.exit(help);
        return {};
    } catch (const CLI::ParseError& error) {
        fail("{}; see --help", error.what());
    }
    if (app.get_subcommands().empty()) fail("name a command: cull, render, verify or view; see --help");
    if (options.scene && options.city_objects) fail("--objects sizes the generated city, so it cannot go with a SCENE");
    check_combination(options.camera);
    return options;
}

} // namespace frusta::tools
