// Gathers what the tasks of one cull keep into the caller's output, in the order of the tasks.
#pragma once

#include "frusta/cull.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace frusta::detail {

inline constexpr std::uint32_t max_tasks = 64;

// Whether the output has a place for each view.
Status check(Views views, const Output& output);

// How many tasks to split a cull into.
std::uint32_t task_count(std::size_t objects, const Output& output, const ParallelFor& parallel);

class Results {
public:
    // Task t keeps at most starts[t + 1] - starts[t] objects for each view.
    Results(const Output& output, std::size_t views, std::span<const std::size_t> starts);

    // Different tasks may call these at once.
    void append(std::uint32_t task, std::size_t view, std::span<const std::uint32_t> kept);
    void count(std::uint32_t task, std::size_t view, std::size_t kept) {
        tasks_[task].counts[view] += static_cast<std::uint32_t>(kept);
    }
    bool& overflow(std::uint32_t task) { return tasks_[task].overflow; }

    CullResult finish();

private:
    struct alignas(64) Tally {
        std::array<std::uint32_t, max_views> counts;
        bool overflow;
    };

    const Output& output_;
    std::size_t views_;
    std::span<const std::size_t> starts_;
    std::array<std::uint32_t*, max_views> lists_;
    std::array<Tally, max_tasks> tasks_;
};

} // namespace frusta::detail
