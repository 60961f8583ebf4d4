#include "tools/model/text.hpp"

#include "tools/model/error.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <cstdlib>

namespace frusta::tools {

std::string printable(std::string_view text) {
    const std::string quoted = fmt::format("{:?}", text);
    return quoted.substr(1, quoted.size() - 2);
}

std::string counted(std::size_t number, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return lower;
}

std::string_view trimmed(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \t") + 1);
    return text.substr(text.empty() ? 0 : text.find_first_not_of(" \t"));
}

double to_number(std::string_view text) {
    const std::string digits(trimmed(text));
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (digits.empty() || end != digits.c_str() + digits.size() || std::isnan(value))
        fail("'{:.60}' is not a number", text);
    return value;
}

std::string grouped(std::size_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string duration(double seconds) {
    if (seconds >= 0.9995) return fmt::format("{:.2f} s", seconds);
    if (seconds >= 0.9995e-3) return fmt::format("{:.3g} ms", seconds * 1e3);
    return fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string kept_of(std::size_t kept, std::size_t total) {
    const double share = total == 0 ? 0 : static_cast<double>(total - kept) / static_cast<double>(total);
    return fmt::format("{} of {} kept, {} culled ({:.1f}%)", grouped(kept), grouped(total), grouped(total - kept),
                       100 * share);
}

} // namespace frusta::tools
