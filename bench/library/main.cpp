#include "harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

using namespace frusta;

namespace {

struct Table {
    std::string_view name;
    void (*print)();
};

constexpr std::array<Table, 13> tables = {{{"limits", bench::limits},
                                           {"arrays", bench::arrays},
                                           {"single", bench::instances_and_single_tests},
                                           {"c", bench::c_interface},
                                           {"scenes", bench::scenes},
                                           {"sizes", bench::scene_sizes},
                                           {"awkward", bench::awkward_scenes},
                                           {"histories", bench::histories},
                                           {"queries", bench::queries},
                                           {"meshlets", bench::meshlets},
                                           {"frames", bench::frames},
                                           {"occlusion", bench::occlusion},
                                           {"survey", bench::survey}}};

std::string processor() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);)
        if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
    return "an unknown processor";
}

} // namespace

int main(int argc, char** argv) {
    std::vector<Table> chosen;
    std::string chart_path;
    for (const std::string_view argument : std::span(argv + 1, argv + argc)) {
        const auto table = std::ranges::find(tables, argument, &Table::name);
        const auto set = std::ranges::find(all_instruction_sets, argument,
                                           [](InstructionSet any) { return std::string_view(describe(any)); });
        if (table != tables.end()) {
            chosen.push_back(*table);
        } else if (argument.ends_with(".svg")) {
            chart_path = argument;
        } else if (set == all_instruction_sets.end() || !use_instruction_set(*set)) {
            fmt::print(stderr,
                       "{} is not a table, an instruction set of this machine or a chart's name.\nusage: frusta_bench",
                       argument);
            for (const Table& any : tables) fmt::print(stderr, " [{}]", any.name);
            fmt::print(stderr, " [AVX2|SSE4|portable] [CHART.svg]\n");
            return 2;
        }
    }
    if (chosen.empty()) chosen.assign(tables.begin(), tables.end());
    fmt::print("{}, {}\n", processor(), describe(instruction_set()));
    for (const Table& table : chosen) table.print();
    if (!chart_path.empty()) bench::write_chart(chart_path);
}
