// Copies the values of some instances to the start of another array.

interface Items extends ArrayBufferView {
  BYTES_PER_ELEMENT: number;
}

// JavaScript has no prefetch. A loop this short has many more loads on their way at once than the one that copies.
function touch(from: Float64Array, ids: Uint32Array, first: number, end: number): number {
  let sum = 0;
  for (let i = first; i < end; i++) sum += from[8 * ids[i]] + from[8 * ids[i] + 7];
  return sum;
}

// A function for each type of array, since one that saw several types would be several times slower.
function gatherMatrices(to: Float64Array, from: Float64Array, ids: Uint32Array): void {
  for (let i = 0, at = 0; i < ids.length; i++, at += 8) {
    if (i % 256 === 0) to[at] = touch(from, ids, i, Math.min(i + 256, ids.length));
    const first = 8 * ids[i];
    to[at] = from[first];
    to[at + 1] = from[first + 1];
    to[at + 2] = from[first + 2];
    to[at + 3] = from[first + 3];
    to[at + 4] = from[first + 4];
    to[at + 5] = from[first + 5];
    to[at + 6] = from[first + 6];
    to[at + 7] = from[first + 7];
  }
}

function gatherWords(to: Int32Array, from: Int32Array, size: number, ids: Uint32Array): void {
  for (let i = 0, at = 0; i < ids.length; i++) {
    for (let next = size * ids[i], end = next + size; next < end;) to[at++] = from[next++];
  }
}

function gatherBytes(to: Uint8Array, from: Uint8Array, size: number, ids: Uint32Array): void {
  for (let i = 0, at = 0; i < ids.length; i++) {
    for (let next = size * ids[i], end = next + size; next < end;) to[at++] = from[next++];
  }
}

/** Each instance has `size` elements. */
export function gather(to: Items, from: Items, size: number, ids: Uint32Array): void {
  const bytes = size * from.BYTES_PER_ELEMENT;
  const fit = (unit: number): boolean => (bytes | to.byteOffset | from.byteOffset) % unit === 0;
  const as = <T>(Type: {
    new (buffer: ArrayBufferLike, first: number, length: number): T;
    BYTES_PER_ELEMENT: number;
  }) =>
    [to, from].map((a) => new Type(a.buffer, a.byteOffset, Math.floor(a.byteLength / Type.BYTES_PER_ELEMENT))) as [
      T,
      T,
    ];
  if (bytes === 64 && from instanceof Float32Array && fit(8)) gatherMatrices(...as<Float64Array>(Float64Array), ids);
  else if (fit(4)) gatherWords(...as<Int32Array>(Int32Array), bytes / 4, ids);
  else gatherBytes(...as<Uint8Array>(Uint8Array), bytes, ids);
}
