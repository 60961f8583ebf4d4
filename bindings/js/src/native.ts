// The WebAssembly module, which is <frusta/frusta.h>. Every argument is a number, and a struct goes by its address.

type Call = (...values: number[]) => number;

export interface Native extends Record<Name, Call> {
  memory: WebAssembly.Memory;
}

type Name =
  | '_initialize'
  | 'malloc'
  | 'free'
  | 'frusta_describe'
  | 'frusta_from_double_matrix'
  | 'frusta_from_double_matrices'
  | 'frusta_from_camera'
  | 'frusta_from_intrinsics'
  | 'frusta_from_planes'
  | 'frusta_enclosing'
  | 'frusta_slice'
  | 'frusta_through'
  | 'frusta_clipped'
  | 'frusta_narrowed'
  | 'frusta_widened'
  | 'frusta_widened_by_pixels'
  | 'frusta_relative_to'
  | 'frusta_seen_from'
  | 'frusta_seen_from_camera'
  | 'frusta_directional_light_casters'
  | 'frusta_point_light_casters'
  | 'frusta_spot_light_casters'
  | 'frusta_is_empty'
  | 'frusta_get_origin'
  | 'frusta_get_eye'
  | 'frusta_classify_sphere'
  | 'frusta_classify_box'
  | 'frusta_copy_bounds'
  | 'frusta_cull'
  | 'frusta_overlapping_sphere'
  | 'frusta_overlapping_box'
  | 'frusta_explain_sphere'
  | 'frusta_explain_box'
  | 'frusta_scene_create'
  | 'frusta_scene_destroy'
  | 'frusta_scene_add_spheres'
  | 'frusta_scene_add_boxes'
  | 'frusta_scene_move_spheres'
  | 'frusta_scene_move_boxes'
  | 'frusta_scene_remove'
  | 'frusta_scene_set_layers'
  | 'frusta_scene_clear'
  | 'frusta_scene_size'
  | 'frusta_scene_optimize_within'
  | 'frusta_scene_cull_views'
  | 'frusta_scene_overlapping_sphere'
  | 'frusta_scene_overlapping_box'
  | 'frusta_scene_raycast'
  | 'frusta_occluder_mesh_create'
  | 'frusta_occluder_mesh_destroy'
  | 'frusta_occluders_create'
  | 'frusta_occluders_destroy'
  | 'frusta_occluders_add_mesh'
  | 'frusta_occluders_add_box'
  | 'frusta_occluders_move'
  | 'frusta_occluders_remove'
  | 'frusta_occluders_size'
  | 'frusta_occlusion_create'
  | 'frusta_occlusion_destroy'
  | 'frusta_occlusion_set_options'
  | 'frusta_occlusion_draw';

/** The module's bytes, or where to fetch them. */
export type Source = string | URL | Response | BufferSource | WebAssembly.Module;

export let native = new Proxy({} as Native, {
  get() {
    throw new Error('frusta: call `await init()` first');
  },
});

let loading: Promise<void> | undefined;

async function read(source: Source): Promise<BufferSource | WebAssembly.Module> {
  if (source instanceof URL && source.protocol === 'file:' && 'process' in globalThis) {
    // Not an import, which bundlers for the browser would try to follow.
    type Files = { readFileSync(url: URL): BufferSource };
    const node = globalThis as unknown as { process: { getBuiltinModule(name: 'fs'): Files } };
    return node.process.getBuiltinModule('fs').readFileSync(source);
  }
  const response = typeof source === 'string' || source instanceof URL ? await fetch(source) : source;
  if (!(response instanceof Response)) return response;
  if (!response.ok || response.headers.get('content-type')?.startsWith('text/html')) {
    throw new Error(`frusta: frusta.wasm is not at ${response.url}. Pass its address to init().`);
  }
  return response.arrayBuffer();
}

async function load(source: Source): Promise<void> {
  if (typeof WebAssembly === 'undefined') throw new Error('frusta: this browser has no WebAssembly');
  const code = await read(source);
  const module =
    code instanceof WebAssembly.Module
      ? code
      : await WebAssembly.compile(code).catch((cause: unknown) => {
          throw new Error('frusta: cannot compile frusta.wasm, which needs WebAssembly SIMD and exceptions', { cause });
        });
  const instance = await WebAssembly.instantiate(module, {
    env: { JS_sin: Math.sin, JS_cos: Math.cos, JS_tan: Math.tan, emscripten_notify_memory_growth: () => undefined },
    wasi_snapshot_preview1: {
      proc_exit() {
        throw new Error('frusta: the WebAssembly module stopped');
      },
    },
  });
  native = instance.exports as unknown as Native;
  native._initialize();
}

/** Loads the WebAssembly. Await it before any other call. Calling it again does nothing. */
export function init(source: Source = new URL('./frusta.wasm', import.meta.url)): Promise<void> {
  loading ??= load(source).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
