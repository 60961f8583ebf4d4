// Times contestants side by side, and prints ratios beside their goals.
#pragma once

#include <frusta/frusta.hpp>

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frusta::bench {

using Job = std::function<void()>;

inline double nanoseconds(const Job& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values);

// The median nanoseconds of each job. They take turns, so that a noisy neighbour slows them alike, and each runs
// untimed first, so that it finds the caches as it would leave them.
std::vector<double> race(const std::vector<Job>& jobs);

// Makes the compiler compute a value.
template <class T>
void keep(const T& value) {
    asm volatile("" : : "r,m"(value) : "memory");
}

void heading(std::string_view title, const std::vector<std::string>& columns);
void row(const std::vector<std::string>& cells);

std::string figure(double value);
std::string count_name(std::size_t count);
// "2.4x (2)", with a mark if it misses.
std::string at_least(double ratio, double goal);
std::string at_most(double ratio, double goal);

void expect(bool holds, std::string_view complaint);
// Ends the program unless two answers are the same but for a few bounds on the planes.
void expect_alike(std::span<const std::uint32_t> ours, std::span<const std::uint32_t> theirs, std::string_view who);
void expect_close(std::span<const Box> ours, std::span<const Box> theirs, std::string_view what);

// One bar of the chart: how many times faster frusta is than a peer.
void chart(std::string label, double ratio);
void write_chart(const std::string& path);

// The tables.
void limits();
void arrays();
void instances_and_single_tests();
void c_interface();
void scenes();
void scene_sizes();
void awkward_scenes();
void histories();
void queries();
void meshlets();
void frames();
void occlusion();
void survey();

} // namespace frusta::bench
