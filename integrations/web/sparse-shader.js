import { Vector2 } from 'three';
import { SparseTargets } from './sparse-targets.js';

/** @import { DataTexture, Material, WebGLRenderer } from 'three' */

const DECLARATIONS = /* glsl */ `
uniform highp usampler2D sparseDeltas;
uniform highp sampler2D sparseWeights;
uniform vec2 sparseUnits;
uniform ivec2 sparseShifts;
uniform int sparseEntryWords;

ivec2 sparseTexel(int index, int shift) { return ivec2(index & ((1 << shift) - 1), index >> shift); }
int sparseWord(int index) { return int(texelFetch(sparseDeltas, sparseTexel(index, sparseShifts.x), 0).r); }

void sparseSum(out vec3 moved, out vec3 turned) {
  moved = turned = vec3(0.0);
  if (sparseEntryWords == 0) return;
  for (int at = sparseWord(gl_VertexID), end = sparseWord(gl_VertexID + 1); at < end; at += sparseEntryWords) {
    int first = sparseWord(at);
    float weight = texelFetch(sparseWeights, sparseTexel(first & 0xffff, sparseShifts.y), 0).r;
    if (weight == 0.0) continue;
    int second = sparseWord(at + 1);
    moved += weight * sparseUnits.x * vec3(ivec3(first, second << 16, second) >> 16);
    if (sparseEntryWords == 3) turned += weight * sparseUnits.y * vec3((ivec3(sparseWord(at + 2)) << ivec3(22, 12, 2)) >> 22);
  }
}
`;

// Every patched material shares these, so one material can serve meshes with different targets, or with none.
const uniforms = {
  sparseDeltas: { value: /** @type {DataTexture | null} */ (null) },
  sparseWeights: { value: /** @type {DataTexture | null} */ (null) },
  sparseUnits: { value: new Vector2() },
  sparseShifts: { value: [0, 0] },
  sparseEntryWords: { value: 0 },
};
/** @type {SparseTargets | undefined} */
let nothing;
/** @type {WeakSet<object>} */
const ownHooks = new WeakSet();

/** @param {SparseTargets} [targets] */
function setUniforms(targets) {
  const { deltas, weights, positionUnit, normalUnit } = targets ?? (nothing ??= new SparseTargets());
  uniforms.sparseDeltas.value = deltas;
  uniforms.sparseWeights.value = weights;
  uniforms.sparseUnits.value.set(positionUnit, normalUnit);
  uniforms.sparseShifts.value = [Math.log2(deltas.image.width), Math.log2(weights.image.width)];
  uniforms.sparseEntryWords.value = targets?.entryWords ?? 0;
}

/**
 * Makes the next draws use these targets, or none.
 * @param {WebGLRenderer} renderer
 * @param {SparseTargets} [targets]
 */
export function bindTargets(renderer, targets) {
  setUniforms(targets);
  // three.js sends a material's uniforms again only when the program has changed.
  renderer.state.useProgram(/** @type {any} */ (null));
}

/**
 * Adds the targets wherever the material's shader has three.js's own morph chunks.
 * @param {Material} material
 */
export function patchMaterial(material) {
  const { onBeforeCompile, customProgramCacheKey } = material;
  if (ownHooks.has(onBeforeCompile)) return;
  if (!uniforms.sparseDeltas.value) setUniforms();
  material.onBeforeCompile = function (shader, renderer) {
    onBeforeCompile.call(this, shader, renderer);
    if (shader.vertexShader.includes('sparseSum') || !shader.vertexShader.includes('<morphtarget_pars_vertex>')) return;
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = shader.vertexShader
      .replace('#include <morphtarget_pars_vertex>', `$&\n${DECLARATIONS}`)
      .replace(/void\s+main\s*\(\s*\)\s*{/, '$&\nvec3 sparseMoved, sparseTurned;\nsparseSum(sparseMoved, sparseTurned);')
      .replace('#include <morphnormal_vertex>', '$&\nobjectNormal += sparseTurned;')
      .replace('#include <morphtarget_vertex>', '$&\ntransformed += sparseMoved;');
  };
  material.customProgramCacheKey = function () {
    return `${customProgramCacheKey.call(this)} ${onBeforeCompile} sparse`;
  };
  ownHooks.add(material.onBeforeCompile);
  material.needsUpdate = true;
}
