#!/usr/bin/env bash
# FetchContent from a git URL, shared, with no build type; then that shared library, installed and moved.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/../common.sh"

copy_library upstream
git -C upstream init --quiet --initial-branch=main
git -C upstream add .
git -C upstream -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m Copy

mkdir game
cp "$packaging/fetched/CMakeLists.txt" "$checkout/examples/from_c.c" game
# The portable kernels alone compile much sooner, and what is checked here does not depend on the others.
cmake -S game -B build "-DURL=file://$PWD/upstream" -DBUILD_SHARED_LIBS=ON -DFRUSTA_INSTALL=ON \
    '-DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_SCALAR'
cmake --build build
build/game
grep -x 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt || fail "frusta chose its parent's build type."

cmake --install build --prefix first
mv first moved
rm -r build
use_installed "$PWD/moved"

# Everything public is exported, and nothing else but the one call that the Vulkan library needs.
library=$(find "$PWD/moved" -name libfrusta.so)
nm --dynamic --defined-only --demangle --just-symbols "$library" | sed 's/(.*//' | sort -u |
    grep -vx frusta::detail::float_viewers >exported
if grep -E 'detail|::c::|hwy' exported || grep -vE '^frusta(_|::)' exported; then fail "These are not public."; fi
while read -r name; do
    grep -qrw -e "${name##*[:~]}" moved/include || fail "$name is exported, but in no header."
done <exported
diff <(grep '^frusta_' exported) <(grep -ohP '^FRUSTA_API .*?\Kfrusta_\w+(?=\()' moved/include/frusta/*.h | sort)
IFS=';' read -ra objects <<<"$test_objects"
c++ "${objects[@]}" "$library" "-Wl,-rpath,${library%/*}" -lgtest_main -lgtest -lmeshoptimizer -o library_tests
./library_tests --gtest_brief=1
