import type { Frustum, Matrix } from './frustum.js';
import { allocate, check, copyIn, copyOut, expectLength, floats, scoped, Struct } from './memory.js';
import { native } from './native.js';
import { Owned } from './owned.js';

/** An opaque triangle mesh, prepared once for any number of occluders. They keep it alive, even after `free`. */
export class OccluderMesh extends Owned {
  /** Unless it is `twoSided`, a triangle hides only when its corners are seen counter-clockwise. */
  constructor(positions: ArrayLike<number>, indices: ArrayLike<number>, { twoSided = false } = {}) {
    const count = Math.ceil(positions.length / 3);
    expectLength(positions, 3 * count, 'positions');
    super((out) => {
      const vertices = [copyIn(new Float32Array(positions)), count, 0];
      const triangles = [copyIn(new Uint32Array(indices)), indices.length];
      return native.frusta_occluder_mesh_create(out, ...vertices, ...triangles, Number(twoSided), 0);
    }, native.frusta_occluder_mesh_destroy);
  }
}

/** The things that hide others. Their positions and matrices are rounded to float32, as a renderer has them. */
export class Occluders extends Owned {
  constructor() {
    super((out) => native.frusta_occluders_create(out, 0), native.frusta_occluders_destroy);
  }

  get size(): number {
    return native.frusta_occluders_size(this.resource.address);
  }

  /** Adds a mesh, or the six values of a box that is opaque all through, and returns its handle. */
  add(occluder: OccluderMesh | ArrayLike<number>, world?: Matrix): bigint {
    return scoped(() => {
      const { address, needs } = this.resource;
      const matrix = world ? floats(world, 16, 'world') : 0;
      const out = allocate(8);
      if (occluder instanceof OccluderMesh) {
        check(native.frusta_occluders_add_mesh(address, occluder.resource.address, matrix, out), 'cannot add');
      } else {
        check(native.frusta_occluders_add_box(address, floats(occluder, 6, 'a box'), out), 'cannot add');
      }
      const [handle] = copyOut(out, new BigUint64Array(1));
      if (occluder instanceof OccluderMesh) needs.set(handle, occluder.resource.retain());
      else if (world) check(native.frusta_occluders_move(address, out, matrix), 'cannot add');
      return handle;
    });
  }

  move(handle: bigint, world: Matrix): void {
    scoped(() => {
      const name = copyIn(BigUint64Array.of(handle));
      check(native.frusta_occluders_move(this.resource.address, name, floats(world, 16, 'world')), 'cannot move');
    });
  }

  remove(handle: bigint): void {
    const { address, needs } = this.resource;
    scoped(() => {
      check(native.frusta_occluders_remove(address, copyIn(BigUint64Array.of(handle))), 'cannot remove');
    });
    needs.get(handle)?.release();
    needs.delete(handle);
  }
}

/** More cells and a larger budget hide more, and take longer. Nothing visible is lost at any size. */
export interface OcclusionOptions {
  width?: number;
  height?: number;
  /** Bounds the work of drawing. The default is 400,000. */
  budget?: number;
  /** About how many objects are culled with it, which decides how much work pays. */
  objects?: number;
}

/** What the occluders hide in one view. Keep it between frames, and name it in that view's rules. */
export class Occlusion extends Owned {
  constructor(options: OcclusionOptions = {}) {
    super((out) => native.frusta_occlusion_create(out, 0), native.frusta_occlusion_destroy);
    this.setOptions(options);
  }

  /** They take effect at the next `draw`. */
  setOptions({ width = 0, height = 0, budget = 0, objects = 0 }: OcclusionOptions): void {
    scoped(() => {
      const options = new Struct(48).words(width, height, budget, objects);
      check(native.frusta_occlusion_set_options(this.resource.address, options.address), 'options');
    });
  }

  /** Replaces what was drawn. */
  draw(frustum: Frustum, occluders: Occluders): void {
    scoped(() => {
      const status = native.frusta_occlusion_draw(this.resource.address, frustum.copyIn(), occluders.resource.address);
      check(status, 'cannot draw for this frustum');
    });
  }
}
