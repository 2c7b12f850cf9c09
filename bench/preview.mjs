// The time for a contact sheet of the 52 shapes.
import { measure, morphkit, printTable, rigs, scratch } from './harness.mjs';

const ARKIT = ['eyeBlink*', 'eyeLook*', 'eyeSquint*', 'eyeWide*', 'jaw*', 'mouth*', 'brow*', 'cheek*', 'noseSneer*'];

printTable('One contact sheet', ['Rig', 'Pictures', 'Seconds'], rigs({
  MetaPerson: 'glb/metaperson/female.glb',
  'Ready Player Me': 'glb/ready-player-me/male.glb',
  'Face Cap': 'fbx/facecap/head.fbx',
  Rocketbox: 'fbx/rocketbox/female.fbx',
  Rokoko: 'fbx/rokoko/newton.FBX',
}).map(({ name, path }) => {
  const { seconds, stdout } = measure(morphkit, ['preview', path, '-o', scratch('sheet.png'), '--shapes', ARKIT.join(), '--format', 'json']);
  return [name, JSON.parse(stdout).files[0].poses.length, seconds.toFixed(2)];
}));
