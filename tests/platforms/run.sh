#!/usr/bin/env bash
# Builds each named preset, and runs its tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Debian has no Highway for other platforms, so they build it from its source package. The lists that apt needs for
# that are kept apart from the system's.
get_highway() {
    [[ ! -d build/highway ]] || return 0
    local work=$PWD/build/apt list
    mkdir -p "$work/lists/partial"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources; do
        [[ ! -f $list ]] || sed -E 's/^(Types: )?deb( |$)/\1deb-src\2/' "$list" >"$work/${list##*/}"
    done
    local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work"
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
    (cd "$work" && "${apt[@]}" update && "${apt[@]}" source --download-only highway && tar xf highway_*.orig.tar.*)
    mv "$work"/highway-*/ build/highway
}

get_emscripten() {
    PATH=$PATH:$PWD/build/emscripten/bin
    if command -v emcmake >/dev/null; then return 0; fi
    if ! command -v micromamba >/dev/null; then
        echo "WebAssembly needs Emscripten 3.1.58 or later on the PATH, or micromamba to install it." >&2
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$PWD/build/emscripten" --channel conda-forge emscripten=3.1.58
}

get_current() {
    [[ ! -x build/conda/bin/clang++ ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "The current compilers and libraries come from conda-forge, which needs micromamba." >&2
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$PWD/build/conda" --channel conda-forge gcc gxx clangxx pkg-config \
        cli11 draco epoxy fmt glfw glm gtest imgui libegl-devel libgl-devel libhwy libpng meshoptimizer openssl \
        simdjson uriparser zlib
}

for preset; do
    configure=(cmake)
    case $preset in
    aarch64 | windows) get_highway ;;
    current*) get_current ;;
    wasm)
        get_highway
        get_emscripten
        configure=(emcmake cmake)
        ;;
    esac
    "${configure[@]}" --preset "$preset" --log-level=WARNING >/dev/null
    cmake --build "build/$preset" --parallel "$(nproc)"
    ctest --test-dir "build/$preset" --label-regex 'library|tool' --parallel "$(nproc)" --output-on-failure --no-tests=error
done
echo "Passed: $*"
