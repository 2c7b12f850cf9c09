// The posed lips against the phones of real speech, with and without the text.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { FPS, morphkit, printTable, run, scratch } from './harness.mjs';

const corpus = process.env.MORPHKIT_CORPUS;
if (!corpus) {
  console.log('The lip sync benchmark needs the recordings in MORPHKIT_CORPUS.');
  process.exit();
}
const [rig, folder] = [join(corpus, 'glb/ready-player-me/male.glb'), join(corpus, 'speech')];
const [SKIN, MOUTH_MM] = ['Wolf3D_Head', [0, 1655, 117]];
const [SHUT_MM, ROUND_MM, SLACK_S, APART_S] = [0.5, 2, 0.04, 0.1];
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);

/** The middle of the lips at any time of a clip: their gap, and the upper one's travel forward. @param {string} path */
async function lipsOf(path) {
  const channel = (await io.read(path)).getRoot().listAnimations()[0].listChannels()
    .find((each) => each.getTargetPath() === 'weights' && each.getTargetNode()?.getName() === SKIN);
  const [mesh, sampler] = [channel?.getTargetNode()?.getMesh(), channel?.getSampler()];
  if (!mesh || !sampler) throw new Error(`${path} does not move ${SKIN}`);
  const [skin] = mesh.listPrimitives();
  const [rest, ...shapes] = [skin, ...skin.listTargets()].map((each) => Array.from(each.getAttribute('POSITION')?.getArray() ?? [], (metres) => 1000 * metres));
  const jaw = shapes[/** @type {string[]} */ (mesh.getExtras().targetNames).indexOf('jawOpen')];
  const lips = Array.from({ length: rest.length / 3 }, (_, v) => 3 * v)
    .filter((at) => Math.abs(rest[at]) <= 13 && Math.abs(rest[at + 1] - MOUTH_MM[1]) <= 4 && rest[at + 2] - MOUTH_MM[2] >= -5);
  const [upper, lower] = [lips.filter((at) => jaw[at + 1] >= -15), lips.filter((at) => jaw[at + 1] < -15)];
  const [times, keys] = [sampler.getInput(), sampler.getOutput()].map((accessor) => Array.from(accessor?.getArray() ?? []));
  return (/** @type {number} */ time) => {
    const after = Math.max(1, Math.min(times.filter((t) => t <= time).length, times.length - 1));
    const along = Math.max(0, Math.min(1, (time - times[after - 1]) / (times[after] - times[after - 1])));
    const weights = shapes.map((_, s) => (1 - along) * keys[(after - 1) * shapes.length + s] + along * keys[after * shapes.length + s]);
    const moved = (/** @type {number} */ at) => shapes.reduce((sum, shape, s) => sum + weights[s] * shape[at], 0);
    const gaps = [-1, 0, 1].map((column) => {
      const [above, below] = [upper, lower].map((lip) => lip.filter((at) => Math.round(rest[at] / 9) === column).map((at) => rest[at + 1] + moved(at + 1)));
      return Math.min(...above) - Math.max(...below);
    });
    return { isShut: Math.max(...gaps) <= SHUT_MM, pout: upper.reduce((sum, at) => sum + moved(at + 2), 0) / upper.length };
  };
}

/** @param {number} from @param {number} to */
const frames = (from, to) => Array.from({ length: Math.floor(to * FPS) - Math.ceil(from * FPS) + 1 }, (_, n) => (Math.ceil(from * FPS) + n) / FPS);

const rows = [];
for (const hasText of [true, false]) {
  /** @type {boolean[][]} */
  const [closures, vowels, consonants, rounded] = [[], [], [], []];
  let [cpu, seconds] = [0, 0];
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.flac'))) {
    const [stem, output] = [join(folder, name.slice(0, -5)), scratch('talking.glb')];
    cpu += run(morphkit, ['animate', rig, `${stem}.flac`, '-o', output, ...(hasText ? ['--text-file', `${stem}.txt`] : [])]).cpuSeconds;
    const lipsAt = await lipsOf(output);
    const phones = readFileSync(`${stem}.tsv`, 'utf8').trim().split('\n').slice(1)
      .map((line) => line.split('\t')).map(([start, end, symbol]) => ({ start: +start, end: +end, symbol }));
    seconds += phones[phones.length - 1].end;
    for (const { start, end, symbol } of phones) {
      const shuts = () => frames(start - SLACK_S, end + SLACK_S).some((time) => lipsAt(time).isShut);
      const isNearLips = phones.some((p) => /^([PBMFV]|sil)$/.test(p.symbol) && p.end > start - APART_S && p.start < end + APART_S);
      if (/^[PBM]$/.test(symbol)) closures.push(shuts());
      if (/^(A[AEHOWY]|EH)$/.test(symbol) && end - start > 0.0705) vowels.push(lipsAt((start + end) / 2).isShut);
      if (/^([TDKGNLSZ]|NG)$/.test(symbol) && !isNearLips) consonants.push(shuts());
      if (!/^[UO]?W$/.test(symbol)) continue;
      const peak = Math.max(...[start, ...frames(start, end)].map((time) => lipsAt(time).pout));
      rounded.push(peak >= ROUND_MM && lipsAt(start).pout >= peak / 2);
    }
  }
  const shares = [closures, vowels, consonants, rounded].map((list) => `${Math.round((100 * list.filter(Boolean).length) / list.length)}%`);
  rows.push([hasText ? 'With the text' : 'Sound alone', ...shares, (cpu / seconds).toFixed(2)]);
}
printTable('Lips against the phones', ['Input', 'p, b, m shut', 'Open vowels shut', 'Other consonants shut', 'Round ahead', 'CPU s a second'], rows);
