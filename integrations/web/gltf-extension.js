// The part of the plug-ins that is the same for every loader.
import { decode } from './decoder.js';

export const NAME = 'MORPHKIT_predictive_targets';
const VERSION = 1;

/**
 * @typedef {object} Options
 * @property {boolean} [workers] False decodes on the main thread, for a page that may not start workers.
 */

/**
 * @typedef {object} Loader
 * @property {(view: number) => Promise<Uint8Array>} bytes
 * @property {(accessor: number) => Promise<ArrayLike<number>>} numbers
 */

/**
 * @param {any} primitive
 * @param {number} view
 * @param {Loader} loader
 * @param {Options} options
 */
async function decodeView(primitive, view, loader, { workers = true }) {
  const accessors = [primitive.attributes.POSITION, ...primitive.extensions[NAME].indices];
  const [bytes, [positions, ...lists]] = await Promise.all([loader.bytes(view), Promise.all(accessors.map(loader.numbers))]);
  const corners = new Uint32Array(lists.reduce((sum, list) => sum + list.length, 0));
  lists.reduce((first, list) => (corners.set(list, first), first + list.length), 0);
  // Copies, since a view would take its whole buffer to the worker.
  const job = { bytes: bytes.slice(), positions: new Float32Array(positions), corners, targetCount: primitive.targets.length };
  return decode(job, workers).catch((error) => Promise.reject(new Error(`${NAME}: ${error.message}`)));
}

/**
 * Gives each compressed target an ordinary accessor, in a new buffer view for each stream.
 * @param {any} json The glTF document, which is changed.
 * @param {Loader} loader
 * @param {Options} options
 * @returns {(view: number) => Promise<ArrayBuffer> | null} What a new view holds. Null for the others.
 */
export function unfoldTargets(json, loader, options) {
  /** @type {Map<number, number[]>} */
  const accessorsOfStream = new Map();
  /** @type {Map<number, () => Promise<ArrayBuffer>>} */
  const contents = new Map();
  const add = (/** @type {object[]} */ list, /** @type {object} */ item) => list.push({ ...item, index: list.length }) - 1;
  for (const primitive of (json.meshes ?? []).flatMap((/** @type {any} */ mesh) => mesh.primitives)) {
    const extension = primitive.extensions?.[NAME];
    if (!extension) continue;
    if (extension.version !== VERSION) throw new Error(`${NAME}: version ${extension.version} needs a later morphkit-web`);
    /** @type {Record<string, number>[]} */
    const targets = primitive.targets;
    const targetBytes = 12 * json.accessors[primitive.attributes.POSITION].count;
    for (const [semantic, stream] of Object.entries(extension.streams)) {
      if (!accessorsOfStream.has(stream)) {
        const bufferView = add(json.bufferViews, { buffer: 0, byteLength: targetBytes * targets.length });
        /** @type {Promise<ArrayBuffer> | undefined} */
        let content;
        contents.set(bufferView, () => (content ??= decodeView(primitive, stream, loader, options)));
        accessorsOfStream.set(stream, targets.map((target, t) =>
          add(json.accessors, { ...json.accessors[target[semantic]], bufferView, byteOffset: t * targetBytes })));
      }
      accessorsOfStream.get(stream)?.forEach((accessor, t) => (targets[t][semantic] = accessor));
    }
  }
  return (view) => contents.get(view)?.() ?? null;
}
