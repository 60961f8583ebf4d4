"""Colours a surveyed point cloud by the cameras that see it, and draws it from above.

usage: python colour_by_camera.py [PICTURE.png]
"""

import sys

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import frusta

Floats = NDArray[np.float64]

SITE = np.array([512_000.0, 5_412_000.0, 300.0])  # east, north and up, in metres
K = np.array([[460.0, 0, 367], [0, 460, 248], [0, 0, 1]])
DISTORTION = [-0.28, 0.07, 0, 0]
EYES = np.array([[-48.0, -40, 9], [52, -30, 9], [-2, 52, 9]])
COLOURS = np.array([[1, 0.25, 0.2], [0.15, 0.75, 0.25], [0.2, 0.4, 1]])
HOUSES = np.array(
    [
        [[-22.0, -20, 0], [-12, -10, 12]],
        [[14, -12, 0], [22, 4, 7]],
        [[-14, 16, 0], [-2, 22, 15]],
        [[-2, -30, 0], [6, -24, 4]],
    ]
)


def scan() -> Floats:
    """Points on the ground and on the roofs."""
    points = np.random.default_rng(0).uniform([-60, -50, 0], [60, 60, 0], (1_000_000, 3))
    for low, high in HOUSES:
        points[((points >= low) & (points <= high)).all(axis=1), 2] = high[2]
    return np.asarray(points + SITE)


def looking_at(eye: Floats, target: Floats) -> Floats:
    """[R | t] in OpenCV's axes."""
    forward = (target - eye) / np.linalg.norm(target - eye)
    right = np.cross(forward, [0, 0, 1])
    right /= np.linalg.norm(right)
    rotation = np.array([right, np.cross(forward, right), forward])
    return np.column_stack([rotation, -rotation @ eye])


def visibility(points: Floats) -> NDArray[np.bool_]:
    """A row for each camera, and a column for each point."""
    houses = frusta.Occluders()
    for house in HOUSES:
        houses.add(house + SITE)
    views = []
    for eye in EYES:
        pose = looking_at(eye + SITE, SITE)
        frustum = frusta.Frustum.from_intrinsics(K, (752, 480), pose, distortion=DISTORTION)
        occlusion = frusta.Occlusion(width=2048, height=2048)
        occlusion.draw(frustum, houses)
        views.append(frusta.View(frustum, max_distance=85, occlusion=occlusion))
    return np.asarray(frusta.cull(views, points, mask=True))


def main() -> None:
    points = scan()
    seen = visibility(points)
    print("Points that each camera may see:", *seen.sum(axis=1))

    figure = Figure(figsize=(6, 5.5), layout="constrained")
    axes = figure.subplots()
    colours = np.where(seen.any(axis=0)[:, None], np.minimum(0.8 * seen.T @ COLOURS, 1), 0.15)
    image = np.zeros((330, 360, 3))
    east, north = ((points[:, :2] - SITE[:2] + [60, 50]) * 3).astype(int).T
    image[north, east] = colours
    axes.imshow(image, origin="lower", extent=(-60, 60, -50, 60))
    for low, high in HOUSES:
        axes.bar(low[0], high[1] - low[1], high[0] - low[0], low[1], align="edge", fill=False, edgecolor="white")
    axes.scatter(EYES[:, 0], EYES[:, 1], s=90, c=COLOURS, edgecolors="white")
    axes.set(title="A million points, by the cameras that see them", xlabel="metres east", ylabel="metres north")
    figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "cameras.png")


if __name__ == "__main__":
    main()
