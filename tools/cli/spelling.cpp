#include "tools/cli/spelling.hpp"

#include "tools/model/text.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace frusta::tools {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)});
            diagonal = std::exchange(row[i], best);
        }
    }
    return row.back();
}

} // namespace

std::optional<std::string> likely_meant(const std::string& word, const std::vector<std::string>& candidates) {
    const std::string typed = lower_case(word);
    std::optional<std::string> best;
    std::size_t least = 3;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = candidate.starts_with(typed) ? 1 : edit_distance(typed, candidate);
        if (distance >= least) continue;
        least = distance;
        best = candidate;
    }
    return best;
}

} // namespace frusta::tools
