import { Mesh } from 'three';
import { bindTargets, patchMaterial } from './sparse-shader.js';
import { SparseTargets } from './sparse-targets.js';

/** @import { BufferGeometry, Material, Object3D } from 'three' */

const MOST_TARGETS = 65536;

/**
 * By a geometry's `userData`, which its clones share.
 * @type {WeakMap<object, SparseTargets>}
 */
export const targetsOf = new WeakMap();
/** `webgpu.js` raises this once it has taught the node materials. */
export const nodeMaterials = { mostTargets: 0 };
let areMeshesTaught = false;
let geometryCount = 0;

/**
 * @param {Mesh} mesh
 * @param {any} renderer
 * @param {Material} material The one that is about to draw: its own, an override, or a shadow's.
 */
function beginDraw({ geometry, morphTargetInfluences }, renderer, material) {
  const targets = targetsOf.get(geometry.userData);
  if (!targets) return;
  if (renderer.isWebGLRenderer) {
    patchMaterial(material);
    targets.setWeights(morphTargetInfluences ?? []);
    bindTargets(renderer, targets);
  } else if (targets.count > nodeMaterials.mostTargets) {
    geometry.morphAttributes = targets.dense(geometry.attributes.position.count);
    geometry.morphTargetsRelative = true;
    geometry.userData = { ...geometry.userData };
  }
}

/**
 * Runs `ours` for every mesh, after whatever the application assigns to the callback.
 * @param {string} name
 * @param {(mesh: Mesh, args: any[]) => void} ours
 */
function chainCallback(name, ours) {
  const theirs = Symbol(name);
  Reflect.set(Mesh.prototype, theirs, Reflect.get(Mesh.prototype, name));
  Object.defineProperty(Mesh.prototype, name, {
    configurable: true,
    get() {
      const callback = this[theirs];
      if (!targetsOf.has(this.geometry?.userData)) return callback;
      return (/** @type {any[]} */ ...args) => {
        callback?.apply(this, args);
        ours(this, args);
      };
    },
    set(callback) {
      this[theirs] = callback;
    },
  });
}

/** The class, and not each mesh: React Three Fiber builds new meshes around the geometries of a loaded scene. */
function teachMeshes() {
  areMeshesTaught = true;
  chainCallback('onBeforeRender', (mesh, args) => beginDraw(mesh, args[0], args[4]));
  chainCallback('onBeforeShadow', (mesh, args) => beginDraw(mesh, args[0], args[5]));
  for (const name of ['onAfterRender', 'onAfterShadow']) chainCallback(name, (_, [renderer]) => renderer.isWebGLRenderer && bindTargets(renderer));
  const { getVertexAttribute, updateMorphTargets } = Mesh.prototype;
  // Raycasts and `getVertexPosition` come here.
  Mesh.prototype.getVertexAttribute = function (/** @type {any} */ name, /** @type {number} */ index, /** @type {any} */ result) {
    getVertexAttribute.call(this, name, index, result);
    if (name === 'position' || name === 'normal')
      targetsOf.get(this.geometry.userData)?.morph(index, this.morphTargetInfluences ?? [], result, name === 'normal');
    return result;
  };
  Mesh.prototype.updateMorphTargets = function () {
    const names = targetsOf.get(this.geometry.userData)?.names;
    if (!names) return updateMorphTargets.call(this);
    this.morphTargetInfluences = names.map(() => 0);
    this.morphTargetDictionary = Object.fromEntries(names.map((name, t) => [name, t]));
  };
}

/** @param {BufferGeometry} geometry */
function makeSparse(geometry) {
  // Bounds include the targets only while they are attributes.
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  if (!geometry.boundingSphere) geometry.computeBoundingSphere();
  const targets = new SparseTargets(geometry);
  // This frees the dense texture, if the geometry has been drawn.
  geometry.dispose();
  // WebGPURenderer shares a shader, with its textures, between geometries whose morph attributes have the same keys.
  geometry.morphAttributes = /** @type {any} */ ({ [`sparse${geometryCount++}`]: [] });
  geometry.userData = { ...geometry.userData };
  targetsOf.set(geometry.userData, targets);
  geometry.addEventListener('dispose', () => targets.dispose());
}

/**
 * Stores the morph targets of each mesh under `object` only for the vertices that they move. Any mesh that is later
 * given such a geometry plays them too. Instanced meshes, and those whose targets change colours, are left as they are.
 * @template {Object3D} T
 * @param {T} object
 * @returns {T}
 */
export function sparseMorphs(object) {
  if (!areMeshesTaught) teachMeshes();
  const meshes = /** @type {Mesh[]} */ (object.getObjectsByProperty('isMesh', true));
  const instanced = new Set(meshes.filter((mesh) => 'isInstancedMesh' in mesh).map((mesh) => mesh.geometry));
  for (const mesh of meshes) {
    const { position, color } = mesh.geometry.morphAttributes;
    if (position?.length && position.length <= MOST_TARGETS && !color && !instanced.has(mesh.geometry)) makeSparse(mesh.geometry);
    if (!targetsOf.has(mesh.geometry.userData)) continue;
    // A callback that was assigned before the class was taught hides ours.
    const callbacks = Object.entries(mesh).filter(([name]) => /^on(Before|After)(Render|Shadow)$/.test(name));
    for (const [name] of callbacks) Reflect.deleteProperty(mesh, name);
    Object.assign(mesh, Object.fromEntries(callbacks));
  }
  return object;
}
