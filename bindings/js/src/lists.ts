// Results, on their way out of the module.
import { allocate, heap, Struct } from './memory.js';

/** The indices or ids that a cull kept. Keep it between frames: it allocates only to grow. */
export class IndexList {
  #room = new Uint32Array(0);
  #length = 0;
  /** @internal It gets each chunk's results and their position, while that chunk's data are in the cache. */
  onAppend: ((indices: Uint32Array, at: number) => void) | undefined;

  /** They are overwritten by the next cull into this list. */
  get indices(): Uint32Array {
    return this.#room.subarray(0, this.#length);
  }

  /** @internal */
  clear(): void {
    this.#length = 0;
  }

  /** @internal Appends `first` plus each value. */
  append(values: Uint32Array, first: number): void {
    const start = this.#length;
    this.#length += values.length;
    if (this.#length > this.#room.length) {
      const old = this.#room.subarray(0, start);
      this.#room = new Uint32Array(Math.max(this.#length, 2 * this.#room.length));
      this.#room.set(old);
    }
    const room = this.#room;
    if (first === 0) room.set(values, start);
    else for (let i = 0; i < values.length; i++) room[start + i] = first + values[i];
    this.onAppend?.(room.subarray(start, this.#length), start);
  }
}

/** An array of frusta_list, and a frusta_output that names it. They last as long as the scope that made them. */
export class NativeLists {
  readonly address: number;
  readonly output: number;

  constructor(
    private readonly to: readonly IndexList[],
    capacity: number,
  ) {
    const lists = new Struct(12 * to.length);
    const room = capacity + 16; // lists are quicker to write with some to spare
    for (const list of to) {
      list.clear();
      lists.words(allocate(4 * room), room, 0);
    }
    this.address = lists.address;
    this.output = new Struct(56).words(lists.address).address;
  }

  /** Appends what the module wrote to the caller's lists. */
  collect(first = 0): void {
    const { u32 } = heap();
    this.to.forEach((list, i) => {
      const start = u32[this.address / 4 + 3 * i] / 4;
      list.append(u32.subarray(start, start + u32[this.address / 4 + 3 * i + 2]), first);
    });
  }
}
