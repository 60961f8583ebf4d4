import { type AnyView, type Bounds, cull, IndexList, Scene } from '../index.js';
import { gather } from './gather.js';

// With fewer instances, or with more than this share moving, scanning them all is quicker than keeping a tree.
const LEAST_FOR_A_TREE = 2000;
const MOST_MOVING = 1 / 40;
// After much has moved, a tree is built again once so many updates were calm, by so many instances in each.
const CALM_UPDATES = 30;
const BUILD_BUDGET = 20_000;

/** The bounds of a mesh's instances. It scans them while many move, and keeps them in a tree while few do. */
export class Instances {
  matrices: Float32Array = new Float32Array(0);
  count = 0;
  /** One sphere or box for all of them, or one for each. */
  local: Float32Array = new Float32Array(0);
  /** It grows with each change. */
  revision = 0;
  /** Where a scan copies the matrices that its first view keeps, while they are in the cache, and how many it did. */
  copy: { to: Float32Array; count: number } | undefined;

  readonly #size: number;
  #moved = new Uint32Array(0); // since the last update, with repeats
  #movedCount = 0;
  #allMoved = false;
  #calmUpdates = Infinity;
  #scene: Scene | undefined;
  #handles = new BigUint64Array(0); // of those in the scene, from the first on
  #inScene = 0;
  readonly #lists: IndexList[] = [];

  constructor(readonly shape: 'sphere' | 'box') {
    this.#size = shape === 'sphere' ? 4 : 6;
  }

  moved(instance: number): void {
    this.revision++;
    if (this.#movedCount < this.#moved.length) this.#moved[this.#movedCount++] = instance;
    else this.#allMoved = true;
  }

  allMoved(): void {
    this.revision++;
    this.#allMoved = true;
  }

  /** Call it once a frame, before `find`. Returns whether many have moved. */
  update(): boolean {
    // Moves before the first update are part of loading.
    this.#calmUpdates = this.#allMoved && this.#moved.length > 0 ? 0 : this.#calmUpdates + 1;
    if (this.#calmUpdates >= CALM_UPDATES && this.count >= LEAST_FOR_A_TREE) {
      // The first update is part of loading, and later ones must not stall a frame.
      const budget = this.#scene || this.#calmUpdates < Infinity ? BUILD_BUDGET : Infinity;
      this.#scene ??= new Scene();
      this.#edit(this.#scene);
      this.#scene.optimize(budget);
    } else if (this.#inScene > 0) {
      this.#scene?.clear();
      this.#inScene = 0;
    }
    const most = Math.ceil(MOST_MOVING * this.count);
    if (most > this.#moved.length || 2 * most < this.#moved.length) this.#moved = new Uint32Array(most);
    this.#movedCount = 0;
    this.#allMoved = false;
    return this.#calmUpdates === 0;
  }

  /** The instances that each view keeps. The arrays last until the next call. */
  find(views: readonly AnyView[]): { lists: Uint32Array[]; ascending: boolean } {
    while (this.#lists.length < views.length) this.#lists.push(new IndexList());
    const out = this.#lists.slice(0, views.length);
    if (this.#scene && this.#inScene > 0 && this.#inScene === this.count && !this.#allMoved) {
      this.#edit(this.#scene);
      this.copy = undefined;
      return { lists: this.#scene.cull(views, out), ascending: false };
    }
    const { copy, matrices } = this;
    out[0].onAppend =
      copy &&
      ((ids, at) => {
        gather(copy.to.subarray(16 * at), matrices, 16, ids);
        copy.count = at + ids.length;
      });
    try {
      return { lists: cull(views, this.#range(0, this.count), out), ascending: true };
    } finally {
      out[0].onAppend = this.copy = undefined;
    }
  }

  dispose(): void {
    this.#scene?.free();
  }

  #edit(scene: Scene): void {
    if (this.count < this.#inScene) scene.remove(this.#handles.subarray(this.count, this.#inScene));
    this.#inScene = Math.min(this.#inScene, this.count);
    let count = 0;
    for (let i = 0; i < this.#movedCount; i++)
      if (this.#moved[i] < this.#inScene) this.#moved[count++] = this.#moved[i];
    if (count > 0) this.#move(scene, this.#moved.subarray(0, count));
    this.#movedCount = 0;
    if (this.count === this.#inScene) return;

    const first = this.#inScene;
    const ids = first === 0 ? undefined : Array.from({ length: this.count - first }, (_, i) => first + i);
    const added = scene.add(this.#range(first, this.count), ids);
    if (this.#handles.length < this.count) {
      const old = this.#handles.subarray(0, first);
      this.#handles = new BigUint64Array(this.matrices.length / 16);
      this.#handles.set(old);
    }
    this.#handles.set(added, first);
    this.#inScene = this.count;
  }

  #move(scene: Scene, ids: Uint32Array): void {
    const gathered = <T extends Float32Array | BigUint64Array>(from: T, size: number, to: T): T => {
      gather(to, from, size, ids);
      return to;
    };
    const local = this.#shared
      ? this.local
      : gathered(this.local, this.#size, new Float32Array(this.#size * ids.length));
    const matrices = gathered(this.matrices, 16, new Float32Array(16 * ids.length));
    scene.move(gathered(this.#handles, 1, new BigUint64Array(ids.length)), this.#bounds(local, matrices));
  }

  get #shared(): boolean {
    return this.local.length === this.#size;
  }

  #range(first: number, end: number): Bounds {
    const local = this.#shared ? this.local : this.local.subarray(this.#size * first, this.#size * end);
    return this.#bounds(local, this.matrices.subarray(16 * first, 16 * end));
  }

  #bounds(local: Float32Array, matrices: Float32Array): Bounds {
    return this.shape === 'sphere' ? { spheres: local, matrices } : { boxes: local, matrices };
  }
}
