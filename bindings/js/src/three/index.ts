export { InstanceCuller } from './culler.js';
export { MeshOccluders } from './occluders.js';
export type { CullerOptions, Level } from './options.js';
