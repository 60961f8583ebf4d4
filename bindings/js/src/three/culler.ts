import type { BatchedMesh, Camera, InstancedMesh } from 'three';

import { FrustaError } from '../index.js';
import { BatchedDriver } from './batched.js';
import { drivers } from './drivers.js';
import { InstancedDriver } from './instanced.js';
import { canBeHidden } from './materials.js';
import type { CullerOptions } from './options.js';
import { Selection } from './selection.js';

/** Culls each instance of a mesh. The mesh's own calls, such as `setMatrixAt`, go on taking the instances' own numbers. */
export class InstanceCuller<Mesh extends InstancedMesh | BatchedMesh = InstancedMesh> {
  /** They may change between updates, unless they are read-only. */
  readonly options: CullerOptions;
  /** How many instances the last update found in view. */
  visibleCount = 0;
  #driver: InstancedDriver | BatchedDriver | undefined;

  constructor(
    readonly mesh: Mesh,
    options: CullerOptions = {},
  ) {
    const instanced = 'isInstancedMesh' in mesh;
    if (!instanced && !('isBatchedMesh' in mesh))
      throw new FrustaError('the mesh must be an InstancedMesh or a BatchedMesh');
    if (drivers.has(mesh)) throw new FrustaError('the mesh has a culler already');
    options.levels?.forEach(({ pixels, geometry }, i, levels) => {
      if (!(pixels > 0 && (i === 0 || pixels < levels[i - 1].pixels))) {
        throw new FrustaError('the pixels of the levels must be above 0, from large to small');
      }
      if ('isBufferGeometry' in geometry !== instanced) {
        throw new FrustaError(
          `a level's geometry must be ${instanced ? 'a BufferGeometry' : 'an array of geometry ids'}`,
        );
      }
    });
    this.options = { ...options };
    const selection = new Selection(mesh, this.options);
    this.#driver = instanced
      ? new InstancedDriver(mesh as InstancedMesh, selection)
      : new BatchedDriver(mesh as BatchedMesh, selection);
    drivers.set(mesh, this.#driver);
  }

  /**
   * A mesh that has every instance at its own number. To write many at once, write to its `instanceMatrix`,
   * `instanceColor` or `geometry.attributes`, and set their `needsUpdate`. Its `count` is how many instances there are.
   */
  get source(): Mesh {
    return this.#live.source as Mesh;
  }

  /**
   * Call it before each frame, after everything has moved. Pass every camera that draws the mesh in that frame, such
   * as a mirror's. `levels` and `minPixels` need the height of the viewport in pixels.
   */
  update(camera: Camera | readonly Camera[], viewportHeight?: number): void {
    const driver = this.#live;
    const cameras = [camera].flat();
    if (cameras.length === 0 || !cameras.every((each) => (each as Camera | undefined)?.isCamera)) {
      throw new FrustaError('update() takes a camera, or an array of them');
    }
    for (const object of [this.mesh, ...cameras]) object.updateWorldMatrix(true, false);
    driver.selection.viewportHeight = viewportHeight;
    const materials = [this.mesh.material, ...(this.options.levels ?? []).map((level) => level.material ?? null)];
    this.visibleCount = driver.update(cameras, materials.flat().every(canBeHidden));
  }

  /** Gives the mesh all its instances back, and frees the culler's memory. */
  dispose(): void {
    if (!this.#driver) return;
    this.#driver.dispose();
    this.#driver.selection.instances.dispose();
    drivers.delete(this.mesh);
    this.#driver = undefined;
  }

  get #live(): InstancedDriver | BatchedDriver {
    if (!this.#driver) throw new FrustaError('this InstanceCuller was disposed');
    return this.#driver;
  }
}
