#!/usr/bin/env bash
# The headers refuse the versions of macOS and iOS that have no std::pmr, and take the next.
set -euo pipefail
cd "$(dirname "$0")/../.."

compile_for() { clang -target "arm64-apple-$1" -nostdinc -fsyntax-only -Iinclude -xc include/frusta/version.h 2>&1; }

for target in macos14 ios17; do compile_for $target; done
for target in macos13.6 ios16.7; do
    message=$(compile_for $target) && exit 1
    [[ $message == *"raise the deployment target"* ]]
done
