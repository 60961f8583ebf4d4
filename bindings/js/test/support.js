import * as THREE from 'three';

export function seeded(seed) {
  return (low, high) => low + ((high - low) * (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0)) / 2 ** 32;
}

export function makeCamera(position = [0, 0, 0], yaw = 0) {
  const camera = new THREE.PerspectiveCamera(60, 1.5, 0.5, 80);
  camera.position.set(...position);
  camera.rotation.y = yaw;
  camera.updateMatrixWorld();
  return camera;
}

/** What three's own planes keep of these spheres. */
export function seenBy(camera, spheres) {
  const matrix = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
  const frustum = new THREE.Frustum().setFromProjectionMatrix(matrix, camera.coordinateSystem, camera.reversedDepth);
  return spheres.flatMap((sphere, i) => (frustum.intersectsSphere(sphere) ? [i] : []));
}

export function randomMatrices(count, seed = 1) {
  const random = seeded(seed);
  return Array.from({ length: count }, () =>
    new THREE.Matrix4()
      .makeRotationY(random(0, 6))
      .scale(new THREE.Vector3().setScalar(random(0.2, 2)))
      .setPosition(random(-70, 70), random(-30, 30), random(-70, 70)),
  );
}

export const sorted = (values) => [...values].sort((a, b) => a - b);
