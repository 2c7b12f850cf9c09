import { BufferAttribute, DataTexture, FloatType, RedFormat, RedIntegerFormat, UnsignedIntType, Vector3 } from 'three';

/** @import { BufferGeometry } from 'three' */

const POSITION_LEVELS = 32767;
const NORMAL_LEVELS = 511;

/**
 * A texture that is a power of two wide, so that the shader finds a texel with a mask and a shift.
 * @param {number} texels
 * @param {boolean} isFloat
 */
function flatTexture(texels, isFloat) {
  const width = 2 ** Math.ceil(Math.log2(Math.ceil(Math.sqrt(texels))));
  const height = Math.ceil(texels / width);
  const texture = isFloat
    ? new DataTexture(new Float32Array(width * height), width, height, RedFormat, FloatType)
    : new DataTexture(new Uint32Array(width * height), width, height, RedIntegerFormat, UnsignedIntType);
  texture.needsUpdate = true;
  return texture;
}

/**
 * Calls `visit` for each target and vertex that it moves.
 * @param {BufferGeometry} geometry
 * @param {(target: number, vertex: number, position: Vector3, normal: Vector3) => void} visit
 */
function eachDelta({ attributes, index, morphAttributes, morphTargetsRelative }, visit) {
  // The primitives of one mesh often share all its vertices, and each draws only some.
  const isDrawn = new Uint8Array(attributes.position.count).fill(index ? 0 : 1);
  for (const v of index?.array ?? []) isDrawn[v] = 1;
  const [position, normal, rest] = [new Vector3(), new Vector3(), new Vector3()];
  morphAttributes.position?.forEach((positions, t) => {
    const normals = attributes.normal && morphAttributes.normal?.[t];
    for (let v = 0; v < positions.count; v++) {
      if (!isDrawn[v]) continue;
      position.fromBufferAttribute(positions, v);
      if (normals) normal.fromBufferAttribute(normals, v);
      if (!morphTargetsRelative) {
        position.sub(rest.fromBufferAttribute(attributes.position, v));
        if (normals) normal.sub(rest.fromBufferAttribute(attributes.normal, v));
      }
      if (position.manhattanLength() + normal.manhattanLength() > 0) visit(t, v, position, normal);
    }
  });
}

/**
 * A geometry's morph targets as 32-bit words. Word `v` is where vertex `v`'s entries start, and word `v + 1` where they end.
 * An entry is the target and x, then y and z, in 16 bits each, and then maybe a normal in 10 bits a number.
 */
export class SparseTargets {
  /** @param {BufferGeometry} [geometry] Without one, nothing moves. */
  constructor(geometry) {
    const starts = new Uint32Array((geometry?.attributes.position.count ?? 0) + 1);
    const largest = (/** @type {Vector3} */ { x, y, z }) => Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    this.positionUnit = this.normalUnit = 0;
    if (geometry)
      eachDelta(geometry, (_, v, position, normal) => {
        starts[v + 1]++;
        this.positionUnit = Math.max(this.positionUnit, largest(position) / POSITION_LEVELS);
        this.normalUnit = Math.max(this.normalUnit, largest(normal) / NORMAL_LEVELS);
      });
    this.names = geometry?.morphAttributes.position?.map(({ name }, t) => name || `${t}`) ?? [];
    this.count = this.names.length;
    this.entryWords = geometry?.morphAttributes.normal ? 3 : 2;
    starts[0] = starts.length;
    for (let v = 1; v < starts.length; v++) starts[v] = starts[v - 1] + this.entryWords * starts[v];
    this.deltas = flatTexture(starts[starts.length - 1], false);
    this.weights = flatTexture(this.count || 1, true);
    const words = (this.words = /** @type {Uint32Array} */ (this.deltas.image.data));
    words.set(starts);
    if (geometry)
      eachDelta(geometry, (t, v, position, normal) => {
        const { x, y, z } = position.divideScalar(this.positionUnit || 1).round();
        words[starts[v]++] = t | (x << 16);
        words[starts[v]++] = (y & 0xffff) | (z << 16);
        normal.divideScalar(this.normalUnit || 1).round();
        if (this.entryWords === 3) words[starts[v]++] = (normal.x & 1023) | ((normal.y & 1023) << 10) | ((normal.z & 1023) << 20);
      });
  }

  /**
   * @param {number} vertex
   * @param {ArrayLike<number>} influences
   * @param {Vector3} value The vertex's position or normal, which is changed.
   * @param {boolean} isNormal
   */
  morph(vertex, influences, value, isNormal) {
    const { words } = this;
    if (isNormal && this.entryWords < 3) return;
    for (let at = words[vertex]; at < words[vertex + 1]; at += this.entryWords) {
      const weight = (influences[words[at] & 0xffff] ?? 0) * (isNormal ? this.normalUnit : this.positionUnit);
      value.x += weight * (isNormal ? (words[at + 2] << 22) >> 22 : words[at] >> 16);
      value.y += weight * (isNormal ? (words[at + 2] << 12) >> 22 : (words[at + 1] << 16) >> 16);
      value.z += weight * (isNormal ? (words[at + 2] << 2) >> 22 : words[at + 1] >> 16);
    }
  }

  /**
   * The targets as three.js's own morph attributes again, relative to the rest.
   * @param {number} vertexCount
   */
  dense(vertexCount) {
    const delta = new Vector3();
    const attributes = (/** @type {boolean} */ isNormal) =>
      this.names.map((name, t) => {
        const attribute = Object.assign(new BufferAttribute(new Float32Array(3 * vertexCount), 3), { name });
        const influences = this.names.map((_, other) => (other === t ? 1 : 0));
        for (let v = 0; v < vertexCount; v++) {
          this.morph(v, influences, delta.setScalar(0), isNormal);
          delta.toArray(attribute.array, 3 * v);
        }
        return attribute;
      });
    return { position: attributes(false), ...(this.entryWords === 3 && { normal: attributes(true) }) };
  }

  /** @param {number[]} influences */
  setWeights(influences) {
    const weights = /** @type {Float32Array} */ (this.weights.image.data);
    if (influences.length === 0) influences = this.names.map(() => 0);
    if (influences.every((weight, t) => weights[t] === Math.fround(weight))) return;
    weights.set(influences);
    this.weights.needsUpdate = true;
  }

  dispose() {
    this.deltas.dispose();
    this.weights.dispose();
  }
}
