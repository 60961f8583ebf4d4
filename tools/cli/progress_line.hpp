#pragma once

#include "tools/model/timing.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <unistd.h>

namespace frusta::tools {

/// A Progress on standard error. It shows only on a terminal and for slow jobs, and wipes itself.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() {
        if (shown_) std::fputs("\r\033[K", stderr);
    }

    void operator()(const char* stage, std::size_t done, std::size_t total) {
        if (!terminal_ || clock_.seconds() < next_) return;
        fmt::print(stderr, "\r{}: {} of {} ({}%)\033[K", stage, done, total, 100 * done / total);
        next_ = clock_.seconds() + 0.1;
        shown_ = true;
    }

private:
    bool terminal_ = isatty(STDERR_FILENO) != 0;
    bool shown_ = false;
    Stopwatch clock_;
    double next_ = 0.3;
};

} // namespace frusta::tools
