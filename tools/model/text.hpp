#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace frusta::tools {

/// Escapes control characters and bad UTF-8, so that a user's text stays on its line and cannot steer a terminal.
std::string printable(std::string_view text);

/// Such as: 1 view, 2,000 views
std::string counted(std::size_t number, std::string_view noun);

/// Only A to Z change.
std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

/// Throws an Error for what is not a number. Infinity is one.
double to_number(std::string_view text);

/// Such as 1,000,000.
std::string grouped(std::size_t number);

/// Three digits and a unit, such as 41.2 µs.
std::string duration(double seconds);

/// Such as: 100 of 1,000 kept, 900 culled (90.0%)
std::string kept_of(std::size_t kept, std::size_t total);

} // namespace frusta::tools
