#include "tools/gltf/syntax.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace frusta::tools::gltf {

std::string place_of_syntax_error(std::string_view json) {
    try {
        const auto keep_nothing = [](auto&&...) { return false; };
        const auto nothing = nlohmann::json::parse(json, keep_nothing);
    } catch (const nlohmann::json::parse_error& error) {
        const std::string_view before = json.substr(0, error.byte - 1);
        return fmt::format(", at line {}, column {}", 1 + std::ranges::count(before, '\n'),
                           before.size() - before.rfind('\n'));
    } catch (const nlohmann::json::out_of_range&) { // a number too large for a double, which has no place
    }
    return {};
}

} // namespace frusta::tools::gltf
