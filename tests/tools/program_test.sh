#!/usr/bin/env bash
# Runs the program itself: exit codes, one-line errors, files written, and machines with no display or driver.
# usage: program_test.sh FRUSTA SAMPLES [draws]
set -euo pipefail
frusta=$1 samples=$2 draws=${3:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset DISPLAY WAYLAND_DISPLAY
export XDG_RUNTIME_DIR=$scratch # or Wayland's library complains of its own accord

fail() { echo "FAILED: $*" >&2 && exit 1; }

# refuses TEXT ARGUMENT...: exit 2, nothing on standard output, and one line on standard error that holds TEXT.
refuses() {
    local text=$1 status=0
    shift
    "$frusta" "$@" >out 2>err || status=$?
    [[ $status -eq 2 && ! -s out && $(wc -l <err) -eq 1 ]] || fail "$* exited $status: $(cat out err)"
    grep -qF -- "$text" err || fail "$* did not name '$text': $(cat err)"
}

for file in "$samples"/broken/*; do refuses "$file" cull "$file"; done
refuses "name a command"
refuses "did you mean cull?" cul
refuses 'no\nfile.glb: No such file' cull $'no\nfile.glb'
refuses "a folder" cull .
refuses "--fov" cull --fov wide
refuses "frusta: --eye needs --target" cull "not read.glb" --eye 1,2,3
for objects in 10 10000; do # less than the output buffer holds, and more
    ! "$frusta" cull --list --objects $objects >/dev/full 2>err || fail "a full disk went unnoticed"
    grep -qx 'frusta: standard output: No space left on device' err || fail "a full disk: $(cat err)"
done
"$frusta" --help | grep -q verify || fail "--help"
"$frusta" help path | grep -q -- --poses || fail "help path"
"$frusta" cull --help | grep -q -- --eye || fail "cull --help"

triangle=$samples/good/glb.glb
LD_DEBUG=files "$frusta" cull "$triangle" --json --eye -3,0,2 --target 0,0,0 >out 2>libraries
grep -qF '"objects":1,"visible":1,' out || fail "cull --json printed $(cat out)"
# The loaders are ordinary libraries. Their drivers have a vendor after the name.
if grep -E 'file=.*(lib(EGL|GLX|vulkan)_|_dri\.so)' libraries; then fail "cull loaded a graphics driver"; fi

[[ -n $draws ]] || exit 0

"$frusta" verify "$triangle" | grep -q '^Passed' || fail "verify"
GALLIUM_DRIVER=softpipe "$frusta" verify "$triangle" | grep -q '^Passed' || fail "a driver without OpenGL 4.5"
"$frusta" render "$triangle" -o "a picture.PNG" --height 200 >out
[[ $(head -c 4 "a picture.PNG" | tail -c 3) == PNG ]] || fail "render wrote no PNG"
cp "a picture.PNG" before
refuses "cut short" render "$samples/broken/glb_cut_short.glb" -o "a picture.PNG"
cmp before "a picture.PNG"
chmod 600 "a picture.PNG"
ln -s "a picture.PNG" link.png
"$frusta" render "$triangle" -o link.png --height 201 >out
if [[ ! -L link.png ]] || cmp -s before "a picture.PNG"; then fail "render replaced the link, not its picture"; fi
[[ $(stat -c %a "a picture.PNG") == 600 ]] || fail "render changed who may read the picture"
refuses "Not a directory" render "$triangle" -o before/a.png
refuses "--output" render "$triangle"
refuses "nowhere/a.png" render "$triangle" -o nowhere/a.png
refuses "must end in .png" render "$triangle" -o scene.glb
refuses "no display" view "$triangle"
__EGL_VENDOR_LIBRARY_FILENAMES=$scratch/none.json refuses "no driver" verify "$triangle"
