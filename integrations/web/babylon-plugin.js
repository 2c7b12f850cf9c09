import { NAME, unfoldTargets } from './gltf-extension.js';

/**
 * Lets Babylon.js read files of `morphkit compress --codec predictive`.
 * @param {(name: string, isGLTFExtension: boolean, factory: (loader: any) => any) => void} registerGLTFExtension Babylon's own.
 * @param {import('./gltf-extension.js').Options} [options]
 */
export function registerPredictiveTargets(registerGLTFExtension, options = {}) {
  registerGLTFExtension(NAME, true, (loader) => {
    /** @type {ReturnType<typeof unfoldTargets>} */
    let contentOf = () => null;
    /** @param {number} index */
    async function bytes(index) {
      const view = await loader.loadBufferViewAsync(`/bufferViews/${index}`, loader.gltf.bufferViews[index]);
      return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    }
    /** @param {number} index */
    function numbers(index) {
      const [context, accessor] = [`/accessors/${index}`, loader.gltf.accessors[index]];
      return loader[accessor.type === 'SCALAR' ? '_loadIndicesAccessorAsync' : '_loadFloatAccessorAsync'](context, accessor);
    }
    return {
      name: NAME,
      enabled: loader.isExtensionUsed(NAME),
      onLoading: () => (contentOf = unfoldTargets(loader.gltf, { bytes, numbers }, options)),
      loadBufferViewAsync: (/** @type {string} */ _, /** @type {{ index: number }} */ view) =>
        contentOf(view.index)?.then((content) => new Uint8Array(content)) ?? null,
      dispose() {},
    };
  });
}
