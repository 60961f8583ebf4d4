#include "harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace frusta::bench {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

std::vector<double> race(const std::vector<Job>& jobs) {
    constexpr double turn_nanoseconds = 2e6;
    std::vector<std::vector<double>> samples(jobs.size());
    std::vector<int> repeats(jobs.size(), 1);
    double spent = 0;
    for (int round = 0; round < 4 || (round < 12 && spent < 3e8); ++round) {
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            const Job turn = [&] {
                for (int repeat = 0; repeat < repeats[i]; ++repeat) jobs[i]();
            };
            spent += nanoseconds(turn);
            const double each = nanoseconds(turn) / repeats[i];
            if (round > 0) samples[i].push_back(each);
            repeats[i] = static_cast<int>(turn_nanoseconds / each) + 1;
        }
    }
    std::vector<double> medians(jobs.size());
    std::ranges::transform(samples, medians.begin(), median);
    return medians;
}

void heading(std::string_view title, const std::vector<std::string>& columns) {
    fmt::print("\n### {}\n\n", title);
    row(columns);
    row(std::vector<std::string>(columns.size(), "---"));
}

void row(const std::vector<std::string>& cells) {
    fmt::print("| {} |\n", fmt::join(cells, " | "));
    std::fflush(stdout);
}

std::string figure(double value) { return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : 2); }

std::string count_name(std::size_t count) {
    if (count >= 1000000) return fmt::format("{}M", count / 1000000);
    return count >= 1000 ? fmt::format("{}k", count / 1000) : std::to_string(count);
}

std::string at_least(double ratio, double goal) {
    return fmt::format("{}x ({}{})", figure(ratio), ratio < goal ? "short of " : "goal ", goal);
}

std::string at_most(double ratio, double goal) {
    return fmt::format("{}x ({}{})", figure(ratio), ratio > goal ? "over " : "limit ", goal);
}

void expect(bool holds, std::string_view complaint) {
    if (holds) return;
    fmt::print(stderr, "{}\n", complaint);
    std::exit(1);
}

void expect_alike(std::span<const std::uint32_t> ours, std::span<const std::uint32_t> theirs, std::string_view who) {
    std::array<std::vector<std::uint32_t>, 2> lists = {{{ours.begin(), ours.end()}, {theirs.begin(), theirs.end()}}};
    for (auto& list : lists)
        if (!std::ranges::is_sorted(list)) std::ranges::sort(list);
    std::vector<std::uint32_t> different;
    std::ranges::set_symmetric_difference(lists[0], lists[1], std::back_inserter(different));
    expect(different.size() <= 1 + ours.size() / 2000, fmt::format("frusta kept {} and {} kept {}, of which {} differ",
                                                                   ours.size(), who, theirs.size(), different.size()));
}

void expect_close(std::span<const Box> ours, std::span<const Box> theirs, std::string_view what) {
    const Strided<float> a(ours.data(), 6 * ours.size());
    const Strided<float> b(theirs.data(), 6 * theirs.size());
    for (std::size_t i = 0; i < a.count; ++i)
        if (!(std::abs(a[i] - b[i]) < 1e-4F))
            expect(false, fmt::format("{}: frusta gave {} and the peer {}", what, a[i], b[i]));
}

} // namespace frusta::bench
