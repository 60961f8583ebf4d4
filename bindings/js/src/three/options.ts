import type { BufferGeometry, Material, Object3D } from 'three';

import type { MeshOccluders } from './occluders.js';

/** A simpler shape for the instances that are small on screen. */
export interface Level {
  /** It is used below this size across. */
  pixels: number;
  /** For a BatchedMesh, an array that gives the simpler geometry's id for each geometry's id. */
  geometry: BufferGeometry | ArrayLike<number>;
  /** For an InstancedMesh. The default is the mesh's own. */
  material?: Material | Material[];
}

export interface CullerOptions {
  /** While it is false, every instance is drawn. */
  enabled?: boolean;
  occluders?: MeshOccluders;
  /** Instances wholly beyond it are not drawn, and cast no shadow. */
  maxDistance?: number;
  /** Instances that are smaller across are not drawn. */
  minPixels?: number;
  /** The lights whose shadows the mesh casts. By default they are searched for in its scene, in each update. */
  lights?: readonly Object3D[];
  /** From large to small. It is read once. */
  readonly levels?: readonly Level[];
  /** Spheres are quicker to test. Boxes fit long and flat shapes better, and so more of those are hidden. */
  readonly bounds?: 'sphere' | 'box';
  /** How far a shader may move a vertex, in the geometry's units. */
  readonly padding?: number;
}
