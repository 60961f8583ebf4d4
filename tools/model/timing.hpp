#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

namespace frusta::tools {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// `values` must not be empty.
inline double median(std::vector<double> values) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// The time of a steady frame: the median of at least five runs, and of more where they are quick.
template <class Work>
double steady_seconds(const Work& work) {
    std::vector<double> times;
    for (const Stopwatch all; times.size() < 5 || (times.size() < 101 && all.seconds() < 0.05);) {
        const Stopwatch one;
        work();
        times.push_back(one.seconds());
    }
    return median(times);
}

} // namespace frusta::tools
