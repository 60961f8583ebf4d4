#pragma once

#include "tests/tools/samples.hpp"
#include "tools/cli/commands.hpp"
#include "tools/gltf/reader.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <unistd.h>

namespace frusta::tools {

inline Model read_text(const std::string& file, const gltf::ReadOptions& options = {}) {
    gltf::Blob blob(file.size());
    std::ranges::copy(file, blob.data());
    return gltf::read(blob, options);
}

inline testing::AssertionResult contains(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "'" << text << "' lacks '" << part << "'";
}

template <class Work>
std::string error_of(const Work& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

inline Options options_of(const std::string& line) {
    std::vector<std::string> words = {"frusta"};
    std::istringstream stream(line);
    for (std::string word; stream >> word;) words.push_back(word);
    std::vector<const char*> argv(words.size());
    std::ranges::transform(words, argv.begin(), [](const std::string& word) { return word.c_str(); });
    return parse_options(static_cast<int>(argv.size()), argv.data()).value_or(Options());
}

inline Model sample(const std::string& name) {
    const std::vector<samples::Good> all = samples::good();
    return read_text(all.at(std::ranges::find(all, name, &samples::Good::name) - all.begin()).file,
                     {.animations = true});
}

struct Outcome {
    int status;
    std::string output;
};

template <class Command>
Outcome run(Command command, const Model& model, const std::string& line) {
    const Options options = options_of(line);
    Subject subject("test", model, options);
    char* text = nullptr;
    std::size_t size = 0;
    std::FILE* const out = open_memstream(&text, &size);
    const int status = command(subject, options, out);
    std::fclose(out);
    const std::unique_ptr<char, void (*)(void*)> owner(text, std::free);
    return {status, {text, size}};
}

class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directories(path); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::string write(const std::string& name, const std::string& contents) const {
        std::filesystem::create_directories((path / name).parent_path());
        std::ofstream(path / name, std::ios::binary) << contents;
        return path / name;
    }

    const std::filesystem::path path = testing::TempDir() + "frusta-" + std::to_string(getpid());
};

} // namespace frusta::tools
