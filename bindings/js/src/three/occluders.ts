import {
  BackSide,
  type BufferGeometry,
  type Camera,
  DoubleSide,
  type InstancedMesh,
  type InterleavedBufferAttribute,
  Matrix4,
  type Mesh,
  type Object3D,
} from 'three';

import { type Frustum, OccluderMesh, Occluders, Occlusion, type OcclusionOptions } from '../index.js';
import { drivers } from './drivers.js';
import { keyOf, mirrors, rootOf, sameKey } from './frusta.js';
import { isOpaque } from './materials.js';

const IDENTITY = new Matrix4();

function isShown(object: Object3D | null): boolean {
  // A LOD chooses among its children only while it is rendered.
  return !object || (object.visible && !('isLOD' in object) && isShown(object.parent));
}

/** Whether the camera draws all of the mesh's triangles, opaque and where its geometry has them. */
function hides(mesh: Mesh, camera: Camera): boolean {
  const { geometry } = mesh;
  const deforms = 'isSkinnedMesh' in mesh || 'isBatchedMesh' in mesh || geometry.morphAttributes.position !== undefined;
  if (deforms || !geometry.hasAttribute('position') || drivers.get(mesh)?.selection.hasRules) return false;
  const materials = [mesh.material].flat();
  return (
    isShown(mesh) &&
    mesh.layers.test(camera.layers) &&
    (materials[0].side === DoubleSide || !mirrors(camera)) &&
    materials.every((m) => isOpaque(m) && m.side === materials[0].side)
  );
}

/** The ranges of the geometry's corners that are drawn, as a start and an end for each. */
function rangesOf({ geometry, material }: Mesh): number[] {
  const all = { start: 0, count: (geometry.index ?? geometry.attributes.position).count, materialIndex: 0 };
  const groups = Array.isArray(material)
    ? geometry.groups.filter((group) => material[group.materialIndex ?? 0])
    : [all];
  const { start, count } = geometry.drawRange;
  return groups.flatMap((group) => [
    Math.max(group.start, start),
    Math.min(group.start + group.count, start + count, all.count),
  ]);
}

function prepare(geometry: BufferGeometry, ranges: number[], side: number): OccluderMesh {
  const { position } = geometry.attributes;
  const positions = new Float32Array(3 * position.count).map((_, i) => position.getComponent(Math.floor(i / 3), i % 3));
  const indices: number[] = [];
  for (let range = 0; range < ranges.length; range += 2) {
    for (let first = ranges[range]; first + 3 <= ranges[range + 1]; first += 3) {
      for (const corner of side === BackSide ? [0, 2, 1] : [0, 1, 2])
        indices.push(geometry.index?.getX(first + corner) ?? first + corner);
    }
  }
  return new OccluderMesh(positions, indices, { twoSided: side === DoubleSide });
}

/** The occluders as they lie in the space of some meshes' instances. */
class Space {
  readonly occluders = new Occluders();
  readonly placed = new Map<Mesh, { key: unknown[]; handles: bigint[] }>();
  readonly drawn = new Map<Camera, { key: unknown[]; occlusion: Occlusion }>();
  revision = 0;

  remove(mesh: Mesh): void {
    for (const handle of this.placed.get(mesh)?.handles ?? []) this.occluders.remove(handle);
    this.placed.delete(mesh);
    this.revision++;
  }

  free(): void {
    this.occluders.free();
    for (const { occlusion } of this.drawn.values()) occlusion.free();
  }
}

/** Meshes that hide instances. Cullers may share them, and follow them as they move. */
export class MeshOccluders {
  readonly #spaces = new Map<Object3D | undefined, Space>();
  readonly #prepared = new WeakMap<BufferGeometry, Map<string, { key: unknown[]; mesh: OccluderMesh }>>();

  /** Every Mesh and InstancedMesh in or under `objects` counts, while it is visible and opaque. The array may change. */
  constructor(
    readonly objects: Object3D[],
    readonly options: OcclusionOptions = {},
  ) {}

  dispose(): void {
    for (const space of this.#spaces.values()) space.free();
    this.#spaces.clear();
  }

  /** @internal */
  drawnFor(camera: Camera, culled: Object3D, frustum: Frustum, instances: number): Occlusion {
    const owner = culled.matrixWorld.equals(IDENTITY) ? undefined : culled;
    const space = this.#spaces.get(owner) ?? new Space();
    this.#spaces.set(owner, space);
    this.#place(space, camera, culled);

    const drawn = space.drawn.get(camera) ?? { key: [], occlusion: new Occlusion() };
    space.drawn.set(camera, drawn);
    const key = [...keyOf(camera, culled), space.revision];
    if (!sameKey(key, drawn.key)) {
      drawn.occlusion.setOptions({ objects: Math.max(instances, space.occluders.size), ...this.options });
      drawn.occlusion.draw(frustum, space.occluders);
      drawn.key = key;
    }
    return drawn.occlusion;
  }

  #place(space: Space, camera: Camera, culled: Object3D): void {
    const meshes = new Set<Mesh>();
    for (const object of this.objects) {
      object.updateWorldMatrix(true, true);
      object.traverse((each) => {
        // One that was taken out of the scene hides nothing in it.
        const removed = culled.parent !== null && rootOf(each) !== rootOf(culled);
        if ((each as Mesh).isMesh && !removed && hides(each as Mesh, camera)) meshes.add(each as Mesh);
      });
    }
    for (const mesh of space.placed.keys()) if (!meshes.has(mesh)) space.remove(mesh);

    const fromWorld = culled.matrixWorld.clone().invert();
    for (const mesh of meshes) {
      const { side } = [mesh.material].flat()[0];
      const shape = this.#shapeOf(mesh, side);
      const matrix = fromWorld.clone().multiply(mesh.matrixWorld);
      const source = (drivers.get(mesh)?.source ?? mesh) as Partial<InstancedMesh>;
      const { instanceMatrix, count = 1 } = source;
      const key = [shape, ...matrix.elements, instanceMatrix, instanceMatrix?.version, count];
      if (sameKey(key, space.placed.get(mesh)?.key ?? [])) continue;

      space.remove(mesh);
      const handles: bigint[] = [];
      space.placed.set(mesh, { key, handles });
      for (let i = 0, own = new Matrix4(); i < Math.min(count, instanceMatrix?.count ?? 1); i++) {
        if (instanceMatrix) own.fromArray(instanceMatrix.array, 16 * i);
        else own.identity();
        // three draws the other side of an instance that is mirrored.
        if (side === DoubleSide || own.determinant() > 0)
          handles.push(space.occluders.add(shape, own.premultiply(matrix).elements));
      }
    }
  }

  #shapeOf(mesh: Mesh, side: number): OccluderMesh {
    const { geometry } = mesh;
    const { position } = geometry.attributes;
    const ranges = rangesOf(mesh);
    const name = [side, ...ranges].join();
    const version = 'version' in position ? position.version : (position as InterleavedBufferAttribute).data.version;
    const key = [position, version, geometry.index, geometry.index?.version];
    const shapes = this.#prepared.get(geometry) ?? new Map<string, { key: unknown[]; mesh: OccluderMesh }>();
    this.#prepared.set(geometry, shapes);
    let shape = shapes.get(name);
    if (!shape || !sameKey(key, shape.key)) {
      shape?.mesh.free();
      shapes.set(name, (shape = { key, mesh: prepare(geometry, ranges, side) }));
    }
    return shape.mesh;
  }
}
