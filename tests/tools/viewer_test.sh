#!/usr/bin/env bash
# Drives the viewer with real key presses and clicks, and reads its state from the window's title.
# usage: xvfb-run -a viewer_test.sh FRUSTA SAMPLES
set -euo pipefail
frusta=$1 samples=$2

"$frusta" view "$samples/good/embedded.gltf" --eye 0.25,0.25,0.3 --target 0.25,0.25,0 &
viewer=$!
trap 'kill "$viewer" 2>/dev/null || true' EXIT
window=$(timeout 60 xdotool search --sync --name '^frusta: ')
xdotool windowfocus --sync "$window"

# Waits until the title matches a regular expression.
expect() {
    local title deadline=$((SECONDS + 60))
    until title=$(xdotool getwindowname "$window") && [[ $title =~ $1 ]]; do
        ((SECONDS < deadline)) || { echo "FAILED: wanted '$1', but the title is '$title'" >&2 && exit 1; }
        sleep 0.05
    done
}
press() { xdotool key "$1" && expect "$2"; }
hold() { xdotool keydown "$1" && expect "$2" && xdotool keyup "$1"; }
click() { xdotool mousemove --window "$window" "$1" "$2" sleep 0.5 click 1 && expect "$3"; }

expect 'embedded.gltf: 1 of 1 kept, culling on$'
click 640 360 'object 0 .* kept: '
press r 'culling on$'
press z 'culling on, occlusion, depths$'
press h 'culling on$'

# Turning right puts the triangle past the left plane.
hold Right ': 0 of 1 kept'
press c ': 1 of 1 kept, culling off$'
press c ': 0 of 1 kept, culling on$'
press r ': 1 of 1 kept'

# Flying through it leaves it behind. Frozen there, the frustum stays while the camera backs up to look.
hold w ': 0 of 1 kept'
press f 'frozen$'
xdotool keydown s
for _ in {1..100}; do
    xdotool sleep 0.2 click 1
    [[ $(xdotool getwindowname "$window") != *object* ]] || break
done
xdotool keyup s
expect ': 0 of 1 kept.*object 0 .* culled: its bound is .* outside the near plane'
press o 'frozen, overhead;'
press b 'overhead, bounds;'
xdotool key o b
press r ': 1 of 1 kept, culling on$'

press plus 'spheres: [0-9]{4} of 20000 kept'
press plus ' of 40000 kept'
press minus ' of 20000 kept'
press KP_Subtract ' of 10000 kept'
press c '10000 of 10000 kept, culling off'
press space 'embedded.gltf: 1 of 1 kept'

xdotool key Escape
wait "$viewer"

printed=$(mktemp)
trap 'kill "$viewer" 2>/dev/null || true; rm "$printed"' EXIT
"$frusta" view "$samples/good/animated.gltf" --time 0 >"$printed" &
viewer=$!
window=$(timeout 60 xdotool search --sync --name '^frusta: .*animated')
xdotool windowfocus --sync "$window"
expect ': 0 of 1 kept.*animation 0 paused$'
xdotool key n p
press t ': 1 of 1 kept.*animation 0 playing$'
press y 'animation 1 playing$'
xdotool key Escape
wait "$viewer"
grep -x -- '--camera 1 --aspect 1.778 --animation 0 --time 0.000' "$printed"

# That driver has no OpenGL 4.5.
GALLIUM_DRIVER=softpipe "$frusta" view --spheres 500 --measure 2 | grep 'Culling off: 500 objects in 500 draw calls'
