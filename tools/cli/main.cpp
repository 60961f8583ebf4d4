#include "tools/cli/commands.hpp"
#include "tools/cli/progress_line.hpp"
#include "tools/gltf/reader.hpp"
#include "tools/model/generated.hpp"
#include "tools/model/text.hpp"

#include <cerrno>
#include <cstring>

namespace frusta::tools {
namespace {

Subject load(const Options& options) {
    const Stopwatch clock;
    Subject subject;
    subject.name = options.scene.value_or("generated city");
    if (options.scene) {
        if (options.scene->empty()) fail("SCENE is an empty name");
        ProgressLine progress;
        subject.model = gltf::read_file(*options.scene, std::ref(progress));
    } else {
        const bool interactive = options.command == Options::Command::view;
        subject.model = city_model(options.city_objects.value_or(interactive ? 100'000 : 1'000'000));
    }
    subject.load_seconds = clock.seconds();
    subject.camera = within([&] { return subject.name; }, [&] { return choose_camera(subject.model, options.camera); });
    return subject;
}

int run(const Options& options) {
    if (options.command == Options::Command::cull) return run_cull(load(options), options, stdout);
#ifdef FRUSTA_DRAWS
    const auto command = options.command == Options::Command::render   ? run_render
                         : options.command == Options::Command::verify ? run_verify
                                                                       : run_view;
    return command(load(options), options, stdout);
#else
    fail("this build has only the cull command, since OpenGL, GLFW or Dear ImGui was missing when it was made");
#endif
}

int report(std::string_view problem) {
    std::fprintf(stderr, "frusta: %s\n", printable(problem).c_str());
    return 2;
}

} // namespace
} // namespace frusta::tools

int main(int argc, char** argv) {
    using namespace frusta::tools;
    try {
        const std::optional<Options> options = parse_options(argc, argv);
        const int status = options ? run(*options) : 0;
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    } catch (const std::bad_alloc&) {
        return report("there is not enough memory for this scene");
    } catch (const std::exception& error) {
        if (std::ferror(stdout) == 0) return report(error.what());
    }
    return report(fmt::format("standard output: {}", std::strerror(errno)));
}
