# shellcheck shell=bash disable=SC2034
# What each check starts with. Its arguments are a finished build, and the objects of that build's library tests,
# which it links with another build of the library instead of compiling them again.
set -euo pipefail
build=$1
test_objects=$2
packaging=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=${packaging%/tests/packaging}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=2

fail() {
    echo "$*" >&2
    exit 1
}

# Copies only what a parent project needs, so that the build fails if frusta reaches for more.
copy_library() {
    mkdir -p "$1"
    cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,include,src} "$1"
}

# Builds and runs programs in C++ and in C against an installed tree, with find_package and with pkg-config.
use_installed() {
    local prefix=$1 language flags pc
    rm -rf user && mkdir user
    cp "$packaging/installed/CMakeLists.txt" "$packaging/game.cpp" "$checkout/examples/from_c.c" user
    for language in CXX C; do
        cmake -S user -B user/$language -DLANGUAGE=$language "-DCMAKE_PREFIX_PATH=$prefix"
        cmake --build user/$language
        user/$language/game
    done
    pc=$(find "$prefix" -name frusta.pc)
    # shellcheck disable=SC2162 # pkg-config puts a backslash before a space in a path
    read -a flags <<<"$(PKG_CONFIG_PATH=${pc%/*} pkg-config --cflags --libs frusta)"
    c++ -std=c++20 user/game.cpp "${flags[@]}" -o user/game
    cc -std=c99 user/from_c.c "${flags[@]}" -o user/from_c
    LD_LIBRARY_PATH=${pc%/*/*} user/game
    LD_LIBRARY_PATH=${pc%/*/*} user/from_c
}
