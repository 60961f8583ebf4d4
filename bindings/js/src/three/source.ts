import { type BufferGeometry, InstancedMesh } from 'three';

import {
  arrayOf,
  buffersOf,
  copyMissingStreams,
  copyStream,
  removeStream,
  sizeOf,
  type Stream,
  streamsOf,
  upload,
  verticesOf,
} from './attributes.js';
import { rootOf } from './frusta.js';

/** One of the mesh's streams, and the one that has all its instances. */
interface Pair {
  stream: Stream;
  whole: Stream;
}

const owners = new WeakMap<Stream, Source>();
// For a geometry that stands in for one that other meshes share.
const originals = new WeakMap<BufferGeometry, BufferGeometry>();

function restore({ stream, whole }: Pair): void {
  if (arrayOf(stream).length !== arrayOf(whole).length) return;
  arrayOf(stream).set(arrayOf(whole));
  upload(stream, arrayOf(stream).length / sizeOf(stream));
}

/**
 * Keeps every instance of a mesh at its own number, while the mesh's streams hold those that are drawn. Streams that
 * another mesh uses too are left whole, and the mesh gets others to draw from.
 */
export class Source {
  readonly all: InstancedMesh;
  #pairs = new Map<string, Pair>();
  #started = false;
  #drawsFromCopies = false;

  constructor(readonly mesh: InstancedMesh) {
    this.all = new InstancedMesh(verticesOf(mesh.geometry), mesh.material, 0);
    this.all.count = mesh.count;
    this.sync();
  }

  /** Takes in the streams that the user has added, replaced or removed, on the mesh or here. */
  sync(): void {
    const { mesh, all } = this;
    const streams = streamsOf(mesh);
    for (const [name, pair] of this.#pairs) {
      // Until the first update, the mesh's own arrays are whole, and may be written.
      if (!this.#started && !this.#drawsFromCopies && pair.whole.version === 0)
        arrayOf(pair.whole).set(arrayOf(pair.stream));
      if (streams.get(name) === pair.stream) continue;
      restore(pair);
      removeStream(name, all);
    }
    let shared = false;
    for (const [name, stream] of streams) {
      if (this.#pairs.get(name)?.stream === stream) continue;
      const owner = owners.get(stream) ?? this;
      if (owner !== this) owner.#unshare();
      shared ||= owner !== this;
      owners.set(stream, owner);
      copyStream(name, all, mesh);
      this.#drawsFromCopies = false;
    }
    copyMissingStreams(mesh, all);
    this.#pairUp();
    if (shared) this.#unshare();
  }

  /** Call it before filling the mesh's streams. The first call looks for other meshes that share them. */
  start(): void {
    if (this.#started) return;
    this.#started = true;
    const own = new Set<unknown>(streamsOf(this.mesh).values());
    rootOf(this.mesh).traverse((other) => {
      const shares =
        other !== this.mesh && 'isInstancedMesh' in other && buffersOf(other as InstancedMesh).some((b) => own.has(b));
      if (shares) this.#unshare();
    });
  }

  /** A mesh with every instance, which shares the geometry as three's clones do. */
  clone(recursive: boolean | undefined, hidden: readonly unknown[]): InstancedMesh {
    this.sync();
    if (this.#hasAttributes) this.#unshare();
    const { instanceMatrix, instanceColor, morphTexture, count } = this.all;
    const geometry = originals.get(this.mesh.geometry) ?? this.mesh.geometry;
    const children = this.mesh.children.filter((child) => !hidden.includes(child));
    const members = Object.getOwnPropertyDescriptors({
      instanceMatrix,
      instanceColor,
      morphTexture,
      count,
      geometry,
      children,
    });
    return InstancedMesh.prototype.clone.call(Object.create(this.mesh, members), recursive) as InstancedMesh;
  }

  /** Gives the mesh all its instances back. */
  dispose(): void {
    const { mesh, all } = this;
    this.sync();
    for (const pair of this.#pairs.values()) {
      restore(pair);
      owners.delete(pair.stream);
    }
    if (!this.#drawsFromCopies) return;
    const { instanceMatrix, instanceColor, morphTexture } = all;
    Object.assign(mesh, {
      instanceMatrix,
      instanceColor,
      morphTexture,
      geometry: originals.get(mesh.geometry) ?? mesh.geometry,
    });
  }

  get #hasAttributes(): boolean {
    return [...this.#pairs.keys()].some((name) => !name.startsWith('.'));
  }

  #pairUp(): void {
    const wholes = streamsOf(this.all);
    this.#pairs = new Map(
      [...streamsOf(this.mesh)].map(([name, stream]) => [name, { stream, whole: wholes.get(name) as Stream }]),
    );
  }

  #unshare(): void {
    if (this.#drawsFromCopies) return;
    const { mesh, all } = this;
    for (const pair of this.#pairs.values()) restore(pair);
    const { instanceMatrix, instanceColor, morphTexture, geometry } = mesh;
    Object.assign(all, { instanceMatrix, instanceColor, morphTexture });
    all.geometry.attributes = { ...geometry.attributes };
    if (this.#hasAttributes) {
      const { boundingSphere, boundingBox } = geometry;
      mesh.geometry = Object.assign(verticesOf(geometry), { boundingSphere, boundingBox });
      originals.set(mesh.geometry, originals.get(geometry) ?? geometry);
    }
    for (const name of this.#pairs.keys()) copyStream(name, mesh, all);
    this.#pairUp();
    this.#drawsFromCopies = true;
  }
}
