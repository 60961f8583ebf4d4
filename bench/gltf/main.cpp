// Loading glTF: against tinygltf on the real scenes in FRUSTA_SCENES, and as generated files grow.
#include "tools/gltf/reader.hpp"
#include "tools/model/timing.hpp"

#include <tiny_gltf.h>

#include <cstdlib>
#include <fstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using namespace frusta::tools;
namespace fs = std::filesystem;

struct Load {
    double seconds = 0, megabytes = 0;
    std::size_t objects = 0;
};

double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

// A file is loaded once in a process's life, on a cold heap, so each load gets a process of its own.
template <class Loader>
Load in_new_process(const Loader& loader) {
    std::array<int, 2> ends = {};
    if (pipe(ends.data()) != 0) fail("cannot make a pipe");
    Load load;
    if (fork() == 0) {
        const double before = peak_megabytes();
        load = loader();
        load.megabytes = peak_megabytes() - before;
        _exit(write(ends[1], &load, sizeof load) == sizeof load ? 0 : 1);
    }
    close(ends[1]);
    const bool done = read(ends[0], &load, sizeof load) == sizeof load;
    close(ends[0]);
    wait(nullptr);
    if (!done) fail("a load failed");
    return load;
}

Load load_with_frusta(const fs::path& path) {
    return in_new_process([&] {
        const Stopwatch clock;
        const Model model = gltf::read_file(path);
        return Load{.seconds = clock.seconds(), .objects = model.boxes.size()};
    });
}

Load load_with_tinygltf(const fs::path& path) {
    return in_new_process([&] {
        const Stopwatch clock;
        tinygltf::TinyGLTF loader;
        loader.SetImageLoader([](auto...) { return true; }, nullptr);
        tinygltf::Model model;
        std::string error;
        if (!loader.LoadBinaryFromFile(&model, &error, nullptr, path)) fail("tinygltf: {}", error);
        Load load = {.seconds = clock.seconds()};
        for (const tinygltf::Node& node : model.nodes) {
            if (node.mesh >= 0) load.objects += model.meshes[node.mesh].primitives.size();
        }
        return load;
    });
}

void compare_with_tinygltf(const fs::path& path) {
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int round = 0; round < 31; ++round) {
        const Load a = load_with_frusta(path);
        const Load b = load_with_tinygltf(path);
        if (a.objects != b.objects) fail("{} objects, but tinygltf has {}", a.objects, b.objects);
        ours.push_back(a.seconds);
        theirs.push_back(b.seconds);
    }
    fmt::print("{:<24}{:>11.2f}{:>13.2f}{:>8.1f}x{:>6}\n", path.filename().string(), 1e3 * median(ours),
               1e3 * median(theirs), median(theirs) / median(ours), "2x");
}

// Turned copies of one triangle, each the child of an earlier one: in a chain where there is one child to a node.
void write_hierarchy(const fs::path& path, std::size_t nodes, std::size_t children) {
    std::ofstream file(path);
    file
        << R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],)"
           R"("accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],)"
           R"("bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36,"uri":)"
           R"("data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],"nodes":[)";
    for (std::size_t node = 0; node < nodes; ++node) {
        file << (node == 0 ? "" : ",") << R"({"mesh":0,"rotation":[0,0,0.6,0.8],"translation":[)" << node % 97
             << ",0,1]";
        const std::size_t first = node * children + 1;
        const std::size_t end = std::min(first + children, nodes);
        for (std::size_t child = first; child < end; ++child)
            file << (child == first ? R"(,"children":[)" : ",") << child;
        file << (first < end ? "]}" : "}");
    }
    file << "]}";
}

void measure_growth(const char* shape, std::size_t children) {
    const fs::path path = fs::temp_directory_path() / fmt::format("frusta-bench-{}.gltf", getpid());
    Load last;
    for (const std::size_t nodes : {10'000, 100'000, 1'000'000}) {
        write_hierarchy(path, nodes, children);
        std::vector<double> times(5);
        Load load;
        for (double& time : times) {
            load = load_with_frusta(path);
            time = load.seconds;
        }
        fs::remove(path);
        if (load.objects != nodes) fail("{} objects in {} nodes", load.objects, nodes);
        load.seconds = median(times);
        fmt::print("{:<8}{:>10}{:>10.1f}{:>9.1f}", shape, nodes, 1e3 * load.seconds, load.megabytes);
        if (last.objects != 0) {
            fmt::print("{:>8.1f}x{:>8.1f}x{:>11}", load.seconds / last.seconds, load.megabytes / last.megabytes,
                       "about 10x");
        }
        fmt::print("\n");
        last = load;
    }
}

} // namespace

int main() try {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    fmt::print("Loading glTF and finding the bounds, against tinygltf's load alone with its images off\n");
    if (const char* const scenes = std::getenv("FRUSTA_SCENES")) {
        fmt::print("{:<24}{:>11}{:>13}{:>9}{:>6}\n", "file", "frusta ms", "tinygltf ms", "ratio", "goal");
        for (const char* file : {"godot-rooms/rooms-1024.derived.glb", "folio-areas/areas.glb"})
            compare_with_tinygltf(fs::path(scenes) / file);
    } else {
        fmt::print("Skipped: FRUSTA_SCENES names no folder of real scenes.\n");
    }
    fmt::print("\nTen times the nodes\n{:<8}{:>10}{:>10}{:>9}{:>9}{:>9}{:>11}\n", "shape", "nodes", "ms", "MiB", "time",
               "memory", "goal");
    measure_growth("tree", 8);
    measure_growth("chain", 1);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "frusta_bench_gltf: %s\n", error.what());
    return 1;
}
