"""Cameras, and what they see as NumPy works it out."""

import numpy as np

import frusta

K = np.array([[460.0, 0, 367], [0, 455, 248], [0, 0, 1]])
SIZE = (752, 480)
NEAR, FAR = 0.5, 60
SURVEYED = np.array([512_345.678, 5_412_345.678, 310.0])


def pose(eye=(3, -2, 1), yaw=0.4):
    matrix = np.eye(4)
    matrix[:3, :3] = [[np.cos(yaw), 0, -np.sin(yaw)], [0, 1, 0], [np.sin(yaw), 0, np.cos(yaw)]]
    matrix[:3, 3] = -matrix[:3, :3] @ eye
    return matrix


def camera(world_to_camera=None, **options):
    return frusta.Frustum.from_intrinsics(
        K, SIZE, pose() if world_to_camera is None else world_to_camera, near=NEAR, far=FAR, **options
    )


def seen(points, world_to_camera=None, pixels=0.0, radial=(0, 0)):
    """Whether each point is on the image, or within some pixels of it."""
    matrix = pose() if world_to_camera is None else world_to_camera
    x, y, z = matrix[:3, :3] @ np.asarray(points, float).T + matrix[:3, 3:]
    r2 = (x * x + y * y) / (z * z)
    gain = (1 + radial[0] * r2 + radial[1] * r2 * r2) / z
    u, v, _ = K @ [x * gain, y * gain, np.ones_like(z)]
    on_image = (u >= -0.5 - pixels) & (u <= SIZE[0] + pixels) & (v >= -0.5 - pixels) & (v <= SIZE[1] + pixels)
    return on_image & (z >= NEAR - pixels / 100) & (z <= FAR + pixels / 100)


def cloud(count=20_000, seed=1):
    """Float64 values that float32 holds too."""
    return np.random.default_rng(seed).uniform(-70, 70, (count, 3)).astype(np.float32).astype(float)


def bounds_of(points, kind):
    size = np.abs(points[:, :1]) / 32
    return {"points": points, "spheres": np.hstack([points, size]), "boxes": np.stack([points, points + size], 1)}[kind]


def translation(offset):
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix
