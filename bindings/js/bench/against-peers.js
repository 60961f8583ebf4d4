// Times frusta beside three's BatchedMesh and InstancedMesh2, with no renderer. All cull the same spheres.
import { cpus } from 'node:os';

import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import { cull, Frustum, IndexList, init, Scene } from 'frusta';
import { InstanceCuller } from 'frusta/three';
import * as THREE from 'three';

await init();
const COUNT = Number(process.argv[2] ?? 500_000);
const geometry = new THREE.BoxGeometry();
const material = new THREE.MeshBasicMaterial();
const camera = new THREE.PerspectiveCamera(60, 16 / 9, 0.1, 1000);
camera.updateMatrixWorld();

const instanced = new THREE.InstancedMesh(geometry, material, COUNT);
const instanced2 = new InstancedMesh2(geometry.clone(), material, { capacity: COUNT });
instanced2.instanceIndex ??= { array: new Uint32Array(COUNT) }; // a renderer would make it
const [batched, ownBatched] = [0, 1].map(() => new THREE.BatchedMesh(COUNT, 24, 36, material));
for (const mesh of [batched, ownBatched]) mesh.addGeometry(geometry);
batched.sortObjects = false;
THREE.MathUtils.seededRandom(1);
const random = (low, high) => low + (high - low) * THREE.MathUtils.seededRandom();
instanced2.addInstances(COUNT, (instance, i) => {
  instance.position.set(random(-1000, 1000), random(-1000, 1000), random(-1000, 1000));
  instance.quaternion.setFromEuler(new THREE.Euler(random(0, 6), random(0, 6), 0));
  instance.scale.setScalar(random(0.5, 4));
  const matrix = new THREE.Matrix4().compose(instance.position, instance.quaternion, instance.scale);
  instanced.setMatrixAt(i, matrix);
  for (const mesh of [batched, ownBatched]) mesh.setMatrixAt(mesh.addInstance(0), matrix);
});

/** Each returns how many it kept. They take turns, and the best time of each counts. */
function compare(work, peer, goal, own, other, rounds = 30) {
  const best = [Infinity, Infinity];
  const kept = [];
  for (let round = 0; round < rounds; round++) {
    [own, other].forEach((run, i) => {
      const start = performance.now();
      kept[i] = run();
      best[i] = Math.min(best[i], performance.now() - start);
    });
  }
  // A tree of boxes keeps a few more or fewer than a test of spheres.
  if (Math.abs(kept[0] / kept[1] - 1) > 0.01) throw new Error(`${work}: ${kept[0]} kept, and ${kept[1]} by ${peer}`);
  const [ours, theirs] = best.map((time) => ((time * 1e6) / COUNT).toPrecision(3));
  console.log(
    `| ${work} | ${Number(ours)} | ${peer} | ${Number(theirs)} | ${(theirs / ours).toFixed(1)}x | ${goal}x |`,
  );
}

const culler = new InstanceCuller(instanced);
const batchedCuller = new InstanceCuller(ownBatched);
const bounds = { spheres: Float32Array.of(0, 0, 0, Math.sqrt(0.75)), matrices: culler.source.instanceMatrix.array };
const frustum = () =>
  Frustum.fromMatrices(camera.matrixWorldInverse.elements, camera.projectionMatrix.elements, 'minus-one-to-one');
const list = new IndexList();

function update(which) {
  which.update(camera);
  return which.visibleCount;
}
function allMoving() {
  culler.source.instanceMatrix.needsUpdate = true;
  return update(culler);
}
function cullInstanced2() {
  instanced2.performFrustumCulling(camera);
  return instanced2.count;
}
function cullBatched() {
  batched.onBeforeRender({}, null, camera, batched.geometry, material);
  return batched._multiDrawCount;
}

console.log(
  `${cpus()[0].model}, Node ${process.version}, three ${THREE.REVISION}, ${COUNT.toLocaleString('en')} instances\n`,
);
console.log('| Work | frusta, ns each | Peer | ns each | Ratio | Goal |\n| --- | --- | --- | --- | --- | --- |');
compare('Moving, to a list', "InstancedMesh2's scan", 5, () => cull(frustum(), bounds, list).length, cullInstanced2);
compare('Moving, to an InstancedMesh', "InstancedMesh2's scan", 5, allMoving, cullInstanced2);
compare('Moving, to an InstancedMesh', 'BatchedMesh', 10, allMoving, cullBatched);
const batchedMoving = () => ((ownBatched._matricesTexture.needsUpdate = true), update(batchedCuller));
compare('Moving, to a BatchedMesh', 'BatchedMesh', 10, batchedMoving, cullBatched);

let scene;
function build() {
  scene?.free();
  scene = new Scene();
  scene.add(bounds);
  scene.optimize();
  return scene.size;
}
compare('Building a tree', "InstancedMesh2's tree", 15, build, () => (instanced2.computeBVH(), COUNT), 4);
compare(
  'At rest, to a list',
  "InstancedMesh2's tree",
  15,
  () => scene.cull(frustum(), list).length,
  cullInstanced2,
  100,
);
// The same instances again would not be copied, so one of them is said to move.
const matrix = instanced.getMatrixAt(0, new THREE.Matrix4());
const atRest = () => (instanced.setMatrixAt(0, matrix), update(culler));
compare('At rest, to an InstancedMesh', "InstancedMesh2's tree", 2, atRest, cullInstanced2, 200);
