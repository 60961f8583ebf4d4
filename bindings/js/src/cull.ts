// Questions to an array.
import { type Bound, type Bounds, GivenBounds, plainBound, ZERO } from './bounds.js';
import { IndexList, NativeLists } from './lists.js';
import { check, expectLength, FrustaError, heap, scoped, Struct } from './memory.js';
import { native } from './native.js';
import { type AnyView, GivenViews, MAX_VIEWS, type View, viewOf } from './view.js';

export type OneOrMany<T> = T | readonly T[];

/** @internal Calls `cullSome` with as many views as the library takes at once. */
export function forViews(
  given: OneOrMany<AnyView>,
  out: OneOrMany<IndexList> | undefined,
  cullSome: (views: View[], lists: IndexList[]) => void,
): Uint32Array | Uint32Array[] {
  const views = [given].flat().map(viewOf);
  const lists = out ? [out].flat() : views.map(() => new IndexList());
  expectLength(lists, views.length, 'the array of lists');
  if (!lists.every((list) => list instanceof IndexList)) throw new FrustaError('results go into an IndexList');
  for (let first = 0; first < views.length; first += MAX_VIEWS) {
    scoped(() => {
      cullSome(views.slice(first, first + MAX_VIEWS), lists.slice(first, first + MAX_VIEWS));
    });
  }
  return Array.isArray(given) ? lists.map((list) => list.indices) : lists[0].indices;
}

/** The indices of the bounds that a view may see, ascending. With `out`, a frame allocates no new array for them. */
export function cull(view: AnyView, bounds: Bounds, out?: IndexList): Uint32Array;
/** The same for many views, which share one pass over the bounds. */
export function cull(views: readonly AnyView[], bounds: Bounds, out?: readonly IndexList[]): Uint32Array[];
export function cull(
  given: OneOrMany<AnyView>,
  bounds: Bounds,
  out?: OneOrMany<IndexList>,
): Uint32Array | Uint32Array[] {
  const objects = new GivenBounds(bounds);
  return forViews(given, out, (views, lists) => {
    for (const { lod } of views) {
      if (lod && lod.levels.length < objects.count) expectLength(lod.levels, objects.count, 'lod.levels');
    }
    // Doubles lose the least when they are rounded about the eye.
    const eye = objects.inDoubles ? views[0].frustum.eye : undefined;
    const nativeViews = new GivenViews(
      eye ? views.map((view) => ({ ...view, frustum: view.frustum.shifted(eye) })) : views,
      objects.chunkSize,
    );
    const results = new NativeLists(lists, objects.chunkSize);
    objects.inChunks(eye ?? ZERO, (chunk, first) => {
      nativeViews.withLevels(first, () => {
        check(native.frusta_cull(nativeViews.address, views.length, chunk, results.output, 0), 'cannot cull');
      });
      results.collect(first);
    });
  });
}

/** The indices of the bounds that touch a point, a sphere or a box, ascending. */
export function overlapping(shape: Bound, bounds: Bounds, out = new IndexList()): Uint32Array {
  const objects = new GivenBounds(bounds);
  const corner = Array.from(shape).slice(0, 3);
  const origin = objects.inDoubles && corner.every(Number.isFinite) ? corner : ZERO;
  scoped(() => {
    const { address, sphere } = plainBound(shape, origin);
    const find = sphere ? native.frusta_overlapping_sphere : native.frusta_overlapping_box;
    const results = new NativeLists([out], objects.chunkSize);
    objects.inChunks(origin, (chunk, first) => {
      check(find(address, chunk, 0, results.address), 'shape');
      results.collect(first);
    });
  });
  return out.indices;
}

const REASONS = [
  'kept',
  'empty',
  'layer',
  'plane',
  'too-near',
  'too-far',
  'too-small',
  'off-corner',
  'out-of-range',
  'empty-view',
  'hidden',
  'partly-outside',
] as const;
const SIDES = ['left', 'right', 'bottom', 'top', 'near', 'far'] as const;

export interface Verdict {
  /** The first test that the bound failed. */
  reason: (typeof REASONS)[number];
  /** The plane that it is farthest outside of, if that has a name. */
  side?: (typeof SIDES)[number];
  /** By how much it missed: pixels for `'too-small'`, and else a distance. */
  amount: number;
}

/** Why `cull` drops one bound, if it does. */
export function explain(given: AnyView, bound: Bound, layers = 0xffffffff): Verdict {
  const view = viewOf(given);
  const { eye } = view.frustum;
  return scoped(() => {
    const { address, sphere } = plainBound(bound, eye);
    const out = new Struct(64).address;
    const ask = sphere ? native.frusta_explain_sphere : native.frusta_explain_box;
    check(
      ask(
        out,
        new GivenViews([eye ? { ...view, frustum: view.frustum.shifted(eye) } : view], 0).address,
        address,
        layers,
      ),
      'cannot cull',
    );
    const { u8, u32, f32 } = heap();
    const side = u8[out + 4] === 0 ? undefined : SIDES[u32[out / 4 + 2]];
    return { reason: REASONS[u32[out / 4]], side, amount: f32[out / 4 + 7] };
  });
}
