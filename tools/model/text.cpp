#include "tools/model/text.hpp"

#include <fmt/format.h>

namespace frusta::tools {

std::string printable(std::string_view text) {
    const std::string quoted = fmt::format("{:?}", text);
    return quoted.substr(1, quoted.size() - 2);
}

std::string grouped(std::size_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string duration(double seconds) {
    if (seconds >= 0.9995) return fmt::format("{:.2f} s", seconds);
    if (seconds >= 0.9995e-3) return fmt::format("{:.3g} ms", seconds * 1e3);
    return fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string kept_of(std::size_t kept, std::size_t total) {
    const double share = total == 0 ? 0 : static_cast<double>(total - kept) / static_cast<double>(total);
    return fmt::format("{} of {} kept, {} saved ({:.1f}%)", grouped(kept), grouped(total), grouped(total - kept),
                       100 * share);
}

} // namespace frusta::tools
