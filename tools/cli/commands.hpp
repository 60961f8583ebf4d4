// Each command returns the exit status, and throws an Error for bad input.
#pragma once

#include "tools/cli/camera.hpp"
#include "tools/cli/options.hpp"
#include "tools/model/model.hpp"
#include "tools/model/text.hpp"

#include <cstdio>
#include <string>

namespace frusta::tools {

/// The scene and the camera that the command line names.
struct Subject {
    std::string name;
    Model model;
    ChosenCamera camera;
    double load_seconds = 0;
};

inline void print_notes(const Model& model, std::FILE* out) {
    for (const std::string& note : model.notes) std::fprintf(out, "Note: %s\n", printable(note).c_str());
}

int run_cull(const Subject& subject, const Options& options, std::FILE* out);
int run_render(const Subject& subject, const Options& options, std::FILE* out);
int run_verify(const Subject& subject, const Options& options, std::FILE* out);
int run_view(const Subject& subject, const Options& options, std::FILE* out);

} // namespace frusta::tools
