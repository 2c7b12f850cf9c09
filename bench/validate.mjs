// validate beside the Khronos validator, and the default viseme recipe beside authored visemes.
import { statSync } from 'node:fs';
import { geometricMean, inRepository, measure, morphkit, printTable, rigs, run, scratch } from './harness.mjs';

const RUNS = 7;

const KHRONOS = `
  const { validateBytes } = require(${JSON.stringify(inRepository('bench/node_modules/gltf-validator'))});
  validateBytes(require('node:fs').readFileSync(process.argv[1])).then(({ issues }) => console.log(issues.numErrors));`;

/** @param {string} path @returns {string} that file, or a GLB made from it */
function asGlb(path) {
  if (path.endsWith('.glb')) return path;
  const output = scratch('rig.glb');
  run(morphkit, ['convert', path, '-o', output]);
  return output;
}

const withVisemes = { MetaPerson: 'glb/metaperson/female.glb', Rocketbox: 'fbx/rocketbox/female.fbx' };

function speed() {
  const sources = rigs({
    ...withVisemes,
    'Ready Player Me': 'glb/ready-player-me/male.glb',
    'Face Cap': 'fbx/facecap/head.fbx',
    Rokoko: 'fbx/rokoko/newton.FBX',
  });
  /** @type {number[]} */
  const speedups = [];
  const rows = sources.map(({ name, path }) => {
    const glb = asGlb(path);
    const ours = measure(morphkit, ['validate', glb], RUNS);
    const theirs = measure(process.execPath, ['-e', KHRONOS, glb], RUNS);
    speedups.push(theirs.seconds / ours.seconds);
    return [
      name,
      (statSync(glb).size / 1e6).toFixed(1),
      `${ours.seconds.toFixed(3)} / ${theirs.seconds.toFixed(3)}`,
      `${(theirs.seconds / ours.seconds).toFixed(1)}×`,
      `${ours.peakMB.toFixed(0)} / ${theirs.peakMB.toFixed(0)}`,
    ];
  });
  printTable(
    'One GLB: morphkit / Khronos validator',
    ['Rig', 'File MB', 'Seconds', 'Speed', 'Peak MB'],
    [...rows, ['Geometric mean', '', '', `${geometricMean(speedups).toFixed(1)}×`, '']],
  );
}

function pictures() {
  const faulty = { name: 'The faulty sample', path: inRepository('samples/faulty.glb') };
  const rows = [faulty, ...rigs({ ...withVisemes, 'Ready Player Me': 'glb/ready-player-me/male.glb', 'Face Cap': 'fbx/facecap/head.fbx' })].map(({ name, path }) => {
    const plain = measure(morphkit, ['validate', path], RUNS);
    const shown = measure(morphkit, ['validate', path, '--html', scratch('page.html'), '--pictures', scratch('pictures'), '--format', 'json'], RUNS);
    const count = JSON.parse(shown.stdout).files[0].findings.filter((/** @type {object} */ finding) => 'picture' in finding).length;
    return [name, count, shown.seconds.toFixed(2), `${(shown.seconds / plain.seconds).toFixed(1)}×`];
  });
  printTable('With `--html` and `--pictures`', ['Rig', 'Pictures', 'Seconds', 'Time against plain `validate`'], rows);
}

function visemes() {
  const rows = rigs(withVisemes).flatMap(({ name, path }) => {
    const { stdout } = run(morphkit, ['fix', path, '--visemes', '-o', scratch('fixed.glb'), '--format', 'json']);
    /** @type {{ shape: string, cosine: number, size_ratio: number }[] | undefined} */
    const kept = JSON.parse(stdout).files[0].kept_visemes;
    if (!kept) return [];
    kept.sort((a, b) => a.cosine - b.cosine);
    const mean = kept.reduce((sum, { cosine }) => sum + cosine, 0) / kept.length;
    const worst = kept.slice(0, 3).map(({ shape, cosine }) => `${shape.replace('viseme_', '')} ${cosine.toFixed(2)}`);
    return [[name, mean.toFixed(2), worst.join(', '), geometricMean(kept.map((each) => each.size_ratio)).toFixed(2)]];
  });
  printTable('Mixed visemes against authored ones', ['Rig', 'Mean cosine', 'Least alike', 'Size ratio'], rows);
}

speed();
pictures();
visemes();
