import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

import {
  cull,
  explain,
  Frustum,
  IndexList,
  init,
  OccluderMesh,
  Occluders,
  Occlusion,
  overlapping,
  Scene,
} from 'frusta';
import * as THREE from 'three';

import { native } from '../dist/native.js';
import { makeCamera, randomMatrices, seenBy, sorted } from './support.js';

assert.throws(() => Frustum.fromPlanes([]), /await init/);
await assert.rejects(init(new Uint8Array(8)), /cannot compile/);
await init();

const frustumOf = (camera) =>
  Frustum.fromMatrices(camera.matrixWorldInverse.elements, camera.projectionMatrix.elements, 'minus-one-to-one');
const camera = makeCamera([3, 2, 1], 0.4);
const frustum = frustumOf(camera);
const ahead = Frustum.fromCamera({
  position: [0, 0, 0],
  direction: [0, 0, -1],
  up: [0, 1, 0],
  verticalFov: Math.PI / 2,
  aspect: 1,
  near: 1,
  far: 100,
});
const matrices = randomMatrices(5000);
const local = new THREE.Sphere(new THREE.Vector3(1, 0, 0), 0.5);
const spheres = matrices.map((matrix) => local.clone().applyMatrix4(matrix));
const values = spheres.flatMap(({ center, radius }) => [...center, radius]);
const expected = seenBy(camera, spheres);

test('every layout keeps what three does', () => {
  assert.ok(expected.length > 500);
  const wide = Float32Array.from(spheres.flatMap(({ center, radius }) => [9, ...center, radius])).subarray(1);
  const world = Float32Array.from(matrices.flatMap((matrix) => matrix.elements));
  for (const bounds of [
    { spheres: values },
    { spheres: new Float32Array(values) },
    { spheres: wide, stride: 5 },
    { spheres: [1, 0, 0, 0.5], matrices: world },
    { spheres: Float32Array.from(spheres.flatMap(() => [1, 0, 0, 0.5])), matrices: world },
  ]) {
    assert.deepEqual([...cull(frustum, bounds)], expected);
  }
  const centres = seenBy(
    camera,
    spheres.map(({ center }) => new THREE.Sphere(center, 0)),
  );
  for (const Type of [Float32Array, Float64Array]) {
    assert.deepEqual([...cull(frustum, { points: new Type(values), stride: 4 })], centres);
    assert.deepEqual([...cull(frustum, { points: Type.from(spheres.flatMap(({ center }) => [...center])) })], centres);
    assert.deepEqual(
      [...cull(frustum, { boxes: Type.from(spheres.flatMap(({ center }) => [...center, ...center])) })],
      centres,
    );
  }
  assert.equal(cull(frustum, { boxes: [] }).length, 0);
});

test('any number of views share a call', () => {
  const cameras = Array.from({ length: 40 }, (_, i) => makeCamera([0, 0, 0], i));
  const lists = cameras.map(() => new IndexList());
  cull(cameras.map(frustumOf), { spheres: values }, lists);
  lists.forEach((list, i) =>
    assert.deepEqual([...list.indices], [...cull(frustumOf(cameras[i]), { spheres: values })]),
  );
});

test('surveyed points are culled as tightly as those near zero', () => {
  const [x, y] = [512345.678, 5412345.678];
  const lens = { fx: 460, fy: 460, cx: 376, cy: 240, width: 752, height: 480, near: 1, far: 50 };
  const pose = new THREE.Matrix4().makeTranslation(-x, -y, 0).elements;
  const points = [x, y, 49.999, x, y, 50.001, x + 8.173, y, 10, x + 8.175, y, 10];
  assert.deepEqual([...cull(Frustum.fromIntrinsics(lens, pose), { points })], [0, 2]);
  assert.deepEqual(
    [...cull(Frustum.fromIntrinsics({ ...lens, distortion: [-0.28, 0.07] }, pose), { points })],
    [0, 2, 3],
  );
  const door = [x - 1, y - 1, 10, x + 1, y - 1, 10, x + 1, y + 1, 10, x - 1, y + 1, 10];
  const part = Frustum.fromIntrinsics(lens, pose).through(door).clipped([0, 1, 0, -y]);
  const probes = [
    [0, 1.999],
    [0, 2.001],
    [1, 0.001],
    [1, -0.001],
  ];
  assert.deepEqual(
    probes.map(([east, north]) => part.intersects([x + east, y + north, 20])),
    [true, false, true, false],
  );
  assert.deepEqual([...overlapping([x + 8, y, 10, 0.174], { points })], [2]);
});

test('volumes hold what they should', () => {
  const cases = [
    [ahead.slice(5, 10), [0, 0, -9], [0, 0, -11]],
    [ahead.through([-1, -1, -10, 1, -1, -10, 0, 1, -10]), [0, 1, -20], [0, 3, -20]],
    [ahead.clipped([1, 0, 0, 0]), [1, 0, -5], [-1, 0, -5]],
    [ahead.narrowed(0, -1, 1, 0), [1, -1, -5], [1, 1, -5]],
    [ahead.widened(2), [0, 0, -101], [0, 0, -103]],
    [ahead.widenedByPixels(10, 100, 100), [11, 0, -10], [13, 0, -10]],
    [ahead.shadowCasters({ direction: [0, -1, 0] }), [0, 500, -9], [0, -500, -9]],
    [ahead.shadowCasters({ position: [0, 0, 10], range: 20 }), [0, 0, 9], [0, 0, -11]],
    [ahead.shadowCasters({ position: [0, 0, 0], direction: [0, 0, -1], halfAngle: 0.1 }), [0, 0, -9], [3, 0, -9]],
    [ahead.seenFrom({ position: [0, 0, -50], direction: [0, 0, -1] }).slice(0, 1), [0, 0, -50.5], [0, 0, -49]],
    [ahead.relativeTo([0, 0, -100]), [0, 0, 1], [0, 0, -1]],
    [Frustum.enclosing(ahead, ahead.clipped([0, 1, 0, 0])), [0, -1, -5], [0, -9, -5]],
    [Frustum.fromPlanes([0, 1, 0, -2]), [0, 3, 0], [0, 1, 0]],
    [Frustum.fromMatrix(camera.projectionMatrix.elements, 'minus-one-to-one'), [0, 0, -0.6], [0, 0, -0.4]],
  ];
  for (const [volume, inside, outside] of cases) {
    assert.deepEqual([volume.intersects(inside), volume.intersects(outside)], [true, false], `${inside}`);
  }
  assert.deepEqual([ahead.classify([0, 0, -9, 1]), ahead.classify([0, 0, -9, 1, 1, 9])], ['inside', 'partial']);
  assert.deepEqual([ahead.empty, ahead.slice(200, 300).empty], [false, true]);
});

test('each rule acts, in arrays and in scenes', () => {
  const bounds = {
    spheres: [0, 0, -2, 1.5, 0, 0, -20, 1, 0, 0, -50, 0.01, 104, 104, -104, 5],
    layers: Uint32Array.of(3, 1, 2, 2),
  };
  const scene = new Scene();
  scene.add(bounds);
  for (const [rules, kept] of [
    [{}, [0, 1, 2, 3]],
    [{ exact: true }, [0, 1, 2]],
    [{ layers: 2 }, [0, 2, 3]],
    [{ whollyInside: true }, [1, 2]],
    [{ minDistance: 5, maxDistance: 30 }, [1]],
    [{ maxDistance: 0 }, []],
    [{ viewportHeight: 1000, minPixels: 1 }, [0, 1, 3]],
  ]) {
    assert.deepEqual([...cull({ frustum: ahead, ...rules }, bounds)], kept, Object.keys(rules).join());
    assert.deepEqual(sorted(scene.cull({ frustum: ahead, ...rules })), kept);
  }
  assert.deepEqual({ ...explain(ahead, [0, 0, -110, 1]), amount: 0 }, { reason: 'plane', side: 'far', amount: 0 });
  assert.equal(Math.round(explain({ frustum: ahead, maxDistance: 10 }, [0, 0, -20, 1]).amount), 9);
});

test('levels of detail reach every chunk', () => {
  const scene = new Scene();
  scene.add({ spheres: values });
  for (const run of [(view) => cull(view, { spheres: values }), (view) => scene.cull(view)]) {
    const levels = new Uint8Array(5000);
    for (const i of run({ frustum, viewportHeight: 1000, lod: { thresholds: [20], levels, hysteresis: 0 } })) {
      const pixels = (2 * spheres[i].radius * 866.03) / spheres[i].distanceToPoint(camera.position);
      if (Math.abs(pixels - 20) > 0.1) assert.equal(levels[i], Number(pixels < 20));
    }
  }
});

test('a scene follows its edits', () => {
  const scene = new Scene();
  const handles = scene.add({ spheres: values });
  scene.optimize();
  assert.deepEqual(sorted(scene.cull(frustum)), expected);
  assert.deepEqual(sorted(scene.overlapping([0, 0, 0, 20])), [...overlapping([0, 0, 0, 20], { spheres: values })]);
  scene.remove(handles.subarray(2));
  scene.move(handles.subarray(0, 2), { boxes: [-1, -1, -9, 1, 1, -8, -1, -1, -5, 1, 1, -4] });
  scene.setLayers(handles[1], 2);
  const hit = scene.raycast([0, 0, 0], [0, 0, -2], { layers: 1 });
  assert.deepEqual([scene.size, hit.id, Math.round(hit.distance)], [2, 0, 4]);
  assert.equal(scene.raycast([0, 0, 0], [0, 0, -1], { maxDistance: 3 }), undefined);
  assert.throws(() => scene.remove(handles[9]), /stale/);
  scene.clear();
  scene.add({ points: [0, 0, -5] }, [77]);
  assert.deepEqual([...scene.cull(ahead)], [77]);
  scene.free();
  scene.free();
  assert.throws(() => scene.size, /was freed/);
});

test('occluders hide, move, and keep their mesh', () => {
  const wall = new OccluderMesh([-4, -4, 0, 4, -4, 0, 4, 4, 0, -4, 4, 0], [0, 1, 2, 0, 2, 3]);
  const at = (x, z) => new THREE.Matrix4().makeTranslation(x, 0, z).elements;
  const [occluders, occlusion] = [new Occluders(), new Occlusion()];
  const handle = occluders.add(wall, at(0, -10));
  wall.free();
  new OccluderMesh([0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, 2]); // would take its memory
  occluders.add([-1, -1, -1, 1, 1, 1], at(7, -10));
  const kept = () => (
    occlusion.draw(ahead, occluders),
    [...cull({ frustum: ahead, occlusion }, { points: [0, 0, -5, 0, 0, -30, 21, 0, -30] })]
  );
  assert.deepEqual(kept(), [0]);
  occluders.move(handle, at(0, -3));
  assert.deepEqual(kept(), []);
  occluders.remove(handle);
  assert.deepEqual([kept(), occluders.size], [[0, 1], 1]);
  assert.throws(() => cull({ frustum, occlusion }, { points: [0, 0, 0] }), /drawn for another eye/);
});

test('mistakes are named', () => {
  assert.throws(() => cull(frustum, { spheres: [1, 2, 3] }), /spheres must have 4 values, not 3/);
  assert.throws(() => cull(frustum, { cubes: [] }), /\{ points \}, \{ spheres \} and \{ boxes \}/);
  assert.throws(() => cull(camera, { points: [] }), /must be a Frustum/);
  assert.throws(() => cull({ frustum, minPixels: 2 }, { spheres: values }), /viewport/);
  assert.throws(() => cull(frustum, { spheres: values, matrices: new Float32Array(32) }), /matrices must have 80000/);
  assert.throws(() => Frustum.fromMatrix(camera.projectionMatrix.elements), /depth must be/);
  assert.throws(() => Frustum.fromMatrix(new Array(16).fill(NaN), 'zero-to-one'), /NaN/);
  assert.throws(() => new OccluderMesh([0, 0, 0], [0, 1, 2]), /vertex that does not exist/);
});

test('a scene that is garbage is freed', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const sizes = [];
  for (let round = 0; round < 12; round++) {
    for (let i = 0; i < 20; i++) new Scene().add({ spheres: values });
    collect();
    await setTimeout(1);
    sizes.push(native.memory.buffer.byteLength);
  }
  assert.ok(sizes.at(-1) < 2 * sizes[1]);
});

test('arrays outlive growing memory, and running out of it throws', () => {
  const scene = new Scene();
  const handles = scene.add({ spheres: values });
  const kept = cull(frustum, { spheres: values });
  const blocks = [];
  for (let size = 2 ** 28; size > 1000; size /= 2) for (let block; (block = native.malloc(size));) blocks.push(block);
  native.free(blocks.shift());
  blocks.unshift(native.malloc(2 ** 28 - 2 ** 23)); // what is left holds the arguments, but not the scene
  assert.throws(() => scene.add({ spheres: new Float32Array(4 * 200_000) }), {
    name: 'RangeError',
    message: /cannot add/,
  });
  assert.throws(() => scene.add({ spheres: new Float32Array(4 * 2_000_000) }), {
    name: 'RangeError',
    message: /cannot allocate/,
  });
  for (const block of blocks) native.free(block);
  assert.deepEqual([[...kept], sorted(scene.cull(frustum))], [expected, expected]);
  scene.remove(handles);
  assert.equal(scene.size, 0);
});
