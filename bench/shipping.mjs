// Whole textured files beside glTF-Transform, and levels of detail beside gltfpack.
import { statSync } from 'node:fs';
import { geometricMean, morphkit, peers, printTable, rigs, run, scratch } from './harness.mjs';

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
  const peer = run(peers.gltfTransform, ['optimize', path, theirs, '--texture-compress', 'webp', '--texture-size', 16384,
    ...STEPS_THAT_LOSE_STRUCTURE.flatMap((step) => [`--${step}`, 'false'])]);
  const own = run(morphkit, ['compress', path, '-o', ours, '--textures', 'auto']);
  const ratio = kilobytes(ours) / kilobytes(theirs);
  return { ratio, cells: [name, kilobytes(path).toFixed(0), kilobytes(ours).toFixed(0), times(ratio), times(own.seconds / peer.seconds)] };
});
printTable('Whole files against glTF-Transform', ['Rig', 'Input, KB', 'Ours, KB', 'Size', 'Time'], [
  ...wholeFiles.map(({ cells }) => cells),
  ['Geometric mean', '', '', times(geometricMean(wholeFiles.map(({ ratio }) => ratio))), ''],
]);
