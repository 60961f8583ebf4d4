// What no culler can beat on this machine. Compiled as the peers are.
#include "harness.hpp"
#include "worlds/random.hpp"

#include <algorithm>
#include <numeric>

namespace frusta::bench {
namespace {

#ifdef __AVX512F__
constexpr std::size_t lanes = 16;
#elif defined(__AVX__)
constexpr std::size_t lanes = 8;
#else
constexpr std::size_t lanes = 4;
#endif
using Vector = float __attribute__((vector_size(lanes * sizeof(float))));

// Six planes take 18 multiply-adds. These load nothing, and enough of them are independent.
double multiply_adds() {
    constexpr std::size_t rounds = 3000;
    const auto job = [] {
        std::array<Vector, 12> sums;
        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = Vector{} + static_cast<float>(i);
        for (std::size_t round = 0; round < rounds; ++round)
            for (Vector& sum : sums) sum = sum * 0.75F + 1;
        keep(std::accumulate(sums.begin(), sums.end(), Vector{})[0]);
    };
    return race({job})[0] / (rounds * 12 * lanes) * 18;
}

// Each load needs the one before it, in one random cycle through 256 MB.
double cache_miss() {
    std::vector<std::uint32_t> next(std::size_t{1} << 26);
    std::iota(next.begin(), next.end(), 0);
    worlds::Random random(1);
    for (std::size_t i = next.size() - 1; i > 0; --i) std::swap(next[i], next[random.below(i)]);
    constexpr int steps = 10000;
    std::uint32_t at = 0;
    return race({[&] {
               for (int step = 0; step < steps; ++step) at = next[at];
               keep(at);
           }})[0] /
           steps;
}

double copying_ids() {
    const std::vector<std::uint32_t> ids(100000, 1);
    std::vector<std::uint32_t> list(ids.size());
    return race({[&] { keep(std::ranges::copy(ids, list.begin()).out[-1]); }})[0];
}

} // namespace

void limits() {
    heading("Limits of the machine", {"Work", "Nanoseconds"});
    row({"Only the 18 multiply-adds of six planes, for each object", figure(multiply_adds())});
    row({"One load from memory that the next has to wait for", figure(cache_miss())});
    row({"Copying 100k ids in the cache", figure(copying_ids())});
}

} // namespace frusta::bench
