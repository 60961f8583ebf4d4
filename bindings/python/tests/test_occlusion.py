import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cameras import SURVEYED, camera, cloud, pose, seen, translation

import frusta

WALL = np.array([[-4, -4, 10.1], [-4, 4, 10.1], [4, 4, 10.1], [4, -4, 10.1]])
TRIANGLES = [[0, 1, 2], [0, 2, 3]]  # they face the origin


def drawn(view, occluders):
    occlusion = frusta.Occlusion()
    occlusion.draw(view, occluders)
    return frusta.View(view, occlusion=occlusion)


@pytest.mark.parametrize("place", [np.zeros(3), SURVEYED])
@pytest.mark.parametrize("solid", [False, True])
def test_a_wall_hides_what_is_behind_it_and_nothing_on_it(place, solid):
    occluders = frusta.Occluders()
    occluders.add(
        WALL[[0, 2]] + [[0, 0, 0], [0, 0, 1]] + place if solid else frusta.OccluderMesh(WALL + place, TRIANGLES)
    )
    gc.collect()  # the occluders keep the mesh alive
    local = np.vstack([cloud(100_000), cloud(1000) * [0.05, 0.05, 0] + [0, 0, 10.1]])
    behind = (local[:, 2] > 10.1) & (np.abs(local[:, :2]).max(1) < 4 / 10.1 * local[:, 2])
    matrix = pose(place, yaw=0)
    kept = frusta.cull(drawn(camera(matrix), occluders), local + place, mask=True)
    assert kept[seen(local + place, matrix) & ~behind].all()
    assert kept[behind].mean() < 0.15


def test_rounding_a_large_mesh_hides_none_of_its_surface():
    corners = np.array([[-9e4, -9e4, -8e4], [-9e4, 9e4, -8e4], [9e4, 9e4, 8e4], [9e4, -9e4, 8e4]])
    for depth in 1 + np.arange(8) / 1000:
        occluders = frusta.Occluders()
        occluders.add(frusta.OccluderMesh(corners + np.array([0, 0, depth]), TRIANGLES, two_sided=True))
        x = np.linspace(-0.3, 0.3, 1000)
        surface = np.stack([x, 0 * x, depth + x * 8 / 9], 1)
        assert len(frusta.cull(drawn(camera(np.eye(4)), occluders), surface)) == 1000


def test_occluders_move_and_go():
    view = camera(np.eye(4))
    occluders = frusta.Occluders()
    handle = occluders.add(frusta.OccluderMesh(WALL, TRIANGLES), translation((20, 0, 0)))
    assert frusta.explain(drawn(view, occluders), [0, 0, 30]).reason == frusta.Reason.KEPT
    occluders.move(handle, np.eye(4))
    assert frusta.explain(drawn(view, occluders), [0, 0, 30]).reason == frusta.Reason.HIDDEN
    occlusion = frusta.Occlusion(width=64, height=32)
    occlusion.draw(view, occluders)
    assert occlusion.depths()[16, 32] == pytest.approx(10.1, rel=0.01)
    with pytest.raises(ValueError, match="drawn"):
        frusta.cull(frusta.View(camera(), occlusion=occlusion), cloud(5))
    occluders.remove(handle)
    assert len(occluders) == 0
    with pytest.raises(KeyError):
        occluders.move(handle, np.eye(4))
    with pytest.raises(ValueError, match="vertex"):
        frusta.OccluderMesh(WALL, [[0, 1, 4]])


def test_threads_may_draw_edit_and_cull_at_once():
    view = camera(np.eye(4))
    occluders, occlusion = frusta.Occluders(), frusta.Occlusion()
    occluders.add(frusta.OccluderMesh(WALL, TRIANGLES))
    occlusion.draw(view, occluders)

    def work(_):
        for _ in range(100):
            handle = occluders.add(frusta.OccluderMesh(WALL * 2, TRIANGLES))
            occlusion.draw(view, occluders)
            kept = frusta.cull([frusta.View(view, occlusion=occlusion)] * 2, [[0, 0, 5], [0, 0, 30]])
            assert list(kept[1]) == [0]
            occluders.remove(handle)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
