#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace frusta::test {

// libFuzzer saves the input that aborts.
inline void require(bool condition, const std::string& what) {
    if (condition) return;
    std::fprintf(stderr, "wrong: %s\n", what.c_str());
    std::abort();
}

} // namespace frusta::test
