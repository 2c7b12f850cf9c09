// convert beside FBX2glTF, and how a batch scales with cores and with its length.
import { copyFileSync, linkSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { geometricMean, measure, morphkit, peers, printTable, rigs, scratch } from './harness.mjs';

const BATCH_FILES = 200;

const sources = rigs(
  {
    'Face Cap': 'fbx/facecap/head.fbx',
    'Ready Player Me': 'fbx/ready-player-me/template.fbx',
    Rocketbox: 'fbx/rocketbox/female.fbx',
    Rokoko: 'fbx/rokoko/newton.FBX',
  },
  'samples/head.fbx',
);

/** @param {string} path */
const megabytes = (path) => (statSync(path).size / 1e6).toFixed(2);

function singleFiles() {
  /** @type {number[]} */
  const speedups = [];
  const rows = sources.map(({ name, path }) => {
    const [ourFile, theirFile] = [scratch('ours.glb'), scratch('theirs.glb')];
    const ours = measure(morphkit, ['convert', path, '-o', ourFile]);
    const theirs = measure(peers.fbx2gltf, ['--binary', '--input', path, '--output', theirFile]);
    speedups.push(theirs.seconds / ours.seconds);
    return [
      name,
      `${ours.seconds.toFixed(3)} / ${theirs.seconds.toFixed(2)}`,
      `${(theirs.seconds / ours.seconds).toFixed(0)}×`,
      `${ours.peakMB.toFixed(0)} / ${theirs.peakMB.toFixed(0)}`,
      `${megabytes(ourFile)} / ${megabytes(theirFile)}`,
    ];
  });
  printTable(
    'One FBX file: morphkit / FBX2glTF',
    ['Rig', 'Seconds', 'Speed', 'Peak MB', 'Output MB'],
    [...rows, ['Geometric mean', '', `${geometricMean(speedups).toFixed(0)}×`, '', '']],
  );
}

/**
 * @param {number} count
 * @returns {string} a folder with that many files, the rigs in turn
 */
function deliveries(count) {
  const folder = scratch('deliveries');
  mkdirSync(folder);
  const file = (/** @type {number} */ i) => join(folder, `${i}.fbx`);
  for (let i = 0; i < count; i++) {
    if (i < sources.length) copyFileSync(sources[i].path, file(i));
    else linkSync(file(i % sources.length), file(i));
  }
  return folder;
}

function batches() {
  /** @type {(string | number)[][]} */
  const rows = [];
  let oneCore = NaN;
  for (const [count, jobs] of [[BATCH_FILES, 1], [BATCH_FILES, 2], [BATCH_FILES / 10, 2]]) {
    const output = scratch('out');
    const args = ['convert', deliveries(count), '-o', output, '--jobs', jobs, '--quiet'];
    const [first, second] = [measure(morphkit, [...args, '--force'], 2), measure(morphkit, args)];
    rmSync(output, { recursive: true });
    const rate = count / first.seconds;
    if (jobs === 1) oneCore = rate;
    const times = [first.seconds, rate / oneCore, second.seconds].map((x) => x.toFixed(2));
    rows.push([count, jobs, times[0], `${times[1]}×`, first.peakMB.toFixed(0), times[2]]);
  }
  printTable(
    'A tree of FBX files',
    ['Files', 'Jobs', 'Seconds', 'Rate against one job', 'Largest process, MB', 'Seconds when up to date'],
    rows,
  );
}

singleFiles();
batches();
