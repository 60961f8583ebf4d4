import { type Bound, type Bounds, GivenBounds, plainBound } from './bounds.js';
import { forViews, type OneOrMany } from './cull.js';
import type { Vector } from './frustum.js';
import { IndexList, NativeLists } from './lists.js';
import { allocate, check, copyIn, copyOut, expectLength, FrustaError, heap, scoped, Struct } from './memory.js';
import { native } from './native.js';
import { Owned } from './owned.js';
import { type AnyView, GivenViews, nativeDistance } from './view.js';

/** A handle names one object. It is stale from that object's removal on. */
export type Handles = bigint | BigUint64Array;

export interface Hit {
  id: number;
  /** In lengths of the ray's direction, and 0 from inside the bound. */
  distance: number;
}

function arrayOf(handles: Handles): BigUint64Array {
  if (typeof handles === 'bigint') return BigUint64Array.of(handles);
  if (handles instanceof BigUint64Array) return handles;
  throw new FrustaError('handles must be a BigUint64Array, or one bigint');
}

/** Objects in a tree, so that a question costs by what it finds. */
export class Scene extends Owned {
  #added = 0;

  constructor() {
    super((out) => native.frusta_scene_create(out, 0), native.frusta_scene_destroy);
  }

  get size(): number {
    return native.frusta_scene_size(this.resource.address);
  }

  /** Returns a handle for each object. Without `ids`, objects are numbered as they are added. */
  add(bounds: Bounds, ids?: ArrayLike<number>): BigUint64Array {
    const objects = new GivenBounds(bounds);
    const { count } = objects;
    if (ids) expectLength(ids, count, 'ids');
    return scoped(() => {
      const plain = objects.copyPlain();
      const names = allocate(4 * count);
      const out = allocate(8 * count);
      const { u32 } = heap();
      if (ids) u32.set(ids, names / 4);
      else for (let i = 0, first = names / 4, id = this.#added; i < count; i++) u32[first + i] = id + i;
      const add = objects.spheres ? native.frusta_scene_add_spheres : native.frusta_scene_add_boxes;
      check(add(this.resource.address, plain, names, count, out), 'cannot add');
      this.#added += count;
      bounds.layers?.forEach((layers, i) => {
        check(native.frusta_scene_set_layers(this.resource.address, out + 8 * i, layers), 'cannot set layers');
      });
      return copyOut(out, new BigUint64Array(count));
    });
  }

  /** Stale handles throw, after the others are used. */
  move(handles: Handles, bounds: Bounds): void {
    const objects = new GivenBounds(bounds);
    expectLength(arrayOf(handles), objects.count, 'handles');
    const move = objects.spheres ? native.frusta_scene_move_spheres : native.frusta_scene_move_boxes;
    scoped(() => {
      check(move(this.resource.address, copyIn(arrayOf(handles)), objects.copyPlain(), objects.count), 'cannot move');
    });
  }

  remove(handles: Handles): void {
    const array = arrayOf(handles);
    scoped(() => {
      check(native.frusta_scene_remove(this.resource.address, copyIn(array), array.length), 'cannot remove');
    });
  }

  setLayers(handle: bigint, layers: number): void {
    scoped(() => {
      check(
        native.frusta_scene_set_layers(this.resource.address, copyIn(arrayOf(handle)), layers),
        'cannot set layers',
      );
    });
  }

  /** Removes every object, and numbers the next from 0. */
  clear(): void {
    native.frusta_scene_clear(this.resource.address);
    this.#added = 0;
  }

  /**
   * Call it after adding, and once a frame while objects move. Results are right without it, only slower. It rewrites
   * about `budget` objects at most, which spreads a large load over frames.
   */
  optimize(budget = Infinity): void {
    check(native.frusta_scene_optimize_within(this.resource.address, 0, Math.min(budget, 2 ** 30)), 'cannot optimize');
  }

  /** The ids of the objects that a view may see, in no set order. */
  cull(view: AnyView, out?: IndexList): Uint32Array;
  cull(views: readonly AnyView[], out?: readonly IndexList[]): Uint32Array[];
  cull(given: OneOrMany<AnyView>, out?: OneOrMany<IndexList>): Uint32Array | Uint32Array[] {
    return forViews(given, out, (views, lists) => {
      const nativeViews = new GivenViews(views);
      const results = new NativeLists(lists, this.size);
      nativeViews.withLevels(0, () => {
        const scene = this.resource.address;
        check(
          native.frusta_scene_cull_views(scene, nativeViews.address, views.length, results.output, 0),
          'cannot cull',
        );
      });
      results.collect();
    });
  }

  /** The ids of the objects that touch a point, a sphere or a box. */
  overlapping(shape: Bound, { layers = 0xffffffff, out = new IndexList() } = {}): Uint32Array {
    scoped(() => {
      const { address, sphere } = plainBound(shape);
      const find = sphere ? native.frusta_scene_overlapping_sphere : native.frusta_scene_overlapping_box;
      const results = new NativeLists([out], this.size);
      if (layers !== 0) check(find(this.resource.address, address, layers, results.address), 'shape');
      results.collect();
    });
    return out.indices;
  }

  /** The nearest bound along a ray. */
  raycast(origin: Vector, direction: Vector, { maxDistance = Infinity, layers = 0xffffffff } = {}): Hit | undefined {
    expectLength(origin, 3, 'origin');
    expectLength(direction, 3, 'direction');
    return scoped(() => {
      const ray = new Struct(28)
        .floats(origin)
        .floats(direction)
        .floats([nativeDistance(maxDistance)]);
      const out = allocate(8);
      if (layers === 0 || !native.frusta_scene_raycast(out, this.resource.address, ray.address, layers, 0, 0))
        return undefined;
      return { id: heap().u32[out / 4], distance: heap().f32[out / 4 + 1] };
    });
  }
}
