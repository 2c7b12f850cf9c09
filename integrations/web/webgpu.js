// The entry for WebGPURenderer. It stands apart so that a page for WebGLRenderer does not bundle three.js's nodes.
import { NodeMaterial, TSL } from 'three/webgpu';
import { nodeMaterials, sparseMorphs as makeSparse, targetsOf } from './sparse-morphs.js';

export { predictiveTargets } from './three-plugin.js';

/** Every device has uniform blocks of 16 KB, and a weight takes 16 bytes. */
const MOST_TARGETS = 1024;

/**
 * Adds the targets to the position and the normal, as the GLSL of sparse-shader.js does.
 * @param {import('./sparse-targets.js').SparseTargets} targets
 */
function addTargets({ count, deltas, entryWords, positionUnit, normalUnit }) {
  const { If, Loop, OnObjectUpdate, int, ivec2, normalLocal, positionLocal, textureLoad, uniformArray, vec3, vertexIndex } = /** @type {any} */ (TSL);
  const { width } = deltas.image;
  const word = (/** @type {any} */ index) => int(textureLoad(deltas, ivec2(index.bitAnd(width - 1), index.shiftRight(Math.log2(width)))).x);
  const field = (/** @type {any} */ bits, /** @type {number} */ first, /** @type {number} */ size) =>
    bits.shiftLeft(32 - first - size).shiftRight(32 - size).toFloat();
  const still = new Array(count).fill(0);
  const weights = uniformArray(still, 'float');
  OnObjectUpdate((/** @type {{ object: import('three').Mesh }} */ { object }) => {
    weights.array = object.morphTargetInfluences ?? still;
    weights.update();
  });
  const start = word(int(vertexIndex)).toVar();
  const end = word(int(vertexIndex).add(1)).toVar();
  // A variable that is first named inside the loop would be set there, so the sums have their own.
  const [moved, turned] = [vec3(0).toVar(), vec3(0).toVar()];
  Loop({ start, end, update: entryWords }, (/** @type {any} */ { i }) => {
    const first = word(i).toVar();
    const weight = weights.element(first.bitAnd(0xffff)).toVar();
    If(weight.notEqual(0), () => {
      const second = word(i.add(1)).toVar();
      moved.addAssign(vec3(field(first, 16, 16), field(second, 0, 16), field(second, 16, 16)).mul(weight));
      if (entryWords < 3) return;
      const third = word(i.add(2)).toVar();
      turned.addAssign(vec3(field(third, 0, 10), field(third, 10, 10), field(third, 20, 10)).mul(weight));
    });
  });
  positionLocal.addAssign(moved.mul(positionUnit));
  if (entryWords === 3) normalLocal.addAssign(turned.mul(normalUnit));
}

/**
 * As `sparseMorphs` of the main entry, and the targets stay sparse in WebGPURenderer too.
 * @template {import('three').Object3D} T
 * @param {T} object
 * @returns {T}
 */
export function sparseMorphs(object) {
  if (nodeMaterials.mostTargets === 0) {
    nodeMaterials.mostTargets = MOST_TARGETS;
    const { setupPosition } = NodeMaterial.prototype;
    NodeMaterial.prototype.setupPosition = function (/** @type {any} */ builder) {
      const targets = targetsOf.get(builder.geometry?.userData);
      if (targets) /** @type {any} */ (TSL).Fn(() => addTargets(targets), 'void')();
      return setupPosition.call(this, builder);
    };
  }
  return makeSparse(object);
}
