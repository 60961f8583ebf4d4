#!/usr/bin/env bash
# add_subdirectory, static, in the Debug build of a game that uses -ffast-math.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/../common.sh"

copy_library game/frusta
cp "$packaging"/subdirectory/{CMakeLists.txt,*.cpp} game
cmake -S game -B build -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG= -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    "-DTEST_OBJECTS=$test_objects"
cmake --build build
build/game --gtest_brief=1
build/library_tests --gtest_brief=1

if grep 'fast_math_test' build/compile_commands.json | grep -E -e ' -(W|fno-fast-math|fvisibility|O3)'; then
    fail "frusta's flags reached its parent."
fi
cmake --install build --prefix installed
[[ ! -e installed ]] || fail "frusta installed itself with its parent."

# The build above turns exceptions back on for the library. Other build systems may not.
find game/frusta/src -name '*.cpp' -print0 | xargs -0 -P2 -n4 \
    c++ -std=c++20 -fsyntax-only -fno-exceptions -fno-rtti -DHWY_COMPILE_ONLY_SCALAR -Igame/frusta/{include,src}
