import {
  type Box3,
  type BufferGeometry,
  type Camera,
  InstancedMesh,
  type Intersection,
  Mesh,
  type Raycaster,
  type Sphere,
} from 'three';

import { Frustum } from '../index.js';
import { copyStream, verticesOf } from './attributes.js';
import { Draw } from './draw.js';
import { eyesOf, frustumAround, mayUseVarianceShadows, sameKey, shadowLightsOf } from './frusta.js';
import type { Chosen, Selection } from './selection.js';
import { Source } from './source.js';

/** Culls an InstancedMesh. Every instance lives in `source`, and the mesh holds copies of those to draw. */
export class InstancedDriver {
  readonly source: InstancedMesh;
  readonly #draws: Draw[];
  readonly #keeper: Source;
  #matrixVersion = 0; // as it would be if only setMatrixAt had changed any
  #boundKey: unknown[] = [];
  #sorted = new Uint32Array(0);

  constructor(
    readonly mesh: InstancedMesh,
    readonly selection: Selection,
  ) {
    this.#keeper = new Source(mesh);
    const source = (this.source = this.#keeper.all);
    this.#draws = [new Draw(mesh, source)];
    for (const level of selection.options.levels ?? []) {
      const child = new InstancedMesh(verticesOf(level.geometry as BufferGeometry), level.material ?? mesh.material, 0);
      copyStream('.instanceMatrix', child, source);
      child.raycast = () => undefined;
      mesh.add(child);
      this.#draws.push(new Draw(child, source));
    }
    this.#forwardCalls();
    this.#readBounds();
  }

  update(cameras: readonly Camera[], occludes: boolean): number {
    const { mesh, selection } = this;
    this.#keeper.sync();
    this.#keeper.start();
    this.#readBounds();
    const copy = { to: mesh.instanceMatrix.array as Float32Array, count: 0 };
    // With one eye and one level, what the first view keeps is the start of what is drawn.
    const copiesEarly =
      selection.instances.update() && this.#draws.length === 1 && cameras.flatMap(eyesOf).length === 1;
    selection.instances.copy = copiesEarly ? copy : undefined;
    const lights = mesh.castShadow || mesh.receiveShadow ? (selection.options.lights ?? shadowLightsOf(mesh)) : [];
    const chosen = selection.choose(cameras, mesh.castShadow || mayUseVarianceShadows(lights) ? lights : [], occludes);
    const parts = this.#draws.length === 1 ? [chosen] : this.#byLevel(chosen);
    const { castShadow, receiveShadow, renderOrder, layers, customDepthMaterial, customDistanceMaterial } = mesh;
    this.#draws.forEach((draw, level) => {
      draw.fill(parts[level], copy.count);
      if (level === 0) return;
      Object.assign(draw.mesh, {
        castShadow,
        receiveShadow,
        renderOrder,
        layers,
        customDepthMaterial,
        customDistanceMaterial,
      });
      draw.mesh.material = selection.options.levels?.[level - 1].material ?? mesh.material;
    });
    return chosen.visible;
  }

  #readBounds(): void {
    const { mesh, source } = this;
    const { instances, options } = this.selection;
    const geometries = [mesh.geometry, ...(options.levels ?? []).map((level) => level.geometry as BufferGeometry)];
    for (const geometry of geometries) {
      if (!geometry.boundingSphere) geometry.computeBoundingSphere();
      if (!geometry.boundingBox) geometry.computeBoundingBox();
    }
    const bound = this.selection.boundOf(
      geometries.map((geometry) => geometry.boundingSphere as Sphere),
      geometries.map((geometry) => geometry.boundingBox as Box3),
    );
    const { array, version, count } = source.instanceMatrix;
    const key = [...bound, array];
    if (this.#boundKey.length > 0 && (version !== this.#matrixVersion || !sameKey(key, this.#boundKey)))
      instances.allMoved();
    this.#boundKey = key;
    this.#matrixVersion = version;
    instances.local = Float32Array.from(bound);
    instances.matrices = array as Float32Array;
    instances.count = Math.min(source.count, count);
  }

  dispose(): void {
    const { mesh, source } = this;
    const [own, ...levels] = this.#draws;
    this.#keeper.dispose();
    own.overrides.undo();
    Object.assign(mesh, { count: source.count, boundingSphere: null, boundingBox: null });
    for (const level of levels) level.mesh.removeFromParent().dispose();
  }

  // The mesh's own calls go on taking each instance's own number.
  #forwardCalls(): void {
    const { mesh, source } = this;
    const { instances } = this.selection;
    const { overrides } = this.#draws[0];
    overrides.set('getMatrixAt', source.getMatrixAt.bind(source));
    overrides.set('getColorAt', source.getColorAt.bind(source));
    overrides.set('getMorphAt', source.getMorphAt.bind(source));
    const { setMatrixAt, setColorAt, setMorphAt } = InstancedMesh.prototype;
    source.setMatrixAt = (index, matrix) => {
      setMatrixAt.call(source, index, matrix);
      instances.moved(index);
      source.instanceMatrix.version++;
      this.#matrixVersion++;
      return mesh;
    };
    // The first call makes the stream, which the caller then expects on the mesh.
    const edited = (name: 'instanceColor' | 'morphTexture'): InstancedMesh => {
      (source[name] as { needsUpdate: boolean }).needsUpdate = true;
      if (!mesh[name]) this.#keeper.sync();
      return mesh;
    };
    source.setColorAt = (index, color) => (setColorAt.call(source, index, color), edited('instanceColor'));
    source.setMorphAt = (index, object) => (setMorphAt.call(source, index, object), edited('morphTexture'));
    overrides.set('clone', (recursive) =>
      this.#keeper.clone(
        recursive,
        this.#draws.map((draw) => draw.mesh),
      ),
    );
    for (const name of ['setMatrixAt', 'setColorAt', 'setMorphAt'] as const) overrides.set(name, source[name]);
    for (const name of ['computeBoundingBox', 'computeBoundingSphere'] as const) {
      overrides.set(name, () => {
        const [draw] = this.#draws;
        const { count } = draw;
        draw.count = source.count;
        InstancedMesh.prototype[name].call(mesh);
        draw.count = count;
      });
    }
    overrides.set('raycast', (raycaster, hits) => {
      this.#raycast(raycaster, hits);
    });
  }

  #raycast(raycaster: Raycaster, hits: Intersection[]): void {
    const { mesh } = this;
    this.#keeper.sync();
    this.#readBounds();
    const [candidates] = this.selection.instances.find([
      frustumAround(raycaster.ray, mesh) ?? Frustum.fromPlanes([]),
    ]).lists;
    const one = new Mesh(mesh.geometry, mesh.material);
    for (const instanceId of candidates.slice().sort()) {
      one.matrixWorld.fromArray(this.source.instanceMatrix.array, 16 * instanceId).premultiply(mesh.matrixWorld);
      const found: Intersection[] = [];
      one.raycast(raycaster, found);
      for (const hit of found) hits.push({ ...hit, object: mesh, instanceId });
    }
  }

  #byLevel({ ids, visible }: Chosen): Chosen[] {
    const { levels } = this.selection;
    if (this.#sorted.length < ids.length) this.#sorted = new Uint32Array(levels.length);
    const sorted = this.#sorted;
    let at = 0;
    const take = (level: number, first: number, end: number): void => {
      for (let i = first; i < end; i++) {
        sorted[at] = ids[i];
        at += Number(levels[ids[i]] === level);
      }
    };
    return this.#draws.map((_, level) => {
      const start = at;
      take(level, 0, visible);
      const seen = at - start;
      take(level, visible, ids.length);
      return { ids: sorted.subarray(start, at), visible: seen };
    });
  }
}
