import { type BatchedMesh, Box3, type Camera, type DataTexture, type Material, Matrix4, Sphere, Vector3 } from 'three';

import { FrustaError } from '../index.js';
import { eyesOf, keyOf, sameKey } from './frusta.js';
import { Overrides } from './overrides.js';
import type { Selection } from './selection.js';

// three has no public way to say which instances to draw, short of a loop over all of them in every pass.
interface Insides {
  _instanceInfo: { active: boolean; visible: boolean; geometryIndex: number }[];
  _geometryInfo: { active: boolean; start: number; count: number }[];
  _matricesTexture: DataTexture;
  _indirectTexture: DataTexture;
  _multiDrawStarts: Int32Array;
  _multiDrawCounts: Int32Array;
  _multiDrawCount: number;
  _visibilityChanged: boolean;
}

const NOT_DRAWN = -1;

/** Culls a BatchedMesh. It has a list of draws for each pass, so shadow maps and mirrors get their own. */
export class BatchedDriver {
  readonly #insides: Insides;
  readonly #overrides: Overrides<BatchedMesh>;
  #geometryOf = new Int32Array(0); // for each instance
  #bounds: (number[] | undefined)[] = []; // for each geometry
  #matrixVersion = -1; // as it would be if only this had seen matrices change
  #cameras: readonly Camera[] = [];
  #occludes = false;
  #filledFor: unknown[] = [];

  constructor(
    readonly source: BatchedMesh,
    readonly selection: Selection,
  ) {
    const insides = (this.#insides = source as unknown as Insides);
    if (!('_instanceInfo' in source && '_indirectTexture' in source && '_multiDrawStarts' in source)) {
      throw new FrustaError('the BatchedMesh of this version of three is not supported');
    }
    insides._visibilityChanged = true;
    const overrides = (this.#overrides = new Overrides(source));
    const { setMatrixAt, addInstance } = source;
    const moved = (instance: number): number => {
      this.#matrixVersion++;
      selection.instances.moved(instance);
      return instance;
    };
    overrides.set('frustumCulled', false);
    overrides.set('addInstance', (geometry) => moved(addInstance.call(source, geometry)));
    overrides.set('setMatrixAt', (instance, matrix) => {
      setMatrixAt.call(source, instance, matrix);
      moved(instance);
      return source;
    });
    // With these flags off, three's own hooks leave the list of draws alone.
    let muted = false;
    for (const flag of ['perObjectFrustumCulled', 'sortObjects', '_visibilityChanged'])
      overrides.mute(flag as keyof BatchedMesh, () => muted);
    const pass = (hook: () => void, renderer: unknown, fill: () => void): void => {
      // WebGPURenderer asks the mesh itself, which then culls as it does without this.
      const fills = (renderer as { isWebGPURenderer?: boolean } | null)?.isWebGPURenderer !== true;
      const before = muted;
      muted = fills;
      try {
        hook();
      } finally {
        muted = before;
      }
      if (fills && !muted) fill();
    };
    overrides.around(
      'onBeforeRender',
      (hook, [renderer, , camera, , material]: Parameters<BatchedMesh['onBeforeRender']>) => {
        pass(hook, renderer, () => {
          this.#fillFor(camera, material);
        });
      },
    );
    overrides.around(
      'onBeforeShadow',
      (hook, [renderer, , viewer, camera, , material]: Parameters<BatchedMesh['onBeforeShadow']>) => {
        pass(hook, renderer, () => {
          this.#fillFor(camera, material, viewer);
        });
      },
    );
    this.refresh();
  }

  update(cameras: readonly Camera[], occludes: boolean): number {
    this.refresh();
    this.selection.instances.update();
    this.#cameras = cameras;
    this.#occludes = occludes;
    this.#filledFor = [];
    this.#fillFor(cameras[0], [this.source.material].flat()[0]);
    return this.#insides._multiDrawCount;
  }

  /** Takes in what the user has changed since the last call. */
  refresh(): void {
    const { _matricesTexture: texture, _instanceInfo: infos } = this.#insides;
    const { instances } = this.selection;
    const matrices = texture.image.data as Float32Array;
    if (instances.matrices.length > 0 && (matrices !== instances.matrices || texture.version !== this.#matrixVersion)) {
      instances.allMoved();
    }
    this.#matrixVersion = texture.version;
    instances.matrices = matrices;
    instances.count = infos.length;
    if (this.#insides._visibilityChanged || this.#geometryOf.length !== matrices.length / 16) this.#readInstances();
  }

  dispose(): void {
    this.#overrides.undo();
    this.#insides._visibilityChanged = true;
  }

  #readInstances(): void {
    const { _instanceInfo: infos, _geometryInfo: geometries } = this.#insides;
    const { instances, options } = this.selection;
    const size = instances.shape === 'sphere' ? 4 : 6;
    const capacity = instances.matrices.length / 16;
    const fresh = this.#geometryOf.length !== capacity;
    if (fresh) {
      this.#geometryOf = new Int32Array(capacity).fill(NOT_DRAWN);
      instances.local = new Float32Array(size * capacity);
    }
    const before = this.#bounds;
    this.#bounds = geometries.map(({ active }, id) => {
      const ids = [id, ...(options.levels ?? []).map((level) => (level.geometry as ArrayLike<number>)[id] ?? id)];
      if (!active) return undefined;
      return this.selection.boundOf(
        ids.map((each) => this.source.getBoundingSphereAt(each, new Sphere()) as Sphere),
        ids.map((each) => this.source.getBoundingBoxAt(each, new Box3()) as Box3),
      );
    });
    const reshaped = this.#bounds.map((bound, id) => !sameKey(bound ?? [], before[id] ?? []));
    infos.forEach(({ active, visible, geometryIndex }, i) => {
      const geometry = active && visible ? geometryIndex : NOT_DRAWN;
      if (geometry !== NOT_DRAWN && (geometry !== this.#geometryOf[i] || reshaped[geometry])) {
        instances.local.set(this.#bounds[geometry] ?? [], size * i);
        if (!fresh) instances.moved(i);
      }
      this.#geometryOf[i] = geometry;
    });
    instances.revision++;
    this.#insides._visibilityChanged = false;
  }

  /** In a shadow pass, `viewer` is the camera that the map is for. */
  #fillFor(camera: Camera, material: Material, viewer?: Camera): void {
    const { source, selection } = this;
    this.refresh();
    const { wireframe = false } = material as { wireframe?: boolean };
    const key = [
      ...eyesOf(camera).flatMap((eye) => keyOf(eye, source)),
      selection.instances.revision,
      wireframe,
      material.transparent,
    ];
    if (sameKey(key, this.#filledFor)) return;
    this.#filledFor = key;
    const occludes = this.#occludes && this.#cameras.some((own) => own === camera || eyesOf(own).includes(camera));
    const { ids } = viewer ? selection.casters(camera, viewer) : selection.choose([camera], [], occludes);
    const sorts = source.sortObjects && (material.transparent || source.customSort !== null);
    this.#fill(sorts ? this.#sorted(ids, camera) : ids, wireframe);
  }

  #fill(ids: Uint32Array, wireframe: boolean): void {
    const {
      _multiDrawStarts: starts,
      _multiDrawCounts: counts,
      _indirectTexture: texture,
      _geometryInfo: geometries,
    } = this.#insides;
    const { index, attributes } = this.source.geometry;
    const { levels, options } = this.selection;
    // A wireframe has two indices of its own for each corner.
    const bytes = wireframe ? (attributes.position.count > 65535 ? 8 : 4) : (index?.array.BYTES_PER_ELEMENT ?? 1);
    // The range of each geometry, at each level.
    const ranges = Int32Array.from(
      [undefined, ...(options.levels ?? [])].flatMap((level) =>
        geometries.flatMap((_, id) => {
          const { start, count } = geometries[(level?.geometry as ArrayLike<number> | undefined)?.[id] ?? id];
          return [start * bytes, wireframe ? 2 * count : count];
        }),
      ),
    );
    const drawn = texture.image.data as Uint32Array;
    const geometryOf = this.#geometryOf;
    const levelStride = levels.length > 0 ? geometries.length : 0;
    let count = 0;
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      if (geometryOf[id] === NOT_DRAWN) continue;
      const range = 2 * (geometryOf[id] + (levelStride === 0 ? 0 : levels[id] * levelStride));
      starts[count] = ranges[range];
      counts[count] = ranges[range + 1];
      drawn[count++] = id;
    }
    this.#insides._multiDrawCount = count;
    texture.needsUpdate = true;
  }

  // In the order that three gives transparent instances.
  #sorted(ids: Uint32Array, camera: Camera): Uint32Array {
    const { source } = this;
    const toMesh = source.matrixWorld.clone().invert();
    const eye = new Vector3().setFromMatrixPosition(camera.matrixWorld).applyMatrix4(toMesh);
    const forward = new Vector3(0, 0, -1).transformDirection(camera.matrixWorld).transformDirection(toMesh);
    const [matrix, sphere] = [new Matrix4(), new Sphere()];
    const list = Array.from(
      ids.filter((id) => this.#geometryOf[id] !== NOT_DRAWN),
      (index) => {
        const { start, count } = this.#insides._geometryInfo[this.#geometryOf[index]];
        source.getBoundingSphereAt(this.#geometryOf[index], sphere);
        return {
          index,
          start,
          count,
          z: sphere.center.applyMatrix4(source.getMatrixAt(index, matrix)).sub(eye).dot(forward),
        };
      },
    );
    if (source.customSort) source.customSort.call(source, list, camera);
    else list.sort((a, b) => b.z - a.z);
    return Uint32Array.from(list, (item) => item.index);
  }
}
