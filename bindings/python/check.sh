#!/usr/bin/env bash
# Builds the wheel into build/, installs it in an empty folder, and tests and lints it there.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/toolchains.sh
source scripts/toolchains.sh

get_from_conda python-tools python=3.12 pip nanobind=2.12 scikit-build-core=1.1 numpy=2.5 matplotlib-base pytest \
    mypy=1.20 ruff=0.16
get_highway
PATH=$PWD/build/python-tools/bin:$PATH

# With Highway built in, the wheel does not need the system's.
rm -rf build/frusta-*.whl build/python-installed
pip wheel --quiet --no-build-isolation --no-deps --wheel-dir build . -C build-dir=build/python \
    -C cmake.define.CMAKE_DISABLE_FIND_PACKAGE_hwy=ON -C "cmake.define.FETCHCONTENT_SOURCE_DIR_FRUSTA_HIGHWAY=$PWD/build/highway" \
    -C cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON -C cmake.define.FRUSTA_STRICT=ON
python -m venv --system-site-packages --without-pip build/python-installed
python=build/python-installed/bin/python
$python -m pip install --quiet --no-index --ignore-installed --no-deps build/frusta-*.whl

$python -m pytest --quiet -p no:cacheprovider bindings/python/tests
ruff check --no-cache
ruff format --no-cache --check
$python -m mypy --cache-dir build/mypy -p frusta
$python -m mypy --cache-dir build/mypy bindings/python/{bench,examples}
run-clang-tidy -quiet -p build/python -j "$(nproc)" -extra-arg=-Wno-unknown-warning-option "^$PWD/bindings/"
