// Frusta with their rules, on their way into a cull.
import { Frustum } from './frustum.js';
import { allocate, floats, FrustaError, heap, Struct } from './memory.js';
import type { Occlusion } from './occlusion.js';

/** A frustum with rules about what else to leave out. Every rule is off unless it is given. */
export interface View {
  frustum: Frustum;
  /** Keeps the objects that share a bit with it. */
  layers?: number;
  /** Drops the bounds that lie just off a corner too. */
  exact?: boolean;
  /** Keeps only what is surely all in view. */
  whollyInside?: boolean;
  /** Drops what lies wholly nearer to the eye. */
  minDistance?: number;
  /** Drops what lies wholly farther from the eye. */
  maxDistance?: number;
  /** In pixels. `minPixels` and `lod` need it. */
  viewportHeight?: number;
  /** Drops what is smaller across. */
  minPixels?: number;
  lod?: LevelOfDetail;
  /** Drops what it hides. It has to be drawn for this frustum. */
  occlusion?: Occlusion;
}

export interface LevelOfDetail {
  /** Sizes in pixels, descending. An object's level is how many of them it is smaller than. */
  thresholds: ArrayLike<number>;
  /** By index or id. A cull writes the levels of what it keeps. Keep the array between frames. */
  levels: Uint8Array;
  /** A level stays until the size is this fraction past a threshold. The default is 0.1. */
  hysteresis?: number;
}

export type AnyView = Frustum | View;

export const MAX_VIEWS = 32;

export function viewOf(view: AnyView): View {
  if (view instanceof Frustum) return { frustum: view };
  if (!((view as Partial<View> | undefined)?.frustum instanceof Frustum)) {
    throw new FrustaError('a view must be a Frustum, or { frustum } with rules');
  }
  // To C, 0 means that the rule is off.
  if (view.layers === 0) throw new FrustaError('the rule layers must have a bit set');
  return view;
}

/** To C, a greatest distance of 0 means no limit, so a tiny one stands for it. */
export function nativeDistance(maxDistance: number): number {
  return maxDistance === 0 ? 1e-30 : maxDistance;
}

/** An array of frusta_view. It lasts as long as the scope that made it. */
export class GivenViews {
  readonly address: number;
  // Where each array of levels has room in the module. Views may share one.
  readonly #levels = new Map<Uint8Array, number>();

  /** A cull sees `window` levels at a time, or else all of them. */
  constructor(
    views: readonly View[],
    private readonly window = Infinity,
  ) {
    const array = new Struct(8 * views.length);
    for (const view of views) array.words(view.frustum.copyIn(), Object.keys(view).length > 1 ? this.#rules(view) : 0);
    this.address = array.address;
  }

  /** Runs a cull that sees the levels from `first` on. */
  withLevels(first: number, cull: () => void): void {
    for (const [levels, address] of this.#levels) heap().u8.set(levels.subarray(first, first + this.window), address);
    cull();
    for (const [levels, address] of this.#levels) {
      levels.set(heap().u8.subarray(address, address + Math.min(this.window, levels.length - first)), first);
    }
  }

  #rules(view: View): number {
    const { lod, maxDistance = Infinity } = view;
    const rules = new Struct(112)
      .words(view.layers ?? 0, Number(view.exact ?? false))
      .floats([view.minDistance ?? 0, nativeDistance(maxDistance), view.viewportHeight ?? 0, view.minPixels ?? 0]);
    if (lod) {
      const { thresholds, levels } = lod;
      if (!(levels instanceof Uint8Array)) throw new FrustaError('lod.levels must be a Uint8Array');
      const count = Math.min(this.window, levels.length);
      const address = this.#levels.get(levels) ?? allocate(count);
      this.#levels.set(levels, address);
      rules.words(floats(thresholds, thresholds.length, 'thresholds'), thresholds.length, address, count);
    } else {
      rules.words(0, 0, 0, 0);
    }
    rules.floats([lod?.hysteresis ?? 0.1]);
    return rules.words(0, view.occlusion?.resource.address ?? 0, 0, Number(view.whollyInside ?? false)).address;
  }
}
