export { sparseMorphs } from './sparse-morphs.js';
export { predictiveTargets } from './three-plugin.js';
