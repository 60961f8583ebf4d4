#!/usr/bin/env bash
# Builds the package, packs it into build/, and tests and lints it.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/toolchains.sh
source scripts/toolchains.sh

get_highway
get_emscripten # with Node, where there is none
emcmake cmake -S bindings/js -B build/js -G Ninja --log-level=WARNING -DFRUSTA_STRICT=ON \
    "-DFETCHCONTENT_SOURCE_DIR_FRUSTA_HIGHWAY=$PWD/build/highway" >/dev/null
cmake --build build/js --parallel "$(nproc)"

cd bindings/js
npm ci --no-audit --no-fund --loglevel=error
rm -rf dist
npx tsc
cp ../../build/js/frusta.wasm ../../LICENSE dist/
npm pack --loglevel=error --pack-destination ../../build

node --test --test-concurrency=1 --test-reporter=spec test/*.test.js
npx tsc -p demo
npx eslint .
npx prettier --check --log-level=warn src demo test bench ./*.js
