// The caller's arrays of bounds, and their way into the module.
import { allocate, check, expectLength, FrustaError, heap, Struct, type TypedArray, write } from './memory.js';
import { native } from './native.js';

/** Three values for a point, four for a sphere, or six for the least and greatest corners of a box. */
export type Bound = ArrayLike<number>;

/** A Float32Array or a Float64Array. Anything else is first converted to the second. */
export type Values = ArrayLike<number>;

export type Bounds = ({ points: Values } | { spheres: Values } | { boxes: Values }) & {
  /** How many values lie between the starts of two bounds, if the array has others among them. */
  stride?: number;
  /** 16 values for each object. The spheres or boxes are then local: one for each matrix, or a single one for all. */
  matrices?: Float32Array;
  /** A mask of 32 bits for each object, for the rule `layers`. */
  layers?: Uint32Array;
};

const SHAPES = [
  { name: 'points', size: 3, number: 6 },
  { name: 'spheres', size: 4, number: 1 },
  { name: 'boxes', size: 6, number: 2 },
] as const;

// So many objects go in at a time. They are still in the cache when the module reads them.
const CHUNK = 2048;

export class GivenBounds {
  readonly count: number;
  readonly spheres: boolean;
  readonly #shape: (typeof SHAPES)[number];
  readonly #values: Float32Array | Float64Array;
  readonly #stride: number;
  readonly #shared: boolean;

  constructor(readonly given: Bounds) {
    const shapes = SHAPES.filter(({ name }) => name in given);
    if (shapes.length !== 1) throw new FrustaError('bounds must be one of { points }, { spheres } and { boxes }');
    const { name, size } = (this.#shape = shapes[0]);
    const values = (given as unknown as Record<string, Values>)[name];
    this.spheres = size < 6;
    this.#stride = given.stride ?? size;
    if (!Number.isInteger(this.#stride) || this.#stride < size) {
      throw new FrustaError(`the stride of ${name} must be a whole number from ${String(size)} up`);
    }
    const count = Math.ceil(values.length / this.#stride);
    if (values.length < (count - 1) * this.#stride + size) expectLength(values, count * this.#stride, name);
    this.#values =
      values instanceof Float32Array || values instanceof Float64Array ? values : Float64Array.from(values);

    const { matrices, layers } = given;
    this.count = matrices ? Math.ceil(matrices.length / 16) : count;
    this.#shared = matrices !== undefined && count === 1;
    if (matrices) {
      if (!(matrices instanceof Float32Array)) throw new FrustaError('matrices must be a Float32Array');
      if (name === 'points') throw new FrustaError('matrices go with spheres or boxes');
      expectLength(matrices, 16 * (this.#shared ? this.count : count), 'matrices');
    }
    if (layers && !(layers instanceof Uint32Array)) throw new FrustaError('layers must be a Uint32Array');
    if (layers) expectLength(layers, this.count, 'layers');
  }

  get inDoubles(): boolean {
    return this.#values instanceof Float64Array && !this.given.matrices;
  }

  get chunkSize(): number {
    return Math.min(this.count, CHUNK);
  }

  /** The size of a frusta_sphere or a frusta_box. */
  get plainBytes(): number {
    return this.spheres ? 16 : 24;
  }

  /** Calls `visit` with a frusta_bounds for each chunk, in which `origin` is taken off doubles. It allocates. */
  inChunks(origin: ArrayLike<number>, visit: (bounds: number, first: number, count: number) => void): void {
    const { matrices, layers } = this.given;
    const copies: ((first: number, count: number) => void)[] = [];
    const roomFor = (array: TypedArray | undefined, stride: number, shared = false): number => {
      if (!array) return 0;
      const bytes = stride * array.BYTES_PER_ELEMENT;
      const address = allocate(bytes * (shared ? 1 : this.chunkSize));
      const copy = (first: number, count: number): void => {
        write(address, array, first * bytes, Math.min(count * bytes, array.byteLength - first * bytes));
      };
      if (shared) copy(0, 1);
      else copies.push(copy);
      return address;
    };
    // Local bounds have to be floats.
    const converts = matrices && this.#values instanceof Float64Array;
    const values = converts ? this.#localFloats() : this.#values;
    const stride = converts ? this.#shape.size : this.#stride;
    const first = roomFor(values, stride, this.#shared);
    const bounds = new Struct(96)
      .words(this.#shape.number, 0, first, stride * values.BYTES_PER_ELEMENT, 0, 0, 0, 0, 0, 0)
      .words(roomFor(matrices, 16), 0, 0, Number(this.#shared), roomFor(layers, 1), 0);
    if (this.inDoubles) {
      const columns = Array.from({ length: 6 }, (_, i) => first + 8 * i);
      bounds.words(new Struct(88).words(...columns, 8 * stride, 1).doubles(origin).address);
    }
    for (let done = 0; done < this.count; done += CHUNK) {
      const count = Math.min(CHUNK, this.count - done);
      for (const copy of copies) copy(done, count);
      heap().u32[bounds.address / 4 + 1] = count;
      visit(bounds.address, done, count);
    }
  }

  /** Copies them in as spheres or boxes of floats that hold them, and returns the address. It allocates. */
  copyPlain(origin: ArrayLike<number> = ZERO): number {
    const address = allocate(this.count * this.plainBytes);
    this.inChunks(origin, (bounds, first) => {
      check(native.frusta_copy_bounds(address + first * this.plainBytes, bounds), 'bounds');
    });
    return address;
  }

  #localFloats(): Float32Array {
    const local = new GivenBounds({ ...this.given, matrices: undefined, layers: undefined });
    const first = local.copyPlain() / 4;
    return heap().f32.slice(first, first + local.count * this.#shape.size);
  }
}

export const ZERO = [0, 0, 0];

/** Copies one bound in, as a sphere or a box. It allocates. */
export function plainBound(bound: Bound, origin: ArrayLike<number> = ZERO): { address: number; sphere: boolean } {
  const shape = SHAPES.find(({ size }) => size === bound.length);
  if (!shape) throw new FrustaError('a bound has 3 values for a point, 4 for a sphere or 6 for a box');
  const given = new GivenBounds({ [shape.name]: Float64Array.from(bound) } as unknown as Bounds);
  return { address: given.copyPlain(origin), sphere: given.spheres };
}
