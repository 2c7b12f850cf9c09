// Whole textured files beside glTF-Transform, and levels of detail beside gltfpack.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { BufferAttribute, BufferGeometry, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh/src/index.js';
import { faceOnly, geometricMean, measure, morphkit, peers, printTable, rigs, run, scratch } from './harness.mjs';

const avatars = rigs({
  MetaPerson: 'glb/metaperson/female.glb',
  'Ready Player Me': 'glb/ready-player-me/male.glb',
  VALID: 'glb/valid/female.glb',
});

/** @param {number} ratio */
const times = (ratio) => `${ratio.toFixed(2)}×`;

/** @param {string} path */
const kilobytes = (path) => statSync(path).size / 1000;

const STEPS_THAT_LOSE_STRUCTURE = ['simplify', 'join', 'palette', 'flatten', 'instance'];

const wholeFiles = avatars.map(({ name, path }) => {
  const [theirs, ours] = [scratch('theirs.glb'), scratch('ours.glb')];
  const peer = measure(peers.gltfTransform, ['optimize', path, theirs, '--texture-compress', 'webp', '--texture-size', 16384,
    ...STEPS_THAT_LOSE_STRUCTURE.flatMap((step) => [`--${step}`, 'false'])]);
  const own = measure(morphkit, ['compress', path, '-o', ours, '--textures', 'auto']);
  const ratio = kilobytes(ours) / kilobytes(theirs);
  return { ratio, cells: [name, kilobytes(path).toFixed(0), kilobytes(ours).toFixed(0), times(ratio), times(own.seconds / peer.seconds)] };
});
printTable('Whole files against glTF-Transform', ['Rig', 'Input, KB', 'Ours, KB', 'Size', 'Time'], [
  ...wholeFiles.map(({ cells }) => cells),
  ['Geometric mean', '', '', times(geometricMean(wholeFiles.map(({ ratio }) => ratio))), ''],
]);

/** @param {string} path an OBJ file @returns {{ points: number[], corners: number[] }} */
function readObj(path) {
  const rows = readFileSync(path, 'utf8').split('\n').map((line) => line.split(' '));
  const numbers = (/** @type {string} */ key) => rows.filter((row) => row[0] === key).flatMap((row) => row.slice(1, 4).map((word) => parseFloat(word)));
  return { points: numbers('v'), corners: numbers('f').map((corner) => corner - 1) };
}

/** @param {string} rig @returns {string} a folder with the rig at rest and under each shape */
function posed(rig) {
  const folder = scratch('shapes/');
  run(morphkit, ['pose', rig, '-o', folder]);
  return folder;
}

/** The furthest that a vertex of one is from the surface of the other, in any pose. @param {string} full @param {string} reduced */
function worstMm(full, reduced) {
  const { corners } = readObj(join(reduced, 'neutral.obj'));
  const rest = readObj(join(full, 'neutral.obj')).points;
  let worst = 0;
  for (const name of readdirSync(full).filter((file) => file.endsWith('.obj'))) {
    const surface = new BufferGeometry().setAttribute('position', new BufferAttribute(new Float32Array(readObj(join(reduced, name)).points), 3));
    const tree = new MeshBVH(surface.setIndex(corners));
    const { points } = readObj(join(full, name));
    for (let at = 0; at < points.length; at += 3) {
      if (name !== 'neutral.obj' && [0, 1, 2].every((k) => points[at + k] === rest[at + k])) continue;
      worst = Math.max(worst, tree.closestPointToPoint(new Vector3().fromArray(points, at))?.distance ?? 0);
    }
  }
  return 1000 * worst;
}

/** @param {string} rig @returns {number} */
const triangles = (rig) => JSON.parse(run(morphkit, ['audit', rig, '--quick', '--format', 'json']).stdout).files[0].triangles;

const SHARES = [0.5, 0.25];
/** @type {{ name: string, errors: { own: number, peer: number, count: number }[] }[]} */
const levels = [];
for (const { name, path } of rigs({
  MetaPerson: 'glb/metaperson/female.glb',
  'Ready Player Me': 'glb/ready-player-me/male.glb',
  'Face Cap': 'fbx/facecap/head.fbx',
  Rocketbox: 'fbx/rocketbox/female.fbx',
})) {
  const face = await faceOnly(path);
  const full = posed(face);
  levels.push({ name, errors: SHARES.map((share) => {
    const [theirs, ours] = [scratch('theirs.glb'), scratch('ours.glb')];
    run(peers.gltfpack, ['-i', face, '-o', theirs, '-si', share, '-se', 1, '-noq', '-kn', '-km', '-ke']);
    run(morphkit, ['compress', face, '-o', ours, '--simplify', triangles(theirs) / triangles(face)]);
    return { own: worstMm(full, posed(ours)), peer: worstMm(full, posed(theirs)), count: triangles(ours) / triangles(theirs) };
  }) });
}
printTable('Worst posed distance, mm: morphkit / gltfpack', ['Rig', ...SHARES.flatMap((share) => [`${100 * share}% of the triangles`, 'Triangles'])], [
  ...levels.map(({ name, errors }) => [name, ...errors.flatMap(({ own, peer, count }) => [`${own.toFixed(2)} / ${peer.toFixed(2)}`, times(count)])]),
  ['Geometric mean', ...SHARES.flatMap((_, i) => [times(geometricMean(levels.map(({ errors }) => errors[i].own / errors[i].peer))), ''])],
]);
