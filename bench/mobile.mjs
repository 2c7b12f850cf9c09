// The mobile preset beside what gltfpack and glTF-Transform make of a whole avatar.
import { statSync } from 'node:fs';
import { morphkit, peers, printTable, rigs, run, scratch } from './harness.mjs';

const avatars = rigs({
  MetaPerson: 'glb/metaperson/female.glb',
  'Ready Player Me': 'glb/ready-player-me/male.glb',
  VALID: 'glb/valid/female.glb',
});

/** @type {Record<string, (input: string, output: string) => unknown>} */
const tools = {
  morphkit: (input, output) => run(morphkit, ['compress', input, '-o', output, '--preset', 'mobile', '--engine', 'three']),
  gltfpack: (input, output) => run(peers.gltfpack, ['-i', input, '-o', output, '-cc', '-ke']),
  'glTF-Transform': (input, output) => run(peers.gltfTransform, ['optimize', input, output, '--texture-compress', 'webp', '--simplify', 'false']),
};

/** @param {string[]} args */
const report = (args) => JSON.parse(run(morphkit, [...args, '--format', 'json']).stdout).files[0];

const rows = avatars.flatMap(({ name, path }) => Object.entries(tools).map(([tool, make]) => {
  const output = scratch('small.glb');
  make(path, output);
  const { draw_calls: draws, gpu_bytes: morphs, texture_bytes: textures } = report(['audit', output, '--quick']);
  const megabytes = [morphs.three, textures].map((bytes) => (bytes / 1e6).toFixed(1));
  return [name, tool, (statSync(output).size / 1000).toFixed(0), draws, ...megabytes, report(['diff', path, output]).max_mm.toFixed(2)];
}));
printTable('The mobile preset', ['Rig', 'Tool', 'KB', 'Draws', 'Morphs on the GPU, MB', 'Textures on the GPU, MB', 'Worst error, mm'], rows);
