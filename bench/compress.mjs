// Size, time and memory beside gltfpack and glTF-Transform at equal error.
import { readFileSync, statSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';
import { FACE_RIGS, faceOnly, geometricMean, measure, morphkit, peers, printTable, rigs, run, scratch } from './harness.mjs';

/** About what the peers' 8-bit normals lose. */
const NORMAL_DEGREES = 1;
const COARSEST_MM = 0.3;

/** @type {Record<string, (input: string, output: string, bits: number) => [string, (string | number)[]]>} */
const RIVALS = {
  gltfpack: (input, output, bits) => [peers.gltfpack, ['-i', input, '-o', output, '-cc', '-vp', bits, '-kn', '-km', '-ke', '-kv']],
  'glTF-Transform': (input, output, bits) => [peers.gltfTransform, ['meshopt', input, output, '--quantize-position', bits]],
};

/** @param {string} path */
function sizes(path) {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  return [statSync(path).size, brotliCompressSync(readFileSync(path), { params }).length];
}

/** @param {string} a @param {string} b @returns {number} */
const errorMm = (a, b) => JSON.parse(run(morphkit, ['diff', a, b, '--format', 'json']).stdout).files[0].max_mm;

/** @param {string} input @param {string} output @param {(string | number)[]} flags */
function compress(input, output, ...flags) {
  // Filament cannot play a rig that arrives with a scale in its bind matrices, as VALID does.
  const { loaders } = JSON.parse(run(morphkit, ['audit', input, '--quick', '--format', 'json']).stdout).files[0];
  const engine = JSON.stringify(loaders).includes('bind matrices') ? 'three' : 'filament';
  return measure(morphkit, ['compress', input, '-o', output, '--force', '--engine', engine, ...flags]);
}

/** @param {number} ratio */
const times = (ratio) => `${ratio.toFixed(2)}×`;

/** @param {string} face @param {string} rival */
function against(face, rival) {
  const [theirs, ours] = [scratch('theirs.glb'), scratch('ours.glb')];
  let peer = measure(...RIVALS[rival](face, theirs, 12));
  if (errorMm(face, theirs) > COARSEST_MM) peer = measure(...RIVALS[rival](face, theirs, 14));
  const mm = errorMm(face, theirs);
  const own = compress(face, ours, '--max-error', mm, '--max-normal-error', NORMAL_DEGREES);
  const [ourSizes, theirSizes] = [sizes(ours), sizes(theirs)];
  const ratios = [...ourSizes.map((size, i) => size / theirSizes[i]), own.seconds / peer.seconds, own.peakMB / peer.peakMB];
  return { ratios, cells: [mm.toFixed(3), errorMm(face, ours).toFixed(3), (ourSizes[0] / 1000).toFixed(0), ...ratios.map(times)] };
}

const faces = await Promise.all(rigs(FACE_RIGS).map(async ({ name, path }) => ({ name, face: await faceOnly(path) })));

for (const rival of Object.keys(RIVALS)) {
  const results = faces.map(({ face }) => against(face, rival));
  const means = [0, 1, 2, 3].map((i) => times(geometricMean(results.map(({ ratios }) => ratios[i]))));
  printTable(`Against ${rival}`, ['Rig', 'Its error, mm', 'Ours, mm', 'Ours, KB', 'Size', 'After Brotli', 'Time', 'Peak memory'], [
    ...results.map(({ cells }, i) => [faces[i].name, ...cells]),
    ['Geometric mean', '', '', '', ...means],
  ]);
}

const VARIANTS = [['--effort', 'fast'], ['--effort', 'max'], ['--codec', 'meshopt-khr'], ['--codec', 'draco'], ['--codec', 'none']];
printTable('Size against the default settings', ['Rig', ...VARIANTS.map(([, value]) => value), 'Time of fast against native gltfpack'], faces.map(({ name, face }) => {
  const output = scratch('out.glb');
  const sizeWith = (/** @type {string[]} */ flags) => (run(morphkit, ['compress', face, '-o', output, '--force', ...flags]), statSync(output).size);
  const usual = sizeWith([]);
  const native = measure(peers.nativeGltfpack, ['-i', face, '-o', output, '-cc', '-vp', 14, '-kn', '-km', '-ke']);
  return [name, ...VARIANTS.map((flags) => times(sizeWith(flags) / usual)), times(compress(face, output, '--effort', 'fast').seconds / native.seconds)];
}));
