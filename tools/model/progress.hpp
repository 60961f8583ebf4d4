#pragma once

#include <cstddef>
#include <functional>

namespace frusta::tools {

/// Hears how far a long job has come.
using Progress = std::function<void(const char* stage, std::size_t done, std::size_t total)>;

inline void no_progress(const char* /*stage*/, std::size_t /*done*/, std::size_t /*total*/) {}

} // namespace frusta::tools
