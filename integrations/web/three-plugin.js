import { NAME, unfoldTargets } from './gltf-extension.js';

/** @import { GLTFLoaderPlugin, GLTFParser } from 'three/examples/jsm/loaders/GLTFLoader.js' */

/** @param {import('three').BufferAttribute | import('three').InterleavedBufferAttribute} attribute */
function numbersOf(attribute) {
  const { array, count, itemSize } = attribute;
  if (array.length === count * itemSize) return array;
  return new Float32Array(count * itemSize).map((_, i) => attribute.getComponent(Math.floor(i / itemSize), i % itemSize));
}

/**
 * Lets a `GLTFLoader` read files of `morphkit compress --codec predictive`: `loader.register(predictiveTargets())`.
 * @param {import('./gltf-extension.js').Options} [options]
 * @returns {(parser: GLTFParser) => GLTFLoaderPlugin}
 */
export function predictiveTargets(options = {}) {
  return (parser) => {
    const loadBufferView = unfoldTargets(parser.json, {
      bytes: async (view) => new Uint8Array(await parser.getDependency('bufferView', view)),
      numbers: async (accessor) => numbersOf(await parser.getDependency('accessor', accessor)),
    }, options);
    return { name: NAME, loadBufferView };
  };
}
