#include "tools/cli/commands.hpp"
#include "tools/model/error.hpp"
#include "tools/model/text.hpp"

#include <cerrno>
#include <climits>
#include <cstring>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace frusta::tools {
namespace {

auto function_of(Options::Command command) {
    switch (command) {
    case Options::Command::info: return run_info;
    case Options::Command::cull: return run_cull;
    case Options::Command::path: return run_path;
#ifdef FRUSTA_DRAWS
    case Options::Command::report: return run_report;
    case Options::Command::render: return run_render;
    case Options::Command::verify: return run_verify;
    case Options::Command::view: return run_view;
#endif
    default:
        fail("this build has only the commands info, cull and path, since epoxy, GLFW, Dear ImGui or libpng was "
             "missing when it was made");
    }
}

int run(const Options& options) {
    const auto command = function_of(options.command);
    Subject subject = load_subject(options);
    return command(subject, options, stdout);
}

int report(std::string_view problem) {
    std::fprintf(stderr, "frusta: %s\n", printable(problem).c_str());
    return 2;
}

} // namespace
} // namespace frusta::tools

int main(int argc, char** argv) {
    using namespace frusta::tools;
#ifdef __GLIBC__
    // Fresh pages cost a third of a load, so what one stage frees is kept for the next.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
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
