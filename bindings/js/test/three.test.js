import assert from 'node:assert/strict';
import { test } from 'node:test';

import { init } from 'frusta';
import { InstanceCuller, MeshOccluders } from 'frusta/three';
import * as THREE from 'three';

import { makeCamera, randomMatrices, seeded, seenBy, sorted } from './support.js';

await init();

const material = new THREE.MeshBasicMaterial();
const at = (x, y, z) => new THREE.Matrix4().makeTranslation(x, y, z);
const range = (count) => Array.from({ length: count }, (_, i) => i);

/** Each instance has its number in the attribute `id`. */
function instanced(matrices, geometry = new THREE.BoxGeometry()) {
  const mesh = new THREE.InstancedMesh(geometry, material, matrices.length);
  matrices.forEach((matrix, i) => mesh.setMatrixAt(i, matrix));
  geometry.setAttribute('id', new THREE.InstancedBufferAttribute(Float32Array.from(range(matrices.length)), 1));
  return mesh;
}

function batched(matrices) {
  const mesh = new THREE.BatchedMesh(matrices.length + 5, 500, 1000, material);
  mesh.addGeometry(new THREE.BoxGeometry());
  mesh.addGeometry(new THREE.BoxGeometry(5, 5, 5));
  for (const matrix of matrices) mesh.setMatrixAt(mesh.addInstance(0), matrix);
  return mesh;
}

function drawn(mesh) {
  if (mesh.isBatchedMesh) return [...mesh._indirectTexture.image.data.subarray(0, mesh._multiDrawCount)];
  return [...mesh.geometry.attributes.id.array.subarray(0, mesh.count)];
}

function expected(camera, mesh, matrices) {
  const sphere = new THREE.Sphere(new THREE.Vector3(), Math.sqrt(0.75));
  return seenBy(
    camera,
    matrices.map((matrix) => sphere.clone().applyMatrix4(matrix).applyMatrix4(mesh.matrixWorld)),
  );
}

function assertMatrices(mesh, matrices) {
  const wanted = Float32Array.from(drawn(mesh).flatMap((id) => matrices[id].elements));
  assert.deepEqual(mesh.instanceMatrix.array.subarray(0, wanted.length), wanted);
}

for (const make of [instanced, batched]) {
  test(`${make.name}: what is drawn follows the camera, the mesh and any share of movers`, () => {
    const matrices = randomMatrices(4000);
    const mesh = make(matrices);
    new THREE.Group().add(mesh).scale.setScalar(0.8);
    const culler = new InstanceCuller(mesh);
    const random = seeded(2);
    for (let frame = 0; frame < 45; frame++) {
      const camera = makeCamera([0, 0, frame], frame);
      mesh.rotation.x = frame / 7;
      for (const matrix of randomMatrices([0, 20, 0, 3000, 4000][frame] ?? 20, frame + 5)) {
        const id = Math.floor(random(0, 4000));
        mesh.setMatrixAt(id, (matrices[id] = matrix));
      }
      culler.update(camera);
      const [kept, wanted] = [drawn(mesh), expected(camera, mesh, matrices)];
      assert.deepEqual(
        kept.filter((id) => wanted.includes(id)),
        wanted,
        `frame ${frame}`,
      );
      assert.ok(kept.length <= wanted.length + 2 && culler.visibleCount === kept.length);
      if (mesh.isInstancedMesh) assertMatrices(mesh, matrices);
    }
  });

  test(`${make.name}: the depth range comes from the camera`, () => {
    const mesh = make([at(0, 0, -12), at(0, 0, -8), at(0, 0, -79), at(0, 0, -90)]);
    const culler = new InstanceCuller(mesh);
    for (const camera of [makeCamera(), new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 80)]) {
      for (const system of [THREE.WebGLCoordinateSystem, THREE.WebGPUCoordinateSystem]) {
        for (const reversed of [false, true]) {
          Object.assign(camera, {
            near: 10,
            coordinateSystem: system,
            _reversedDepth: reversed,
          }).updateProjectionMatrix();
          culler.update(camera);
          assert.deepEqual(drawn(mesh), [0, 2]);
        }
      }
    }
    Object.assign(mesh.scale, { x: 0, y: 0 });
    culler.update(makeCamera());
    assert.equal(drawn(mesh).length, 4);
  });

  test(`${make.name}: picking gives the instance's own number`, () => {
    const matrices = randomMatrices(3000);
    const [mesh, whole] = [make(matrices), make(matrices)];
    new InstanceCuller(mesh).update(makeCamera());
    for (const id of [5, 700, 2999]) {
      const ray = new THREE.Raycaster(
        new THREE.Vector3(),
        new THREE.Vector3().setFromMatrixPosition(matrices[id]).normalize(),
      );
      const [own, theirs] = [mesh, whole].map((each) =>
        ray.intersectObject(each).map((hit) => hit.instanceId ?? hit.batchId),
      );
      assert.ok(own.includes(id));
      assert.deepEqual(own, theirs);
    }
  });

  test(`${make.name}: only opaque, visible occluders hide`, () => {
    const mesh = make([at(0, 0, -5), at(0, 0, -30)]);
    const wall = new THREE.Mesh(new THREE.PlaneGeometry(8, 8), new THREE.MeshBasicMaterial());
    const scene = new THREE.Scene().add(mesh, wall);
    wall.position.z = -10;
    const culler = new InstanceCuller(mesh, { occluders: new MeshOccluders([wall]) });
    const camera = makeCamera();
    const count = () => (culler.update(camera), drawn(mesh).length);
    assert.equal(count(), 1);
    for (const [object, name, value] of [
      [wall.material, 'transparent', true],
      [wall.material, 'alphaTest', 0.5],
      [wall.material, 'colorWrite', false],
      [material, 'depthFunc', THREE.GreaterDepth],
      [camera.projectionMatrix.elements, 0, -1],
      [wall.material, 'side', THREE.BackSide],
      [wall.geometry.drawRange, 'count', 3],
      [wall.layers, 'mask', 2],
      [wall, 'visible', false],
      [wall.position, 'x', 6],
      [mesh.position, 'x', 14],
    ]) {
      const before = object[name];
      object[name] = value;
      assert.ok((count(), drawn(mesh).includes(1)), name);
      object[name] = before;
      assert.equal(count(), 1, name);
    }
    scene.remove(wall);
    assert.equal(count(), 2);
  });
}

test('every kind of attribute goes with its instance', () => {
  const matrices = randomMatrices(300);
  const mesh = instanced(matrices);
  const pairs = new THREE.InstancedInterleavedBuffer(
    Uint8Array.from(range(900), (i) => i % 251),
    3,
  );
  mesh.geometry.setAttribute('first', new THREE.InterleavedBufferAttribute(pairs, 1, 0));
  mesh.geometry.setAttribute('second', new THREE.InterleavedBufferAttribute(pairs, 2, 1));
  const culler = new InstanceCuller(mesh);
  culler.update(makeCamera());
  for (const id of range(300)) {
    mesh.setColorAt(id, new THREE.Color(id / 512, 0, 0));
    mesh.setMorphAt(id, { morphTargetInfluences: [id] });
  }
  mesh.instanceColor.needsUpdate = true;
  mesh.geometry.setAttribute(
    'late',
    new THREE.InstancedBufferAttribute(
      Int16Array.from(range(300), (i) => -i),
      1,
    ),
  );
  culler.update(makeCamera([0, 0, 0], 2));
  assert.ok(mesh.count > 20);
  drawn(mesh).forEach((id, i) => {
    const { second, late } = mesh.geometry.attributes;
    const values = [
      second.getY(i),
      -late.getX(i) || 0,
      mesh.instanceColor.getX(i) * 512,
      mesh.morphTexture.image.data[2 * i + 1],
    ];
    assert.deepEqual(values, [(3 * id + 2) % 251, id, id, id]);
  });
  const color = new THREE.Color();
  mesh.getColorAt(299, color);
  assert.equal(color.r * 512, 299);
  culler.dispose();
  assert.deepEqual(drawn(mesh), range(300));
  assertMatrices(mesh, matrices);
  assert.throws(() => culler.update(makeCamera()), /disposed/);
});

test('bulk edits go to the source, and those to the mesh are refused', () => {
  const mesh = instanced(randomMatrices(3000));
  const culler = new InstanceCuller(mesh);
  const camera = makeCamera();
  culler.update(camera);
  const { version } = mesh.instanceMatrix;
  culler.update(camera);
  assert.equal(mesh.instanceMatrix.version, version, 'nothing changed, so nothing is uploaded');

  const matrices = randomMatrices(3000, 9);
  culler.source.instanceMatrix.set(matrices.flatMap((matrix) => matrix.elements)).needsUpdate = true;
  for (const count of [3000, 2500, 2800]) {
    mesh.count = count;
    culler.update(camera);
    assert.deepEqual(drawn(mesh), expected(camera, mesh, matrices.slice(0, count)));
    assertMatrices(mesh, matrices);
  }
  assert.throws(() => mesh.count++, /step culler.source.count/);
  mesh.instanceMatrix.needsUpdate = true;
  culler.update(camera);
  mesh.instanceMatrix.setX(0, 7).needsUpdate = true;
  assert.throws(() => culler.update(camera), /write to culler.source.instanceMatrix/);
  culler.update(camera);
  assertMatrices(mesh, matrices);
});

test('streams may be written before the first update, and replaced or removed at any time', () => {
  const [first, second, third] = [randomMatrices(300), randomMatrices(300, 2), randomMatrices(600, 3)];
  const attributeOf = (matrices) => instanced(matrices).instanceMatrix;
  const mesh = instanced(first);
  const { geometry } = mesh;
  const culler = new InstanceCuller(mesh);
  const check = (matrices) => {
    culler.update(makeCamera());
    assert.deepEqual(drawn(mesh), expected(makeCamera(), mesh, matrices));
    assertMatrices(mesh, matrices);
  };
  mesh.instanceMatrix.array.set(attributeOf(second).array);
  check(second);
  mesh.instanceMatrix = attributeOf(first);
  mesh.setColorAt(0, new THREE.Color());
  check(first);
  mesh.instanceColor = null;
  mesh.geometry = instanced(third).geometry;
  Object.assign(culler.source, { instanceMatrix: attributeOf(third), count: 600 });
  check(third);
  assert.deepEqual([mesh.instanceColor, [...geometry.attributes.id.array]], [null, range(300)]);

  mesh.setMatrixAt(0, third[0]);
  mesh.geometry.attributes.id.setX(0, -1).needsUpdate = true;
  assert.throws(() => culler.update(makeCamera()), /write to culler.source.geometry.attributes.id/);
  mesh.instanceMatrix = attributeOf(third.reverse());
  culler.dispose();
  assertMatrices(mesh, third);
});

test('meshes that share streams, and clones, keep their own instances', () => {
  const matrices = randomMatrices(300);
  const meshes = [instanced(matrices)];
  const { geometry, instanceMatrix } = meshes[0];
  for (const turn of [2, 4]) {
    meshes.push(Object.assign(new THREE.InstancedMesh(geometry, material, 300), { instanceMatrix }));
    meshes.at(-1).rotation.y = turn;
  }
  for (const culled of [1, 2]) {
    const scene = new THREE.Scene().add(...meshes.slice(culled === 1 ? 0 : 2));
    const cullers = [];
    for (const mesh of meshes.slice(0, culled)) {
      cullers.push(new InstanceCuller(mesh));
      cullers.at(-1).update(makeCamera());
    }
    meshes[0].setMatrixAt(7, (matrices[7] = at(culled, 0, -5)));
    for (const culler of cullers) {
      culler.update(makeCamera());
      assert.deepEqual(drawn(culler.mesh), expected(makeCamera(), culler.mesh, matrices));
    }
    for (const mesh of [...meshes, meshes[0].clone()]) assertMatrices(mesh, matrices);
    assert.deepEqual([drawn(meshes[2]), drawn(meshes[0].clone())], [range(300), range(300)]);
    for (const culler of cullers) culler.dispose();
    assert.ok(meshes.every((mesh) => mesh.geometry === geometry && mesh.instanceMatrix === instanceMatrix));
    scene.clear();
  }
});

test('a tree follows the count', () => {
  const matrices = randomMatrices(3000);
  const mesh = instanced(matrices);
  const culler = new InstanceCuller(mesh);
  for (const count of [2200, 3000, 2500, 100, 2900]) {
    mesh.count = count;
    culler.update(makeCamera());
    assert.deepEqual(drawn(mesh), expected(makeCamera(), mesh, matrices.slice(0, count)));
  }
});

test('casters off screen are drawn in shadow passes alone, and a second camera adds its view', () => {
  const mesh = instanced([at(0, 30, -10), at(0, 0, -10), at(0, 0, 50), at(40, 0, 3)]);
  const [sun, lamp] = [new THREE.DirectionalLight(), new THREE.PointLight(0xffffff, 1, 5)];
  new THREE.Scene().add(mesh, sun, lamp);
  sun.position.set(0, 50, 0);
  lamp.position.set(40, 0, 0);
  Object.assign(sun.shadow.camera, { top: 20, bottom: -20 });
  mesh.castShadow = sun.castShadow = lamp.castShadow = true;
  const culler = new InstanceCuller(mesh);
  const { onBeforeShadow } = mesh;
  mesh.onBeforeShadow = () => onBeforeShadow();
  culler.update(makeCamera());
  mesh.onBeforeShadow();
  assert.deepEqual(drawn(mesh), [1, 0, 3]);
  mesh.onAfterShadow();
  assert.deepEqual(drawn(mesh), [1]);
  // Variance shadow maps hold the meshes that only receive shadows too.
  Object.assign(mesh, { castShadow: false, receiveShadow: true });
  for (const [mapPass, casters] of [
    [{}, [1, 0, 3]],
    [null, [1]],
  ]) {
    for (const light of [sun, lamp]) Object.assign(light.shadow, { map: {}, mapPass });
    culler.update(makeCamera());
    mesh.onBeforeShadow();
    assert.deepEqual(drawn(mesh), casters);
  }
  culler.update([makeCamera(), makeCamera([0, 0, 0], Math.PI)]);
  assert.deepEqual(drawn(mesh), [1, 2]);
});

test('levels and rules measure in the world, whatever the scale of the mesh', () => {
  // They are 300, 75, 30 and 21 pixels across.
  const matrices = [5, 20, 50, 70].map((distance) =>
    at(0, 0, -distance / 4).scale(new THREE.Vector3().setScalar(0.25)),
  );
  const [mesh, batch] = [instanced(matrices), batched(matrices)];
  const simple = batch.addGeometry(new THREE.PlaneGeometry());
  const cullers = [new THREE.PlaneGeometry(), [simple]].map(
    (geometry, i) => new InstanceCuller([mesh, batch][i], { levels: [{ pixels: 100, geometry }] }),
  );
  assert.throws(() => cullers[0].update(makeCamera()), /update\(camera, height\)/);
  for (const rules of [{ minPixels: 25 }, { minPixels: 0, maxDistance: 60 }]) {
    for (const culler of cullers) {
      culler.mesh.scale.setScalar(4);
      Object.assign(culler.options, rules);
      culler.update(makeCamera(), 1000);
    }
    assert.deepEqual([drawn(mesh), drawn(mesh.children[0])], [[0], [1, 2]]);
    assertMatrices(mesh.children[0], matrices);
    assert.deepEqual([...batch._multiDrawCounts.subarray(0, batch._multiDrawCount)], [36, 6, 6]);
  }
});

test('a BatchedMesh follows its own edits, and culls for each pass', () => {
  const mesh = batched([at(0, 0, -5), at(0, 0, -9), at(0, 0, 3), at(0, 0, 20)]);
  const culler = new InstanceCuller(mesh);
  const camera = makeCamera();
  const now = () => (culler.update(camera), drawn(mesh));
  let hooks = 0;
  mesh.onBeforeRender = (...values) => (hooks++, THREE.BatchedMesh.prototype.onBeforeRender.apply(mesh, values));
  mesh.setVisibleAt(0, false);
  mesh.setGeometryIdAt(2, 1);
  assert.deepEqual(now(), [1, 2]);
  mesh.deleteInstance(1);
  mesh.setInstanceCount(100);
  assert.deepEqual(now(), [2]);
  mesh.setMatrixAt(mesh.addInstance(0), at(0, 0, -40));
  mesh.setVisibleAt(0, true);
  mesh.onBeforeShadow({}, mesh, camera, makeCamera([0, 0, 10], Math.PI), mesh.geometry, material);
  assert.deepEqual(drawn(mesh), [3]);
  mesh.onBeforeRender({}, null, camera, mesh.geometry, new THREE.MeshBasicMaterial({ transparent: true }));
  assert.deepEqual([drawn(mesh), hooks], [[1, 0, 2], 1]);
  culler.dispose();
  mesh.onBeforeRender({}, null, camera, mesh.geometry, material);
  assert.deepEqual(sorted(drawn(mesh)), [0, 1, 2]);
});
