// The module's memory. No view of it leaves the package, since growing the memory would empty that view.
import { native } from './native.js';

export type TypedArray = Uint8Array | Uint32Array | Float32Array | Float64Array | BigUint64Array;

function viewsOf(buffer: ArrayBuffer) {
  return {
    u8: new Uint8Array(buffer),
    u32: new Uint32Array(buffer),
    f32: new Float32Array(buffer),
    f64: new Float64Array(buffer),
  };
}

let views = viewsOf(new ArrayBuffer(0));

/** Valid until the next call that may allocate. */
export function heap(): ReturnType<typeof viewsOf> {
  if (views.u8.length === 0) views = viewsOf(native.memory.buffer);
  return views;
}

/** Thrown for input that the library refuses. Running out of memory throws a RangeError. */
export class FrustaError extends Error {
  override name = 'FrustaError';
}

const OUT_OF_MEMORY = 100;

export function check(status: number, what: string): void {
  if (status === 0) return;
  const start = native.frusta_describe(status);
  const { u8 } = heap();
  const message = `${what}: ${new TextDecoder().decode(u8.subarray(start, u8.indexOf(0, start)))}`;
  throw status === OUT_OF_MEMORY ? new RangeError(`frusta: ${message}`) : new FrustaError(message);
}

const borrowed: number[] = [];

/** Runs `work`, and frees what it allocates. */
export function scoped<T>(work: () => T): T {
  const before = borrowed.length;
  try {
    return work();
  } finally {
    while (borrowed.length > before) native.free(borrowed.pop() as number);
  }
}

export function allocate(bytes: number): number {
  const address = bytes < 2 ** 31 ? native.malloc(bytes) : 0;
  if (address === 0) check(OUT_OF_MEMORY, `cannot allocate ${String(bytes)} bytes`);
  borrowed.push(address);
  return address;
}

export function write(address: number, values: TypedArray, firstByte = 0, bytes = values.byteLength): number {
  heap().u8.set(new Uint8Array(values.buffer, values.byteOffset + firstByte, bytes), address);
  return address;
}

export function copyIn(values: TypedArray): number {
  return write(allocate(values.byteLength), values);
}

export function copyOut<T extends TypedArray>(address: number, to: T): T {
  new Uint8Array(to.buffer, to.byteOffset, to.byteLength).set(heap().u8.subarray(address, address + to.byteLength));
  return to;
}

export function expectLength(values: ArrayLike<unknown>, length: number, name: string): void {
  if (values.length !== length) {
    throw new FrustaError(`${name} must have ${String(length)} values, not ${String(values.length)}`);
  }
}

/** Writes the members of a C struct in order. What is left out, such as `reserved`, is 0. */
export class Struct {
  readonly address: number;
  #next: number;

  constructor(bytes: number) {
    this.address = this.#next = allocate(bytes);
    heap().u8.fill(0, this.address, this.address + bytes);
  }

  /** Addresses, sizes, enums, masks, and a bool before any of those. */
  words(...values: number[]): this {
    for (const value of values) heap().u32[this.#take(4)] = value;
    return this;
  }

  floats(values: ArrayLike<number>): this {
    for (let i = 0; i < values.length; i++) heap().f32[this.#take(4)] = values[i];
    return this;
  }

  doubles(values: ArrayLike<number>): this {
    for (let i = 0; i < values.length; i++) heap().f64[this.#take(8)] = values[i];
    return this;
  }

  #take(size: number): number {
    const index = Math.ceil(this.#next / size);
    this.#next = (index + 1) * size;
    return index;
  }
}

export function floats(values: ArrayLike<number>, length: number, name: string): number {
  expectLength(values, length, name);
  return new Struct(4 * length).floats(values).address;
}

export function doubles(values: ArrayLike<number>, length: number, name: string): number {
  expectLength(values, length, name);
  return new Struct(8 * length).doubles(values).address;
}
