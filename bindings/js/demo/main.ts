import { init } from 'frusta';
import { InstanceCuller, MeshOccluders } from 'frusta/three';
import * as THREE from 'three';

import { makeCity } from './city.js';
import { Flight } from './flight.js';

const SKY = 0xb4cdea;

function show(id: string, text: string): void {
  (document.getElementById(id) as HTMLElement).textContent = text;
}

function checkbox(id: string): HTMLInputElement {
  return document.getElementById(id) as HTMLInputElement;
}

function makeSun(): THREE.DirectionalLight {
  const sun = new THREE.DirectionalLight(0xfff2dd, 2.5);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.normalBias = 0.3;
  Object.assign(sun.shadow.camera, { left: -150, right: 150, top: 150, bottom: -150 });
  return sun;
}

async function main(): Promise<void> {
  const canvas = document.querySelector('canvas') as HTMLCanvasElement;
  const context = canvas.getContext('webgl2', { antialias: true });
  if (!context) throw new Error('this browser has no WebGL 2');
  await init();

  const renderer = new THREE.WebGLRenderer({ canvas, context });
  renderer.shadowMap.enabled = true;
  const camera = new THREE.PerspectiveCamera(60, 1, 0.5, 1800);
  const flight = new Flight(camera, canvas, checkbox('fly'));
  const { buildings, trees, ground } = makeCity();
  const sun = makeSun();
  const scene = new THREE.Scene().add(
    buildings,
    trees,
    ground,
    sun,
    sun.target,
    new THREE.HemisphereLight(SKY, 0x554433, 1.6),
  );
  scene.background = new THREE.Color(SKY);
  scene.fog = new THREE.Fog(SKY, 200, camera.far);

  const total = buildings.count + trees.count;
  const occluders = new MeshOccluders([buildings], { objects: total });
  const cullers = [buildings, trees].map((mesh) => new InstanceCuller(mesh, { bounds: 'box', occluders }));
  for (const culler of cullers) culler.update(camera); // builds their trees
  show('total', total.toLocaleString('en'));
  show('message', 'Drag to look, and move with W, A, S, D, Q and E.');

  let before = performance.now();
  let drawnFor = '';
  let drewBefore = false;
  renderer.setAnimationLoop(() => {
    const now = performance.now();
    const frameTime = now - before;
    before = now;
    flight.step(Math.min(frameTime / 1000, 0.1));
    const culls = checkbox('frustum').checked;
    checkbox('occlusion').disabled = !culls;
    const state = [
      ...camera.position,
      ...camera.quaternion,
      culls,
      checkbox('occlusion').checked,
      innerWidth,
      innerHeight,
    ].join();
    show('frame', drewBefore ? `${frameTime.toFixed(1)} ms` : 'at rest');
    drewBefore = state !== drawnFor;
    if (!drewBefore) return;
    drawnFor = state;

    if (canvas.width !== innerWidth || canvas.height !== innerHeight) renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
    sun.target.position.set(camera.position.x, 0, camera.position.z - 80);
    sun.position.set(70, 200, 110).add(sun.target.position);

    const start = performance.now();
    for (const culler of cullers) {
      culler.options.enabled = culls;
      culler.options.occluders = checkbox('occlusion').checked ? occluders : undefined;
      culler.update(camera);
    }
    show('culling', `${(performance.now() - start).toFixed(1)} ms`);
    renderer.render(scene, camera);
    show('drawn', (buildings.count + trees.count).toLocaleString('en'));
  });
}

main().catch((error: unknown) => {
  show('message', `The demo cannot run: ${error instanceof Error ? error.message : String(error)}.`);
});
