// Each command returns the exit status, and throws an Error for bad input.
#pragma once

#include "tools/cli/subject.hpp"
#include "tools/model/text.hpp"

#include <cstdio>
#include <string>

namespace frusta::tools {

/// A label, and text that may be the user's.
inline void print_line(std::FILE* out, const char* label, const std::string& text) {
    std::fprintf(out, "%-10s %s\n", label, printable(text).c_str());
}

inline void print_notes(const std::vector<std::string>& notes, std::FILE* out) {
    for (const std::string& note : notes) std::fprintf(out, "Note: %s\n", printable(note).c_str());
}

int run_info(Subject& subject, const Options& options, std::FILE* out);
int run_cull(Subject& subject, const Options& options, std::FILE* out);
int run_report(Subject& subject, const Options& options, std::FILE* out);
int run_path(Subject& subject, const Options& options, std::FILE* out);
int run_render(Subject& subject, const Options& options, std::FILE* out);
int run_verify(Subject& subject, const Options& options, std::FILE* out);
int run_view(Subject& subject, const Options& options, std::FILE* out);

} // namespace frusta::tools
