// What cameras, lights and rays reach, in the space that a mesh's instance matrices lead to.
import {
  type ArrayCamera,
  type Camera,
  type Light,
  type LightShadow,
  Matrix4,
  type Object3D,
  type PerspectiveCamera,
  type PointLight,
  type Ray,
  Vector3,
  WebGPUCoordinateSystem,
} from 'three';

import { type Depth, FrustaError, Frustum } from '../index.js';

/** Absent if the matrices define no view, as in a window of no height or for a mesh that is scaled to nothing. */
function fromMatrices(view: Matrix4, mesh: Object3D, projection: Matrix4, depth: Depth): Frustum | undefined {
  try {
    return Frustum.fromMatrices(view.clone().multiply(mesh.matrixWorld).elements, projection.elements, depth);
  } catch (error) {
    if (error instanceof FrustaError) return undefined;
    throw error;
  }
}

export function frustumOf(camera: Camera, mesh: Object3D): Frustum | undefined {
  const zeroToOne = camera.coordinateSystem === WebGPUCoordinateSystem || camera.reversedDepth;
  return fromMatrices(
    camera.matrixWorldInverse,
    mesh,
    camera.projectionMatrix,
    zeroToOne ? 'zero-to-one' : 'minus-one-to-one',
  );
}

/** The cameras that a renderer draws with, such as the two eyes of a headset. */
export function eyesOf(camera: Camera): Camera[] {
  const { cameras } = camera as Partial<ArrayCamera>;
  return cameras?.length ? cameras : [camera];
}

/** It changes whenever `frustumOf` would. */
export function keyOf(camera: Camera, mesh: Object3D): number[] {
  return [...camera.matrixWorldInverse.elements, ...camera.projectionMatrix.elements, ...mesh.matrixWorld.elements];
}

export function sameKey(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((value, i) => value === b[i]);
}

export function rootOf(object: Object3D): Object3D {
  return object.parent ? rootOf(object.parent) : object;
}

export function shadowLightsOf(mesh: Object3D): Object3D[] {
  const lights: Object3D[] = [];
  rootOf(mesh).traverseVisible((object) => {
    if (object.castShadow && (object as Light).isLight) lights.push(object);
  });
  return lights;
}

/** Those draw every mesh that receives shadows into the map too. It is not known until the map is made. */
export function mayUseVarianceShadows(lights: readonly Object3D[]): boolean {
  return lights.some((light) => {
    const { shadow } = light as { shadow?: LightShadow };
    return !shadow?.map || shadow.mapPass !== null;
  });
}

/** Whether the camera mirrors the picture, so that a renderer draws the other side of each triangle. */
export function mirrors({ projectionMatrix: { elements: p }, matrixWorldInverse }: Camera): boolean {
  return (p[0] * p[5] - p[1] * p[4]) * matrixWorldInverse.determinant() < 0;
}

/** All that a light's shadow map holds, so a map that is kept for many frames is whole too. Absent if it is not known. */
export function shadowFrustumOf(light: Object3D, mesh: Object3D): Frustum | undefined {
  const { shadow, target } = light as { shadow?: LightShadow<PerspectiveCamera>; target?: Object3D };
  if (!shadow) return undefined;
  light.updateWorldMatrix(true, false);
  if ((light as PointLight).isPointLight) {
    const reach = (light as PointLight).distance || shadow.camera.far;
    const toLight = new Matrix4().copyPosition(light.matrixWorld).invert();
    return fromMatrices(toLight, mesh, new Matrix4().makeScale(1 / reach, 1 / reach, 1 / reach), 'minus-one-to-one');
  }
  if (shadow.getViewportCount() > 1) return undefined;
  // As the renderer is about to do.
  if (target?.parent) target.updateWorldMatrix(true, false);
  if (!shadow.map) shadow.camera.updateProjectionMatrix();
  shadow.updateMatrices(light as Light);
  return frustumOf(shadow.camera, mesh);
}

/** A narrow pyramid around a ray. */
export function frustumAround(ray: Ray, mesh: Object3D): Frustum | undefined {
  const up = Math.abs(ray.direction.y) < 0.9 ? new Vector3(0, 1, 0) : new Vector3(1, 0, 0);
  const view = new Matrix4().lookAt(new Vector3(), ray.direction, up).setPosition(ray.origin).invert();
  const projection = new Matrix4().set(1e4, 0, 0, 0, 0, 1e4, 0, 0, 0, 0, -1, 0, 0, 0, -1, 0);
  return fromMatrices(view, mesh, projection, 'zero-to-one');
}

/** The most that a matrix lengthens anything, or a little more if it shears. */
export function stretchOf(matrix: Matrix4, by: 'rows' | 'columns'): number {
  const source = by === 'rows' ? matrix.clone().transpose() : matrix;
  const axes = [0, 1, 2].map((i) => new Vector3().setFromMatrixColumn(source, i));
  return Math.sqrt(Math.max(...axes.map((a) => axes.reduce((sum, b) => sum + Math.abs(a.dot(b)), 0))));
}
