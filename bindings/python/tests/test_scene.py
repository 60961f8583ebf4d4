import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cameras import SURVEYED, bounds_of, camera, cloud, pose, seen

import frusta


@pytest.mark.parametrize("kind", ["points", "spheres", "boxes"])
def test_a_scene_agrees_with_an_array_through_edits(kind):
    bounds = bounds_of(cloud(5000), kind).astype(np.float32)
    scene = frusta.Scene()
    handles = np.concatenate([scene.add(bounds[:1000]), scene.add(np.asfortranarray(bounds[1000:]))])
    scene.optimize()
    bounds[::3] = bounds_of(cloud(1667, seed=2), kind)
    scene.move(handles[::3], bounds[::3])
    bounds[1] = bounds[0]
    scene.move(handles[1], bounds[1])
    scene.remove(handles[4000:].tolist())
    views = [camera(), frusta.View(camera(pose(yaw=2)), max_distance=40)]
    assert (len(scene), handles[0] in scene, handles[-1] in scene) == (4000, True, False)
    assert np.array_equal(np.sort(scene.cull(views[0])), frusta.cull(views[0], bounds[:4000]))
    assert np.array_equal(scene.cull(views, mask=True)[:, :4000], frusta.cull(views, bounds[:4000], mask=True))
    assert np.array_equal(np.sort(scene.overlapping([0, 0, 0, 30])), frusta.overlapping([0, 0, 0, 30], bounds[:4000]))


def test_ids_layers_rays_and_stale_handles():
    scene = frusta.Scene()
    handles = scene.add([[0, 0, 10, 1], [0, 0, 20, 1]], ids=[7, 3], layers=[1, 2])
    assert list(scene.cull(frusta.View(camera(np.eye(4)), layers=2))) == [3]
    hit = scene.raycast((0, 0, 0), (0, 0, 1))
    assert (hit.id, hit.distance) == (7, pytest.approx(9, abs=1e-4))
    assert scene.raycast((0, 0, 0), (0, 0, 1), max_distance=5) is None
    scene.set_layers(handles[0], 4)
    ids, distances = scene.raycast_many((0, 0, 0), [[0, 0, 2], [1, 0, 0]], layers=3)
    assert (ids[0], list(distances)) == (3, pytest.approx([9.5, np.inf], abs=1e-4))
    with pytest.raises(ValueError, match="handles and bounds"):
        scene.move(handles, [[0, 0, 0]])
    scene.clear()
    with pytest.raises(KeyError, match="2 of the handles"):
        scene.remove(handles)


def test_a_scene_of_surveyed_points():
    points = cloud(50_000) / 3 + SURVEYED
    matrix = pose(SURVEYED)
    for origin, pixels in [(None, np.inf), (SURVEYED + 10, 0.1)]:
        scene = frusta.Scene(origin=origin)
        scene.add(points)
        scene.optimize()
        kept = scene.cull(camera(matrix), mask=True)
        assert kept[seen(points, matrix)].all()
        assert seen(points, matrix, pixels)[kept].all()


def test_threads_cannot_corrupt_a_scene():
    scene = frusta.Scene()
    points = cloud(5000)
    scene.add(points)
    expected = np.flatnonzero(seen(points))

    def work(seed):
        for _ in range(40):
            handles = scene.add(cloud(2000, seed), ids=np.full(2000, 5000))
            scene.optimize()
            scene.move(handles, cloud(2000, seed + 1))
            assert np.array_equal(np.setdiff1d(scene.cull(camera()), [5000]), expected)
            scene.remove(handles)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert len(scene) == 5000


def test_other_threads_run_during_a_cull():
    points = np.broadcast_to(np.float32([0, 0, -9]), (20_000_000, 3))
    view = camera()
    go, ran = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: (go.wait(), ran.set()))
    thread.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that only a call that lets the GIL go can let it run
    try:
        go.set()
        assert any(len(frusta.cull(view, points)) == 0 and ran.is_set() for _ in range(100))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
