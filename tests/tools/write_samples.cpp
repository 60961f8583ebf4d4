// Writes the samples into FOLDER/good and FOLDER/broken, for the fuzzer and the tests that run the program.
#include "tests/tools/samples.hpp"

#include <filesystem>
#include <fstream>

namespace {

template <class Samples>
bool write(const std::filesystem::path& folder, const Samples& samples) {
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder);
    for (const auto& sample : samples) {
        const char* const extension = sample.file.starts_with("glTF") ? ".glb" : ".gltf";
        if (!(std::ofstream(folder / (sample.name + extension), std::ios::binary) << sample.file << std::flush))
            return false;
    }
    return true;
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): an abort fails the build, as it should
    namespace samples = frusta::tools::samples;
    if (argc != 2) return 2;
    const std::filesystem::path folder = argv[1];
    return write(folder / "good", samples::good()) && write(folder / "broken", samples::broken()) ? 0 : 1;
}
