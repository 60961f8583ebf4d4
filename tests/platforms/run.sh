#!/usr/bin/env bash
# Builds each named preset, and runs its tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

# shellcheck source=scripts/toolchains.sh
source scripts/toolchains.sh

get_current() {
    get_from_conda conda gcc gxx clangxx pkg-config cli11 draco epoxy fmt glfw glm gtest imgui libegl-devel \
        libgl-devel libhwy libpng meshoptimizer openssl simdjson uriparser zlib
}

cores=$(nproc 2>/dev/null || sysctl -n hw.ncpu)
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
    cmake --build "build/$preset" --config Release --parallel "$cores"
    ctest --test-dir "build/$preset" -C Release --label-regex 'library|tool' --parallel "$cores" --output-on-failure --no-tests=error
done
echo "Passed: $*"
