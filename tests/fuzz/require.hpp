#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace frusta::test {

// libFuzzer saves the input that aborts.
inline void require(bool condition, std::string_view what) {
    if (condition) return;
    std::fprintf(stderr, "wrong: %.*s\n", static_cast<int>(what.size()), what.data());
    std::abort();
}

} // namespace frusta::test
