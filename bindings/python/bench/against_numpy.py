"""Times frusta beside the quickest ways that we know to do the same in NumPy, on one core."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import frusta

Array = NDArray[Any]

PROJECTION = np.array([[1, 0, 0, 0], [0, 1.5, 0, 0], [0, 0, -1.002, -0.2002], [0, 0, -1, 0]])
PLANES = np.array([PROJECTION[3] + sign * PROJECTION[row] for row in range(3) for sign in (1, -1)])
PLANES /= np.linalg.norm(PLANES[:, :3], axis=1, keepdims=True)


def at_once(normals: Array, limits: Array, bounds: Array) -> Array:
    """A sphere's radius is its fourth coordinate, with a weight of 1."""
    return np.asarray((normals @ bounds.T >= limits).all(axis=0).nonzero()[0])


def in_blocks(normals: Array, limits: Array, bounds: Array) -> Array:
    """The same in pieces that stay in the cache."""
    mask = np.empty(len(bounds), bool)
    for first in range(0, len(bounds), 8192):
        (normals @ bounds[first : first + 8192].T >= limits).all(axis=0, out=mask[first : first + 8192])
    return mask.nonzero()[0]


def best_times(calls: list[Callable[[], Array]], number: int) -> Array:
    return np.asarray(np.min([[timeit.timeit(call, number=number) / number for call in calls] for _ in range(9)], 0))


def compare(name: str, bounds: Array, goal: int) -> None:
    view = frusta.Frustum.from_matrix(PROJECTION, frusta.Depth.MINUS_ONE_TO_ONE)
    normals = np.column_stack([PLANES[:, :3], np.ones(6)])[:, : bounds.shape[1]].astype(bounds.dtype)
    limits = -PLANES[:, 3:].astype(bounds.dtype)
    calls: list[Callable[[], Array]] = [partial(frusta.cull, view, bounds)]
    calls += [partial(peer, normals, limits, bounds) for peer in (at_once, in_blocks)]
    kept, *others = (call() for call in calls)
    if any(not np.isin(other, kept).all() or len(kept) > 1.001 * len(other) for other in others):
        raise SystemExit(f"{name}: the answers differ")
    own, *peers = best_times(calls, max(1, 200_000 // len(bounds))) * 1e6
    print(f"| {len(bounds):,} {name} | {own:,.2f} | {min(peers):,.2f} | {min(peers) / own:.1f}x | {goal}x |")


def main() -> None:
    print(f"{frusta.instruction_set()}, NumPy {np.__version__}\n")
    print("| Work | frusta, µs | NumPy, µs | Ratio | Goal |\n| --- | --- | --- | --- | --- |")
    for count, goal in [(100, 5), (100_000, 10), (10_000_000, 10)]:
        spheres = np.random.default_rng(0).uniform([-100, -100, -100, 0], 100 * np.array([1, 1, 1, 0.01]), (count, 4))
        points = np.ascontiguousarray(spheres[:, :3])
        compare("points, float32", points.astype(np.float32), goal)
        compare("points, float32 in Fortran order", np.asfortranarray(points, np.float32), goal)
        compare("points, float64", points, goal)
        compare("points, float64 in Fortran order", np.asfortranarray(points), goal)
        compare("spheres, float32", spheres.astype(np.float32), goal)
        compare("spheres, float64", spheres, goal)


if __name__ == "__main__":
    main()
