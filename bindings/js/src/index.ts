export type { Bound, Bounds, Values } from './bounds.js';
export { cull, explain, overlapping, type Verdict } from './cull.js';
export { type Camera, type Depth, Frustum, type Intrinsics, type Light, type Matrix, type Vector } from './frustum.js';
export { IndexList } from './lists.js';
export { FrustaError } from './memory.js';
export { init, type Source } from './native.js';
export { OccluderMesh, Occluders, Occlusion, type OcclusionOptions } from './occlusion.js';
export { type Handles, type Hit, Scene } from './scene.js';
export type { AnyView, LevelOfDetail, View } from './view.js';
