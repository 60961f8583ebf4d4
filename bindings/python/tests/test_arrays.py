import re
import tracemalloc

import numpy as np
import pytest
from cameras import SURVEYED, bounds_of, camera, cloud, pose, seen, translation

import frusta


def as_field(array):
    record = np.zeros(len(array), [("tag", "u1"), ("value", array.dtype, array.shape[1:])])
    record["value"] = array
    return record["value"]


LAYOUTS = {
    "plain": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "some columns": lambda a: np.concatenate([a, a, a], -1)[..., a.shape[-1] : 2 * a.shape[-1]],
    "every other column": lambda a: np.repeat(a, 2, -1)[..., ::2],
    "every other row": lambda a: np.asfortranarray(np.repeat(a, 2, 0))[::2],
    "backwards": lambda a: a[::-1].copy()[::-1],
    "unaligned field": as_field,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ["points", "spheres", "boxes"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_every_layout_gives_the_same_and_is_not_copied(layout, kind, dtype):
    plain = bounds_of(cloud(), kind)
    view = camera()
    expected = [i for i, bound in enumerate(plain[:500]) if view.intersects(bound)]
    array = LAYOUTS[layout](plain.astype(dtype))
    array.flags.writeable = False
    tracemalloc.start()
    mask = frusta.cull(view, array, mask=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < array.nbytes / 4
    assert list(np.flatnonzero(mask[:500])) == expected
    assert np.array_equal(frusta.cull(view, array), np.flatnonzero(mask))
    assert np.array_equal(frusta.cull(view, plain), np.flatnonzero(mask))


def test_other_arrays_are_converted():
    points = cloud(300).round()
    expected = np.flatnonzero(seen(points))
    vertices = np.rec.fromarrays([*points.T, points[:, 0]], names="x,y,z,intensity")
    for given in [
        points.tolist(),
        points.astype(int),
        points.astype(">f4"),
        points.astype("f2"),
        vertices[["x", "y", "z"]],
    ]:
        assert np.array_equal(frusta.cull(camera(), given), expected)
    for nothing in [[], np.empty((0, 4))]:
        assert frusta.cull(camera(), nothing).shape == frusta.cull(camera(), nothing, mask=True).shape == (0,)


@pytest.mark.parametrize("shape", [(5, 2), (5, 6), (3,), (3, 100), (5, 3, 2), ()])
def test_a_wrong_shape_is_told_the_right_ones(shape):
    with pytest.raises(ValueError, match=r"\(N, 3\).*\(N, 4\).*\(N, 2, 3\).*not " + re.escape(str(shape))):
        frusta.cull(camera(), np.zeros(shape))


def test_other_mistakes_are_named():
    with pytest.raises(TypeError, match="real numbers"):
        frusta.cull(camera(), [["a", "b", "c"]])
    with pytest.raises(TypeError, match="Frustum or View"):
        frusta.cull([camera(), None], cloud(5))
    with pytest.raises(ValueError, match=r"layers must have shape \(5,\)"):
        frusta.cull(camera(), cloud(5), layers=[1, 2])
    with pytest.raises(ValueError, match="layers must fit uint32"):
        frusta.cull(camera(), cloud(2), layers=[1, -2])
    with pytest.raises(ValueError, match="viewport"):
        frusta.cull(frusta.View(camera(), min_pixels=2), cloud(5))


def test_surveyed_coordinates_lose_no_point_and_keep_no_more():
    points = cloud(200_000) / 3 + SURVEYED
    matrix = pose(SURVEYED + 1)
    for kept in [
        frusta.cull(camera(matrix), points, mask=True),
        frusta.cull([camera(matrix)] * 2, points, mask=True)[1],
    ]:
        assert kept[seen(points, matrix)].all()
        assert seen(points, matrix, pixels=0.01)[kept].all()
    distances = np.linalg.norm(points - SURVEYED - 1, axis=1)
    near = frusta.cull(frusta.View(camera(matrix), max_distance=20), points)
    assert 19.99 < distances[near].max() < 20.001
    assert np.array_equal(frusta.overlapping([*SURVEYED + 1, 5], points), np.flatnonzero(distances <= 5))


def test_what_is_not_a_number_is_kept():
    assert list(frusta.cull(camera(), [[np.nan, 0, 0], [0, 0, -50]])) == [0]


def test_any_number_of_views():
    points = cloud(3000)
    views = [camera(pose(yaw=yaw)) for yaw in range(70)]
    expected = np.array([seen(points, pose(yaw=yaw)) for yaw in range(70)])
    assert np.array_equal(frusta.cull(views, points, mask=True), expected)
    for indices, row in zip(frusta.cull(tuple(views), points), expected, strict=True):
        assert np.array_equal(indices, np.flatnonzero(row))
    assert frusta.cull([], points) == []


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_instances_take_their_translation_from_the_last_column(dtype):
    points = cloud(500)
    matrices = np.array([translation(point - [1, 2, 3]) for point in points], dtype)
    columns = matrices.transpose(0, 2, 1).copy().transpose(0, 2, 1)
    for given in [matrices, matrices[:, :3], columns, np.asfortranarray(matrices)]:
        for local in [[1, 2, 3], [1, 2, 3, 0], [[1, 2, 3]] * 2, np.tile([1, 2, 3, 0], (500, 1))]:
            assert np.array_equal(frusta.cull(camera(), local, matrices=given), np.flatnonzero(seen(points)))
    with pytest.raises(ValueError, match="transpose"):
        frusta.cull(camera(), [1, 2, 3], matrices=matrices.transpose(0, 2, 1))
    with pytest.raises(ValueError, match="bounds and matrices"):
        frusta.cull(camera(), np.zeros((7, 4)), matrices=matrices)


def test_rules_and_their_explanations():
    view = camera(np.eye(4))
    spheres = [[0, 0, 2, 1], [0, 0, 20, 1], [0, 0, 50, 0.01], [0, 0, -9, 1]]
    assert list(frusta.cull(frusta.View(view, min_distance=5, max_distance=30), spheres)) == [1]
    assert list(frusta.cull(frusta.View(view, layers=2), spheres, layers=[3, 1, 2, 2])) == [0, 2]
    levels = np.zeros(4, np.uint8)
    sized = frusta.View(view, viewport_height=480, min_pixels=1, lod_thresholds=[100, 10], lod_levels=levels)
    assert list(frusta.cull(sized, spheres)) == [0, 1]
    assert list(levels) == [0, 1, 0, 0]
    assert frusta.explain(sized, spheres[2]).reason == frusta.Reason.TOO_SMALL
    verdict = frusta.explain(view, [0, 0, 70, 1])
    assert (verdict.reason, verdict.side, round(verdict.amount)) == (frusta.Reason.PLANE, frusta.Side.FAR, 9)
    assert "far" in str(verdict)
