// Draws the headline ratios as bars on a logarithmic scale.
#include "harness.hpp"

#include <fmt/os.h>

#include <cmath>

namespace frusta::bench {
namespace {

std::vector<std::pair<std::string, double>> bars;

} // namespace

void chart(std::string label, double ratio) { bars.emplace_back(std::move(label), ratio); }

void write_chart(const std::string& path) {
    const auto x_of = [](double ratio) { return 400 + 120 * std::log10(ratio); };
    const std::size_t bottom = 40 + 26 * bars.size();
    auto file = fmt::output_file(path);
    file.print(
        "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='{}' font-family='sans-serif' font-size='14'>\n"
        "<rect width='100%' height='100%' fill='white'/>\n"
        "<text x='400' y='22' font-weight='bold'>How many times faster frusta is ({})</text>\n",
        bottom + 28, describe(instruction_set()));
    for (const int ratio : {1, 10, 100, 1000})
        file.print("<path d='M{0} 34V{1}' stroke='#ccc'/><text x='{0}' y='{2}' text-anchor='middle'>{3}x</text>\n",
                   x_of(ratio), bottom, bottom + 18, ratio);
    for (std::size_t i = 0; i < bars.size(); ++i) {
        const auto& [label, ratio] = bars[i];
        file.print("<text x='380' y='{0}' text-anchor='end'>{1}</text><path d='M400 {2}H{3:.0f}' stroke='#2a7ab0' "
                   "stroke-width='18'/>"
                   "<text x='{4:.0f}' y='{0}'>{5}x</text>\n",
                   56 + 26 * i, label, 51 + 26 * i, x_of(ratio), x_of(std::max(ratio, 1.0)) + 6, figure(ratio));
    }
    file.print("</svg>\n");
}

} // namespace frusta::bench
