#include "harness.hpp"
namespace frusta::bench {
void survey() {}
} // namespace frusta::bench
