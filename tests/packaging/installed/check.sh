#!/usr/bin/env bash
# The static library and the tool, as cmake --install, the tarball and the .deb deliver them.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/../common.sh"

cmake --install "$build" --prefix first
mv first "moved prefix"
use_installed "$PWD/moved prefix"

cpack --config "$build/CPackConfig.cmake" -B packages
tar xf packages/frusta-*.tar.gz
diff <(cd frusta-* && find . | sort) <(cd "moved prefix" && find . | sort)
dpkg-deb --field packages/frusta_*.deb Depends | grep libhwy-dev | grep 'libstdc++'
dpkg-deb --extract packages/frusta_*.deb root
use_installed "$PWD/root/usr"

if [[ -z ${FRUSTA_SCENES:-} ]]; then
    root/usr/bin/frusta cull
    exit
fi
IFS=$'\t' read -r file objects eye target fov aspect near far at_least at_most \
    < <(grep -m1 '^bistro/' "$FRUSTA_SCENES/expected.tsv")
report=$(root/usr/bin/frusta cull "$FRUSTA_SCENES/$file" --json \
    --eye "$eye" --target "$target" --fov "$fov" --aspect "$aspect" --near "$near" --far "$far")
[[ $report =~ \"objects\":\ *${objects}[,\}] && $report =~ \"visible\":\ *([0-9]+) ]] || fail "Not expected: $report"
((at_least <= BASH_REMATCH[1] && BASH_REMATCH[1] <= at_most)) || fail "Expected $at_least to $at_most: $report"
