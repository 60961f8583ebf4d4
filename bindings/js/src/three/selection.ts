import { type Box3, type Camera, type Object3D, Sphere, Vector3 } from 'three';

import { Frustum, FrustaError, type View } from '../index.js';
import { eyesOf, frustumOf, shadowFrustumOf, stretchOf } from './frusta.js';
import { Instances } from './instances.js';
import type { CullerOptions } from './options.js';

/** The instances to draw, ascending, and after them those that only cast shadows. */
export interface Chosen {
  ids: Uint32Array;
  visible: number;
}

/** Chooses among the instances of one mesh. */
export class Selection {
  readonly instances: Instances;
  /** Each instance's level of detail, if there are any. */
  levels = new Uint8Array(0);
  viewportHeight: number | undefined;

  #ids = new Uint32Array(0);
  #bits = [new Int32Array(0), new Int32Array(0)];

  constructor(
    readonly mesh: Object3D,
    readonly options: CullerOptions,
  ) {
    this.instances = new Instances(options.bounds ?? 'sphere');
  }

  /** Whether it may leave out or simplify an instance that is in view. */
  get hasRules(): boolean {
    const { levels, minPixels, maxDistance = Infinity } = this.options;
    return Boolean(levels?.length) || Boolean(minPixels) || maxDistance < Infinity;
  }

  /** The local bound that holds these, with the padding. */
  boundOf(spheres: Sphere[], boxes: Box3[]): number[] {
    const { padding = 0 } = this.options;
    const sphere = spheres.reduce((all, one) => all.union(one), new Sphere());
    // Enough for the rounding to float.
    const margin = padding + 2 ** -22 * (sphere.center.length() + Math.abs(sphere.radius) + padding);
    if (this.instances.shape === 'sphere') return [...sphere.center, sphere.radius + margin];
    const box = boxes
      .reduce((all, one) => all.union(one), boxes[0].clone())
      .expandByVector(new Vector3().setScalar(margin));
    return [...box.min, ...box.max];
  }

  /** The result lasts until the next call. */
  choose(cameras: readonly Camera[], lights: readonly Object3D[], occludes: boolean): Chosen {
    this.#reserve();
    const seen = cameras.flatMap(eyesOf).map((eye) => this.#viewOf(eye, occludes));
    return this.#find(
      seen,
      lights.map((light) => castersIn(shadowFrustumOf(light, this.mesh), seen[0])),
    );
  }

  /** Those that one pass of a shadow map draws. */
  casters(shadowCamera: Camera, viewer: Camera): Chosen {
    this.#reserve();
    const frustum = this.options.enabled === false ? undefined : frustumOf(shadowCamera, this.mesh);
    return this.#find([castersIn(frustum, this.#viewOf(eyesOf(viewer)[0], false))], []);
  }

  #reserve(): void {
    const { count, matrices } = this.instances;
    if (this.#ids.length < count) {
      this.#ids = new Uint32Array(matrices.length / 16);
      this.#bits = this.#bits.map(() => new Int32Array(Math.ceil(this.#ids.length / 32)));
      if (this.options.levels?.length) this.levels = new Uint8Array(this.#ids.length);
    }
  }

  #find(seen: View[], casting: View[]): Chosen {
    const { lists, ascending } = this.instances.find([...seen, ...casting]);
    if (lists.length === 1 && ascending) return { ids: lists[0], visible: lists[0].length };

    const [visible, casters] = this.#bits;
    lists.forEach((list, view) => {
      mark(view < seen.length ? visible : casters, list);
    });
    if (casting.length > 0) for (let i = 0; i < casters.length; i++) casters[i] &= ~visible[i];
    const first = drain(visible, this.#ids, 0);
    return {
      ids: this.#ids.subarray(0, casting.length > 0 ? drain(casters, this.#ids, first) : first),
      visible: first,
    };
  }

  #viewOf(camera: Camera, occludes: boolean): View {
    const { enabled = true, occluders, minPixels, levels } = this.options;
    const frustum = enabled ? frustumOf(camera, this.mesh) : undefined;
    if (!frustum) {
      this.levels.fill(0);
      return { frustum: Frustum.fromPlanes([]) };
    }
    const view: View = { frustum };
    if (occludes && occluders) view.occlusion = occluders.drawnFor(camera, this.mesh, frustum, this.instances.count);
    if (!this.hasRules) return view;

    // The rules measure in the mesh's space, so they allow for its scale.
    const shrink = stretchOf(this.mesh.matrixWorld.clone().invert(), 'rows');
    view.maxDistance = (this.options.maxDistance ?? Infinity) * shrink;
    if (!minPixels && !levels?.length) return view;
    if (this.viewportHeight === undefined) {
      throw new FrustaError('levels and minPixels need the height in pixels: call update(camera, height)');
    }
    view.viewportHeight =
      Math.max(this.viewportHeight, 1) * (shrink * stretchOf(this.mesh.matrixWorld, 'columns')) ** 2;
    view.minPixels = minPixels;
    if (levels?.length) view.lod = { thresholds: levels.map((level) => level.pixels), levels: this.levels };
    return view;
  }
}

/** Casters have the camera's levels of detail and draw distance. A small one may have a long shadow, so it stays. */
function castersIn(frustum: Frustum | undefined, camera: View): View {
  const volume = frustum ?? Frustum.fromPlanes([]);
  const { maxDistance, viewportHeight, lod } = camera;
  if (maxDistance === undefined) return { frustum: volume };
  return { frustum: volume.seenFrom(camera.frustum), maxDistance, viewportHeight, lod };
}

function mark(bits: Int32Array, ids: Uint32Array): void {
  for (let i = 0; i < ids.length; i++) bits[ids[i] >>> 5] |= 1 << ids[i];
}

/** Lists the bits that are set from `at` on, clears them, and returns where the list ends. */
function drain(bits: Int32Array, ids: Uint32Array, at: number): number {
  for (let i = 0; i < bits.length; i++) {
    for (let word = bits[i]; word !== 0; word &= word - 1) ids[at++] = 32 * i + 31 - Math.clz32(word & -word);
  }
  bits.fill(0);
  return at;
}
