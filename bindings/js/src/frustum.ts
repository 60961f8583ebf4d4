import { type Bound, plainBound, ZERO } from './bounds.js';
import {
  allocate,
  check,
  copyIn,
  copyOut,
  doubles,
  expectLength,
  floats,
  FrustaError,
  scoped,
  Struct,
} from './memory.js';
import { native } from './native.js';

/** x, y and z. */
export type Vector = ArrayLike<number>;
/** 16 values with the translation in 12, 13 and 14, as in WebGL, WebGPU, gl-matrix and three's `elements`. */
export type Matrix = ArrayLike<number>;

/** The range that a projection matrix gives clip-space depth: -1 to 1 in WebGL, and 0 to 1 in WebGPU. */
export type Depth = 'minus-one-to-one' | 'zero-to-one';

export interface Camera {
  position: Vector;
  direction: Vector;
  up: Vector;
  /** In radians. */
  verticalFov: number;
  /** Width over height. */
  aspect: number;
  near?: number;
  far?: number;
}

/** A calibrated camera in OpenCV's model. In its own space x is to the right, y is down and z is forward. */
export interface Intrinsics {
  fx: number;
  fy: number;
  cx: number;
  cy: number;
  width: number;
  height: number;
  /** k1, k2, p1, p2, k3 and so on, up to 14. */
  distortion?: ArrayLike<number>;
  skew?: number;
  near?: number;
  far?: number;
}

/** The sun, by the way that its light travels, a lamp, or a spot with its half angle in radians. */
export type Light =
  | { direction: Vector }
  | { position: Vector; range?: number }
  | { position: Vector; direction: Vector; halfAngle: number; range?: number };

const FRUSTUM_BYTES = 6144;

// A buffer of its own would take longer to get than the frustum takes to make.
let spare = new Uint8Array(0);
function takeBytes(): Uint8Array {
  if (spare.length === 0) spare = new Uint8Array(8 * FRUSTUM_BYTES);
  const bytes = spare.subarray(0, FRUSTUM_BYTES);
  spare = spare.subarray(FRUSTUM_BYTES);
  return bytes;
}

function depthOf(depth: Depth): number {
  const number = ['zero-to-one', 'minus-one-to-one'].indexOf(depth) + 1;
  if (number === 0) throw new FrustaError("depth must be 'minus-one-to-one' (WebGL) or 'zero-to-one' (WebGPU)");
  return number;
}

function offsets(points: ArrayLike<number>, from: Vector): number[] {
  return Array.from(points, (value, i) => value - from[i % 3]);
}

function vector(values: Vector, name: string): number {
  return floats(values, 3, name);
}

/** The convex volume that a camera, a portal or a light sees. It never changes, and needs no freeing. */
export class Frustum {
  readonly #bytes: Uint8Array;

  private constructor(make: (out: number) => number) {
    this.#bytes = scoped(() => {
      const out = allocate(FRUSTUM_BYTES);
      check(make(out), 'cannot make this frustum');
      return copyOut(out, takeBytes());
    });
  }

  static fromMatrix(viewProjection: Matrix, depth: Depth): Frustum {
    return new Frustum((out) =>
      native.frusta_from_double_matrix(out, doubles(viewProjection, 16, 'viewProjection'), depthOf(depth)),
    );
  }

  /** With an `origin`, the view matrix counts as exact, and bounds are relative to that point. */
  static fromMatrices(view: Matrix, projection: Matrix, depth: Depth, origin?: Vector): Frustum {
    return new Frustum((out) => {
      const matrices = [doubles(view, 16, 'view'), doubles(projection, 16, 'projection')];
      return native.frusta_from_double_matrices(
        out,
        ...matrices,
        depthOf(depth),
        origin ? doubles(origin, 3, 'origin') : 0,
      );
    });
  }

  static fromCamera({ position, direction, up, verticalFov, aspect, near = 0, far = Infinity }: Camera): Frustum {
    for (const [name, values] of Object.entries({ position, direction, up })) expectLength(values, 3, name);
    return new Frustum((out) => {
      const camera = new Struct(136).doubles(position).doubles(direction).doubles(up);
      return native.frusta_from_camera(out, camera.doubles([verticalFov, aspect, near, far]).address);
    });
  }

  /** It holds the image whether the centre of the first pixel is at 0 or at 0.5. */
  static fromIntrinsics(camera: Intrinsics, worldToCamera: Matrix): Frustum {
    const { fx, fy, cx, cy, width, height, distortion = [], skew = 0, near = 0, far = Infinity } = camera;
    if (distortion.length > 14) expectLength(distortion, 14, 'distortion');
    const coefficients = new Float64Array(14);
    coefficients.set(distortion);
    return new Frustum((out) => {
      const lens = new Struct(216).doubles([fx, fy, cx, cy, width, height, ...coefficients, skew, near, far]);
      return native.frusta_from_intrinsics(out, lens.address, doubles(worldToCamera, 16, 'worldToCamera'));
    });
  }

  /** Four values for each plane, with `a * x + b * y + c * z + d >= 0` inside. With none, it holds everything. */
  static fromPlanes(planes: ArrayLike<number>): Frustum {
    const count = Math.ceil(planes.length / 4);
    return new Frustum((out) => native.frusta_from_planes(out, floats(planes, 4 * count, 'planes'), count));
  }

  /** One volume that holds both, such as two eyes. */
  static enclosing(a: Frustum, b: Frustum): Frustum {
    return new Frustum((out) => native.frusta_enclosing(out, a.copyIn(), b.copyIn()));
  }

  /** The part between two depths along the camera's direction. */
  slice(near: number, far: number): Frustum {
    return new Frustum((out) => native.frusta_slice(out, this.copyIn(), near, far));
  }

  /** What is seen through a convex polygon, with three values for each corner. */
  through(polygon: ArrayLike<number>): Frustum {
    const count = Math.ceil(polygon.length / 3);
    return this.#about(this.eye, (out, frustum, eye) =>
      native.frusta_through(out, frustum, floats(offsets(polygon, eye), 3 * count, 'polygon'), count),
    );
  }

  /** The part inside one more plane. */
  clipped(plane: ArrayLike<number>): Frustum {
    expectLength(plane, 4, 'plane');
    const [a, b, c, d] = Array.from(plane);
    return this.#about(this.eye, (out, frustum, [x, y, z]) =>
      native.frusta_clipped(out, frustum, floats([a, b, c, a * x + b * y + c * z + d], 4, 'plane')),
    );
  }

  /** What a rectangle of the screen shows. The screen runs from -1 to 1 each way. */
  narrowed(left: number, bottom: number, right: number, top: number): Frustum {
    return new Frustum((out) => native.frusta_narrowed(out, this.copyIn(), left, bottom, right, top));
  }

  /** Everything within a distance of this volume. */
  widened(distance: number): Frustum {
    return new Frustum((out) => native.frusta_widened(out, this.copyIn(), distance));
  }

  /** Everything within some pixels of this volume, on a screen of this size. */
  widenedByPixels(pixels: number, width: number, height: number): Frustum {
    return new Frustum((out) => native.frusta_widened_by_pixels(out, this.copyIn(), pixels, width, height));
  }

  /** Everything that can throw a shadow into this volume. */
  shadowCasters(light: Light): Frustum {
    if (!('position' in light)) {
      return new Frustum((out) =>
        native.frusta_directional_light_casters(out, this.copyIn(), vector(light.direction, 'direction')),
      );
    }
    return this.#about(this.eye, (out, frustum, eye) => {
      const lamp = [out, frustum, vector(offsets(light.position, eye), 'position')];
      const range = light.range ?? Infinity;
      return 'direction' in light
        ? native.frusta_spot_light_casters(...lamp, vector(light.direction, 'direction'), light.halfAngle, range)
        : native.frusta_point_light_casters(...lamp, range);
    });
  }

  /** The same volume, with distances and sizes measured from another camera, or from an eye. */
  seenFrom(eye: Frustum | { position: Vector; direction: Vector }): Frustum {
    if (eye instanceof Frustum)
      return new Frustum((out) => native.frusta_seen_from_camera(out, this.copyIn(), eye.copyIn()));
    expectLength(eye.position, 3, 'position');
    return this.#about(eye.position, (out, frustum) =>
      native.frusta_seen_from(out, frustum, vector(ZERO, 'position'), vector(eye.direction, 'direction')),
    );
  }

  /** The same volume, for bounds from which this point of the world has been subtracted. */
  relativeTo(origin: Vector): Frustum {
    return new Frustum((out) => native.frusta_relative_to(out, this.copyIn(), doubles(origin, 3, 'origin')));
  }

  /** `'inside'` only if all of the bound is surely in view. */
  classify(bound: Bound): 'outside' | 'partial' | 'inside' {
    return scoped(() => {
      const { eye = ZERO } = this;
      const { address, sphere } = plainBound(bound, eye);
      const classify = sphere ? native.frusta_classify_sphere : native.frusta_classify_box;
      return (['outside', 'partial', 'inside'] as const)[classify(this.shifted(eye).copyIn(), address)];
    });
  }

  /** For more than a few bounds, `cull` is many times quicker. */
  intersects(bound: Bound): boolean {
    return this.classify(bound) !== 'outside';
  }

  /** True only if nothing can be in view. */
  get empty(): boolean {
    return scoped(() => native.frusta_is_empty(this.copyIn()) !== 0);
  }

  /** The point of the world that bounds are relative to. */
  get origin(): Float64Array {
    return scoped(() => {
      const out = allocate(24);
      native.frusta_get_origin(out, this.copyIn());
      return copyOut(out, new Float64Array(3));
    });
  }

  /** Where distances are measured from, if the volume knows. */
  get eye(): Float64Array | undefined {
    return scoped(() => {
      const out = allocate(24);
      return native.frusta_get_eye(out, this.copyIn()) ? copyOut(out, new Float64Array(3)) : undefined;
    });
  }

  /** @internal The same volume, for bounds from which `shift` is taken off. */
  shifted(shift: Vector): Frustum {
    return this.relativeTo(this.origin.map((value, i) => value + shift[i]));
  }

  // The library takes positions as floats, so `change` gets the volume about a point that is near them.
  #about(point: Vector = ZERO, change: (out: number, frustum: number, point: number[]) => number): Frustum {
    return new Frustum((out) => change(out, this.shifted(point).copyIn(), Array.from(point))).relativeTo(this.origin);
  }

  /** @internal */
  copyIn(): number {
    return copyIn(this.#bytes);
  }
}
