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
c++ -std=c++20 -fno-exceptions -fno-rtti -fsyntax-only -Igame/frusta/include -Igame/frusta/src game/frusta/src/c/scene.cpp
if grep -rnwE '^[^/]*(throw|try)' --include='*.?pp' game/frusta/{include,src} | grep -v src/c/scene.cpp; then
    fail "The library's sources have to compile without exceptions."
fi
