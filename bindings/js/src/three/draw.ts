import type { InstancedMesh } from 'three';

import { FrustaError } from '../index.js';
import { arrayOf, copyMissingStreams, removeStream, sizeOf, type Stream, streamsOf, upload } from './attributes.js';
import { gather } from './gather.js';
import { Overrides } from './overrides.js';
import type { Chosen } from './selection.js';

interface Written {
  stream: Stream;
  version: number;
  from: Stream;
  fromVersion: number;
}

/** One instanced draw: a mesh whose attributes hold the chosen instances of a source. */
export class Draw {
  readonly overrides: Overrides<InstancedMesh>;
  /** How many the renderer draws in this pass. */
  count: number;
  #visible: number;
  #ids = new Uint32Array(0);
  #length = -1;
  readonly #written = new Map<string, Written>();

  constructor(
    readonly mesh: InstancedMesh,
    readonly source: InstancedMesh,
  ) {
    this.count = this.#visible = mesh.count;
    this.overrides = new Overrides(mesh);
    this.overrides.set('frustumCulled', false);
    let read = false; // by the user, since the mesh was last drawn
    this.overrides.define('count', {
      get: () => ((read = true), this.count),
      set: (count: number) => {
        if (read && Math.abs(count - this.count) === 1 && this.count !== source.count && count !== source.count) {
          throw new FrustaError('mesh.count is how many instances are drawn: step culler.source.count instead');
        }
        source.count = count;
      },
    });
    this.overrides.around('onAfterRender', (hook) => {
      hook();
      read = false;
    });
    this.overrides.around('onBeforeShadow', (hook) => {
      if (this.#length >= 0) this.count = this.#length;
      hook();
    });
    this.overrides.around('onAfterShadow', (hook) => {
      this.count = this.#visible;
      hook();
    });
  }

  /** `copied` matrices are in place already. */
  fill({ ids, visible }: Chosen, copied = 0): void {
    copyMissingStreams(this.mesh, this.source);
    const sources = streamsOf(this.source);
    const streams = streamsOf(this.mesh);
    const before = this.#ids.subarray(0, Math.max(this.#length, 0));
    const same = ids.length === this.#length && equal(ids, before);

    const done = new Set<Stream>();
    for (const [name, stream] of streams) {
      const from = sources.get(name);
      if (!from) removeStream(name, this.mesh);
      if (!from || done.has(stream)) continue;
      done.add(stream);
      const last = this.#written.get(name);
      const unchanged = last?.stream === stream && last.from === from && last.fromVersion === from.version;
      const skip = stream === this.mesh.instanceMatrix ? copied : 0;
      if (unchanged && skip === 0 && last.version !== stream.version) refuseEdits(name, last, before);
      if (!unchanged || !same) {
        gather(arrayOf(stream).subarray(16 * skip), arrayOf(from), sizeOf(from), ids.subarray(skip));
        upload(stream, ids.length);
      }
      this.#written.set(name, { stream, version: stream.version, from, fromVersion: from.version });
    }
    if (this.#ids.length < ids.length) this.#ids = new Uint32Array(2 * ids.length);
    this.#ids.set(ids);
    this.#length = ids.length;
    this.count = this.#visible = visible;
  }
}

function equal(a: Uint32Array, b: Uint32Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

// A write to the drawn copy would reach the wrong instance, and then be lost.
function refuseEdits(name: string, last: Written, ids: Uint32Array): void {
  const expected = arrayOf(last.from).slice(0, ids.length * sizeOf(last.from));
  gather(expected, arrayOf(last.from), sizeOf(last.from), ids);
  const drawn = arrayOf(last.stream);
  if (expected.every((value, i) => Object.is(value, drawn[i]))) return;
  last.fromVersion = -1;
  const member = name.startsWith('.') ? name : `.geometry.attributes.${name}`;
  throw new FrustaError(`mesh${member} holds only the visible instances: write to culler.source${member}`);
}
