// The data that an InstancedMesh has for each instance, wherever three keeps it.
import {
  type BufferAttribute,
  BufferGeometry,
  DataTexture,
  DynamicDrawUsage,
  type InstancedBufferAttribute,
  type InstancedInterleavedBuffer,
  type InstancedMesh,
  InterleavedBufferAttribute,
  type TypedArray,
} from 'three';

import { FrustaError } from '../index.js';

type Buffer = InstancedBufferAttribute | InstancedInterleavedBuffer;
/** An attribute or a texture with values for each instance: matrices, colours, morph weights or the user's own. */
export type Stream = Buffer | DataTexture;

export function arrayOf(stream: Stream): TypedArray {
  return 'isDataTexture' in stream ? (stream.image.data as TypedArray) : stream.array;
}

/** How many elements each instance has. */
export function sizeOf(stream: Stream): number {
  if ('isDataTexture' in stream) return stream.image.width;
  return 'stride' in stream ? stream.stride : stream.itemSize;
}

function bufferOf(attribute: BufferAttribute | InterleavedBufferAttribute): Buffer | undefined {
  const buffer = 'data' in attribute ? attribute.data : attribute;
  return 'meshPerAttribute' in buffer ? (buffer as Buffer) : undefined;
}

/** By name. Attributes that are interleaved share one. */
export function streamsOf(mesh: InstancedMesh): Map<string, Stream> {
  const streams = new Map<string, Stream>([['.instanceMatrix', mesh.instanceMatrix]]);
  if (mesh.instanceColor) streams.set('.instanceColor', mesh.instanceColor);
  if (mesh.morphTexture) streams.set('.morphTexture', mesh.morphTexture);
  for (const [name, attribute] of Object.entries(mesh.geometry.attributes)) {
    const buffer = bufferOf(attribute);
    if (buffer && buffer.meshPerAttribute !== 1)
      throw new FrustaError(`the attribute ${name} needs a meshPerAttribute of 1`);
    if (buffer) streams.set(name, buffer);
  }
  return streams;
}

/** All that may be a stream of the mesh. */
export function buffersOf(mesh: InstancedMesh): unknown[] {
  return [
    mesh.instanceMatrix,
    mesh.instanceColor,
    mesh.morphTexture,
    ...Object.values(mesh.geometry.attributes).map(bufferOf),
  ];
}

export function removeStream(name: string, mesh: InstancedMesh): void {
  if (name === '.instanceColor' || name === '.morphTexture') mesh[name.slice(1) as 'instanceColor'] = null;
  else mesh.geometry.deleteAttribute(name);
}

function copyOf<T extends Stream>(stream: T): T {
  if ('isDataTexture' in stream) {
    const { data, width, height } = stream.image;
    return new DataTexture((data as TypedArray).slice(), width, height, stream.format as never, stream.type) as T;
  }
  const Type = stream.constructor as new (array: TypedArray, size: number) => Buffer;
  const copy = new Type(stream.array.slice(), sizeOf(stream)).setUsage(DynamicDrawUsage);
  if ('normalized' in stream) Object.assign(copy, { normalized: stream.normalized, gpuType: stream.gpuType });
  return copy as T;
}

/** Gives `to` its own copy of one of the streams of `from`. */
export function copyStream(name: string, to: InstancedMesh, from: InstancedMesh): void {
  if (name === '.instanceMatrix' || name === '.instanceColor' || name === '.morphTexture') {
    const member = name.slice(1) as 'instanceMatrix';
    to[member] = copyOf(from[member]);
    return;
  }
  const { attributes } = from.geometry;
  const buffer = bufferOf(attributes[name]) as Buffer;
  const copy = copyOf(buffer);
  for (const [other, attribute] of Object.entries(attributes)) {
    if (bufferOf(attribute) !== buffer) continue;
    to.geometry.setAttribute(
      other,
      'data' in attribute
        ? new InterleavedBufferAttribute(
            copy as InstancedInterleavedBuffer,
            attribute.itemSize,
            attribute.offset,
            attribute.normalized,
          )
        : (copy as InstancedBufferAttribute),
    );
  }
}

/** Copies each stream of `from` that `to` lacks, or has at another length. */
export function copyMissingStreams(to: InstancedMesh, from: InstancedMesh): void {
  let present = streamsOf(to);
  for (const [name, stream] of streamsOf(from)) {
    const own = present.get(name);
    if (own && arrayOf(own).length === arrayOf(stream).length) continue;
    copyStream(name, to, from);
    present = streamsOf(to);
  }
}

/** A geometry that shares the vertices of another, and has none of its instances' attributes. */
export function verticesOf(geometry: BufferGeometry): BufferGeometry {
  const { index, groups, drawRange, morphAttributes, morphTargetsRelative } = geometry;
  const attributes = Object.fromEntries(
    Object.entries(geometry.attributes).filter(([, attribute]) => !bufferOf(attribute)),
  );
  return Object.assign(new BufferGeometry(), {
    index,
    groups,
    drawRange,
    morphAttributes,
    morphTargetsRelative,
    attributes,
  });
}

/** Has the renderer upload the first instances. */
export function upload(stream: Stream, count: number): void {
  if (count === 0) return;
  if (!('isDataTexture' in stream)) {
    stream.clearUpdateRanges();
    stream.addUpdateRange(0, count * sizeOf(stream));
  }
  stream.needsUpdate = true;
}
