import { Vector4 } from 'three';
import { bindTargets, patchMaterial } from './sparse-shader.js';
import { SparseTargets } from './sparse-targets.js';

/** @import { BufferGeometry, Material, Mesh, Object3D, WebGLRenderer } from 'three' */

const MOST_TARGETS = 65536;
const skinned = new Vector4();

/**
 * By a geometry's `userData`, which its clones share.
 * @type {WeakMap<object, SparseTargets>}
 */
const targetsOf = new WeakMap();
/** @type {WeakMap<Function, any>} */
const subclasses = new WeakMap();

/**
 * @param {Mesh} mesh
 * @param {WebGLRenderer} renderer
 * @param {Material} material The one that is about to draw: its own, an override, or a shadow's.
 */
function beginDraw(mesh, renderer, material) {
  const targets = targetsOf.get(mesh.geometry.userData);
  patchMaterial(material);
  targets?.setWeights(mesh.morphTargetInfluences ?? []);
  bindTargets(renderer, targets);
}

/**
 * Runs `ours` after whatever the application assigns to the callback.
 * @param {object} prototype
 * @param {string} name
 * @param {(mesh: Mesh, args: any[]) => void} ours
 */
function chainCallback(prototype, name, ours) {
  const theirs = Symbol(name);
  Object.defineProperty(prototype, name, {
    get() {
      const callback = this[theirs];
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

/**
 * A class, and not properties of each mesh, so that `clone` keeps the behaviour.
 * @param {typeof Mesh} Base
 */
function sparseClass(Base) {
  if (subclasses.has(Base)) return subclasses.get(Base);
  class SparseMesh extends Base {
    /**
     * Raycasts and `getVertexPosition` come here.
     * @param {any} name
     * @param {number} index
     * @param {any} result
     */
    getVertexAttribute(name, index, result) {
      const targets = targetsOf.get(this.geometry.userData);
      if (!targets || (name !== 'position' && name !== 'normal')) return super.getVertexAttribute(name, index, result);
      const isNormal = name === 'normal';
      result.fromBufferAttribute(this.geometry.attributes[name], index);
      targets.morph(index, this.morphTargetInfluences ?? [], result, isNormal);
      skinned.set(result.x, result.y, result.z, isNormal ? 0 : 1);
      /** @type {any} */ (this).applyBoneTransform?.(index, skinned);
      return result.copy(skinned);
    }
  }
  chainCallback(SparseMesh.prototype, 'onBeforeRender', (mesh, args) => beginDraw(mesh, args[0], args[4]));
  chainCallback(SparseMesh.prototype, 'onBeforeShadow', (mesh, args) => beginDraw(mesh, args[0], args[5]));
  for (const name of ['onAfterRender', 'onAfterShadow']) chainCallback(SparseMesh.prototype, name, (_, args) => bindTargets(args[0]));
  subclasses.set(Base, SparseMesh).set(SparseMesh, SparseMesh);
  return SparseMesh;
}

/** @param {BufferGeometry} geometry */
function makeSparse(geometry) {
  // Bounds include the targets only while they are attributes.
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  if (!geometry.boundingSphere) geometry.computeBoundingSphere();
  const targets = new SparseTargets(geometry);
  // This frees the dense texture, if the geometry has been drawn.
  geometry.dispose();
  geometry.morphAttributes = {};
  geometry.userData = { ...geometry.userData };
  targetsOf.set(geometry.userData, targets);
  geometry.addEventListener('dispose', () => targets.dispose());
}

/**
 * Stores the morph targets of each mesh under `object` only for the vertices that they move.
 * Instanced meshes, and those whose targets change colours, are left as they are.
 * @template {Object3D} T
 * @param {T} object
 * @returns {T}
 */
export function sparseMorphs(object) {
  const meshes = /** @type {Mesh[]} */ (object.getObjectsByProperty('isMesh', true));
  const instanced = new Set(meshes.filter((mesh) => 'isInstancedMesh' in mesh).map((mesh) => mesh.geometry));
  for (const mesh of meshes) {
    const { position, color } = mesh.geometry.morphAttributes;
    if (position?.length && position.length <= MOST_TARGETS && !color && !instanced.has(mesh.geometry)) makeSparse(mesh.geometry);
    if (!targetsOf.has(mesh.geometry.userData)) continue;
    const callbacks = Object.entries(mesh).filter(([name]) => /^on(Before|After)(Render|Shadow)$/.test(name));
    for (const [name] of callbacks) Reflect.deleteProperty(mesh, name);
    Object.setPrototypeOf(mesh, sparseClass(/** @type {typeof Mesh} */ (mesh.constructor)).prototype);
    Object.assign(mesh, Object.fromEntries(callbacks));
    [mesh.material].flat().forEach(patchMaterial);
  }
  return object;
}
