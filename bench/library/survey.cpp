#include "harness.hpp"
namespace frusta::bench { void survey() {} }
