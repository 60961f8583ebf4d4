import numpy as np
import pytest
from cameras import SIZE, SURVEYED, K, camera, cloud, pose, seen

import frusta

OPENGL = frusta.Depth.MINUS_ONE_TO_ONE
PROJECTION = np.array([[1, 0, 0, 0], [0, 1.5, 0, 0], [0, 0, -51 / 49, -100 / 49], [0, 0, -1, 0]])


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, np.float32, np.ndarray.tolist])
def test_matrices_act_on_column_vectors_however_they_are_stored(layout):
    points = cloud()
    clip = PROJECTION @ pose() @ np.vstack([points.T, np.ones(len(points))])
    expected = np.flatnonzero((np.abs(clip[:3]) <= clip[3]).all(0))
    assert len(expected) > 500
    for view in [
        frusta.Frustum.from_matrix(layout(PROJECTION @ pose()), OPENGL),
        frusta.Frustum.from_matrices(layout(pose()), layout(PROJECTION), OPENGL),
        frusta.Frustum.from_matrices(layout(pose()), layout(PROJECTION), OPENGL, origin=(0, 0, 0)),
    ]:
        kept = frusta.cull(view, points)
        assert set(expected) <= set(kept)
        assert len(kept) <= len(expected) + 2  # within the margin of the far plane


def test_a_lens_with_distortion_sees_more_than_a_pinhole():
    points = cloud(100_000)
    truth = seen(points, radial=(-0.28, 0.07))
    kept = frusta.cull(camera(distortion=[[-0.28, 0.07, 0, 0, 0]]), points, mask=True)
    assert kept[truth].all()
    assert kept.sum() < 1.25 * truth.sum()
    assert frusta.cull(camera(), points, mask=True)[truth].mean() < 0.8


def test_what_is_no_camera_raises():
    with pytest.raises(ValueError, match="transpose"):
        camera(pose().T)
    with pytest.raises(ValueError, match="K must be"):
        frusta.Frustum.from_intrinsics(K.T, SIZE, pose())
    with pytest.raises(ValueError, match=r"\(4, 4\) or \(3, 4\), not \(16,\)"):
        camera(pose().ravel())
    with pytest.raises(ValueError, match="cannot make this frustum"):
        camera(pose() * np.nan)
    with pytest.raises(TypeError, match="half_angle"):
        camera().shadow_casters(position=(0, 0, 0), direction=(0, 1, 0))


@pytest.mark.parametrize("place", [np.zeros(3), SURVEYED])
def test_volumes_are_as_exact_anywhere(place):
    view = camera(pose(place, yaw=0))
    door = np.array([[-1, -1, 10], [1, -1, 10], [1, 1, 10], [-1, 1, 10]])
    cases = [
        (view.through(door + place), (1.999, 0, 20), (2.001, 0, 20)),
        (view.slice(5, 10), (0, 0, 9.999), (0, 0, 10.001)),
        (view.clipped([1, 0, 0, -place[0]]), (0.001, 0, 5), (-0.001, 0, 5)),
        (view.widened(1), (0, 0, 60.999), (0, 0, 61.001)),
        (view.widened_by_pixels(46, *SIZE), (9.3, 0, 10), (9.4, 0, 10)),
        (view.narrowed(-1, 0, 1, 1), (0, -1, 10), (0, 1, 10)),
        (view.shadow_casters(direction=(0, 1, 0)), (0, -500, 10), (0, 500, 10)),
        (view.shadow_casters(position=place - (0, 0, 10), range=20), (0, 0, -9.999), (0, 0, -10.1)),
        (view.shadow_casters(position=place, direction=(0, 0, 1), half_angle=0.1), (0.5, 0, 10), (2, 0, 10)),
        (view.seen_from(place + np.array([0, 0, 30]), (0, 0, 1)).slice(0, 1), (0, 0, 30.001), (0, 0, 29.999)),
        (frusta.Frustum.enclosing(view, camera(pose(place, yaw=0.5))), (15, 0, 10), (-15, 0, 10)),
        (frusta.Frustum.from_camera(place, (1, 0, 0), (0, 0, 1), np.pi / 2, 1), (5, 4.999, 0), (5, 5.001, 0)),
        (frusta.Frustum.from_planes([[0, 0.6, 0.8, -np.dot((0, 0.6, 0.8), place)]]), (0, 0, 0), (0, 0, -20)),
    ]
    for volume, inside, outside in cases:
        assert list(frusta.cull(volume, np.array([inside, outside]) + place)) == [0], inside
    assert list(frusta.cull(view.relative_to(place), np.float32([[0, 0, 59.999], [0, 0, 60.001]]))) == [0]
    assert view.classify([*place + np.array([0, 0, 59]), 0.99]) == frusta.Containment.INSIDE
    assert np.allclose(view.eye, place, rtol=0, atol=1e-6)
    assert np.allclose(view.corners[7] - place, np.linalg.solve(K, [SIZE[0], -0.5, 1]) * 60, atol=1e-4)
    assert view.slice(70, 80).empty
