#pragma once

#include <optional>
#include <string>
#include <vector>

namespace frusta::tools {

/// The candidate that a mistyped word most likely stands for, if one is close.
std::optional<std::string> likely_meant(const std::string& word, const std::vector<std::string>& candidates);

} // namespace frusta::tools
