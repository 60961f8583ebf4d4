import type { BatchedMesh, InstancedMesh, Object3D } from 'three';

import type { Selection } from './selection.js';

/** The meshes that have a culler. */
export const drivers = new WeakMap<Object3D, { source: InstancedMesh | BatchedMesh; selection: Selection }>();
