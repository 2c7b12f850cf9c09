// retarget beside a copy from the nearest vertex, on heads with known answers and on public ones; and at film size.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { measure, morphkit, printTable, rigs, run, scratch } from './harness.mjs';

/** @typedef {{ points: Float32Array, faces: Buffer }} Mesh binary triangles, 13 bytes each */

/** @param {string} path a file that `pose` wrote @returns {Mesh} */
function readPly(path) {
  const bytes = readFileSync(path);
  const start = bytes.indexOf('end_header\n') + 11;
  const end = start + 12 * Number(bytes.toString('latin1', 0, start).match(/element vertex (\d+)/)?.[1]);
  return { points: new Float32Array(Uint8Array.from(bytes.subarray(start, end)).buffer), faces: bytes.subarray(end) };
}

/** @param {string} path @param {Mesh} mesh */
function writePly(path, { points, faces }) {
  const header = `ply\nformat binary_little_endian 1.0\ncomment unit: metre\nelement vertex ${points.length / 3}\n` +
    `property float x\nproperty float y\nproperty float z\nelement face ${faces.length / 13}\nproperty list uchar uint vertex_indices\nend_header\n`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Buffer.concat([Buffer.from(header), Buffer.from(points.buffer), faces]));
}

/** @param {string} rig @returns {string} a folder with its neutral and each shape */
function asFolder(rig, format = 'ply') {
  const folder = scratch('shapes');
  run(morphkit, ['pose', rig, '--mesh-format', format, '-o', folder]);
  return folder;
}

/** @param {string} folder */
const neutralOf = (folder) => readPly(join(folder, 'neutral.ply'));

/** @param {string} folder @returns {string} the same with its vertices in another order */
function shuffled(folder) {
  const mixed = scratch('shuffled');
  for (const name of readdirSync(folder)) {
    const { points, faces } = readPly(join(folder, name));
    const count = points.length / 3;
    const PRIME = 1000003;
    const moved = new Float32Array(points.length);
    for (let v = 0; v < count; v++) moved.set(points.subarray(3 * v, 3 * v + 3), 3 * ((v * PRIME) % count));
    for (let at = 0; at < faces.length; at += 13)
      for (const corner of [1, 5, 9]) faces.writeUInt32LE((faces.readUInt32LE(at + corner) * PRIME) % count, at + corner);
    writePly(join(mixed, name), { points: moved, faces });
  }
  return mixed;
}

/** @param {string} donor @param {(string | number)[]} head the flags that give it */
function retarget(donor, head) {
  const output = scratch('result.glb');
  const { seconds, stdout } = measure(morphkit, ['retarget', '--from', donor, ...head, '-o', output, '--format', 'json'], 2);
  const { method, landmarks } = JSON.parse(stdout).files[0];
  return { output, seconds, method, landmarks };
}

/** The mouth, and the lengths that eyes and mouth give to each axis. @param {Record<string, number[]>} marks */
function frameOf(marks) {
  const width = marks.leftEyeUpper[0] - marks.rightEyeUpper[0];
  return { origin: marks.upperLip, unit: [width, (marks.leftEyeUpper[1] + marks.leftEyeLower[1]) / 2 - marks.upperLip[1], width] };
}

/** Each of the donor's shapes on the head, as a folder. @param {string} donor @param {Mesh} head @param {Record<string, number[]>} marks */
function nearestVertexCopy(donor, head, marks) {
  const [from, to] = [retarget(donor, ['--to', donor, '--shapes', 'jawOpen']).landmarks, marks].map(frameOf);
  const [source, copy] = [asFolder(donor), scratch('copy')];
  const rest = neutralOf(source).points;
  const aligned = head.points.map((x, i) => from.origin[i % 3] + ((x - to.origin[i % 3]) * from.unit[i % 3]) / to.unit[i % 3]);
  const nearest = new Uint32Array(aligned.length / 3).map((_, v) => {
    let [best, least] = [0, Infinity];
    for (let i = 0; i < rest.length; i += 3) {
      const distance = (rest[i] - aligned[3 * v]) ** 2 + (rest[i + 1] - aligned[3 * v + 1]) ** 2 + (rest[i + 2] - aligned[3 * v + 2]) ** 2;
      if (distance < least) [best, least] = [i, distance];
    }
    return best;
  });
  for (const name of readdirSync(source)) {
    const posed = readPly(join(source, name)).points;
    const points = head.points.map((x, i) => {
      const at = nearest[Math.floor(i / 3)] + (i % 3);
      return x + ((posed[at] - rest[at]) * to.unit[i % 3]) / from.unit[i % 3];
    });
    writePly(join(copy, name), { points, faces: head.faces });
  }
  return copy;
}

/** The root mean square over every vertex of every shape. @param {string} result @param {string} truth */
function errorMm(result, truth) {
  const squares = readdirSync(truth).filter((name) => name !== 'neutral.ply').map((name) => {
    const [a, b] = [result, truth].map((folder) => readPly(join(folder, name)).points);
    return (3 * a.reduce((sum, x, i) => sum + (x - b[i]) ** 2, 0)) / a.length;
  });
  return (1000 * Math.sqrt(squares.reduce((sum, x) => sum + x) / squares.length)).toFixed(2);
}

const CONTACTS = {
  'eye/blink-gap': 'Lid gap mm',
  'mouth/open': 'Lips part mm',
  'mouth/close': 'Lip gap %',
  'eye/intersection': 'Lid in eye mm',
  'mouth/intersection': 'Teeth through lips mm',
};

/** The worst value of each contact rule, or a dash where other faults kept it from running. @param {string} rig */
function contactsOf(rig) {
  return Object.keys(CONTACTS).map((rule) => {
    const config = scratch('morphkit.toml');
    // A limit that every rig misses makes the rule report its value.
    writeFileSync(config, `[rule]\n"${rule}" = { limit = ${rule === 'mouth/open' ? 1000 : 0.001} }\n`);
    /** @type {Record<string, { rule: string, value: number }[]>} */
    const { findings, skipped } = JSON.parse(run(morphkit, ['validate', rig, '--select', rule, '--config', config, '--format', 'json']).stdout).files[0];
    const values = findings.filter((finding) => finding.rule === rule).map(({ value }) => value);
    return values.length === 0 && skipped.some((entry) => entry.rule === rule) ? '–' : Math.max(0, ...values).toFixed(1);
  });
}

/** @param {string} ours @param {string} copy */
function contactCells(ours, copy) {
  const theirs = contactsOf(copy);
  return contactsOf(ours).map((value, i) => `${value} / ${theirs[i]}`);
}

function knownAnswers() {
  const PROPORTIONS = 'width=1.1 height=0.92 depth=1.05 eye_distance=0.95 eye_size=1.15 nose_length=1.2 mouth_width=0.88 jaw_width=1.12';
  const generate = (parameters = '') => {
    const folder = scratch('sample');
    run(join(dirname(morphkit), 'make_sample'), [folder, ...parameters.split(' ').filter(Boolean)]);
    return join(folder, 'head.glb');
  };
  const [donor, other, finer] = [generate(), generate(PROPORTIONS), generate(`${PROPORTIONS} resolution=1.5`)];
  const cases = [
    { name: 'Other proportions', truth: asFolder(other) },
    { name: 'The same, shuffled', truth: shuffled(asFolder(other)) },
    { name: 'Finer, with UVs', truth: asFolder(finer), head: join(asFolder(finer, 'obj'), 'neutral.obj') },
    { name: 'Finer, shuffled, no UVs', truth: shuffled(asFolder(finer)) },
    { name: 'Coarser, shuffled, no UVs', truth: shuffled(asFolder(generate(`${PROPORTIONS} resolution=0.7`))) },
  ];
  const rows = cases.map(({ name, truth, head }) => {
    const { output, method, landmarks } = retarget(donor, ['--to', head ?? join(truth, 'neutral.ply')]);
    const copy = nearestVertexCopy(donor, neutralOf(truth), landmarks);
    return [name, method, `${errorMm(asFolder(output), truth)} / ${errorMm(copy, truth)}`, ...contactCells(output, copy)];
  });
  printTable('Generated heads: morphkit / nearest vertex', ['Head', 'Method', 'Error mm', ...Object.values(CONTACTS)], rows);
}

function publicHeads() {
  const found = rigs({
    ICT: 'obj/ict-facekit.tar.xz',
    MetaPerson: 'glb/metaperson/female.glb',
    'Ready Player Me': 'glb/ready-player-me/male.glb',
    'Face Cap': 'fbx/facecap/head.fbx',
    'Bearded template': 'fbx/ready-player-me/template.fbx',
    MakeHuman: 'obj/makehuman/base.obj',
  });
  const paths = Object.fromEntries(found.map(({ name, path }) => [name, path]));
  if (!paths.ICT) return;
  const unpacked = scratch('ict');
  mkdirSync(unpacked);
  run('tar', ['-xJf', paths.ICT, '-C', unpacked]);
  paths.ICT = join(unpacked, basename(paths.ICT, '.tar.xz'));
  const pairs = [
    ...['MetaPerson', 'Ready Player Me', 'Face Cap', 'MakeHuman'].map((head) => ['ICT', head]),
    ['MetaPerson', 'Ready Player Me'], ['Ready Player Me', 'MetaPerson'], ['MetaPerson', 'Bearded template'],
    ...[0, 1, 2, 3, 4].map((i) => ['ICT', `identity00${i}`]),
  ];
  const rows = pairs.map(([donor, head]) => {
    const flags = head in paths ? ['--to', join(asFolder(paths[head]), 'neutral.ply')] : ['--identity', `${head}=1`];
    const { output, seconds, landmarks } = retarget(paths[donor], flags);
    return [`${donor} to ${head}`, seconds.toFixed(1), ...contactCells(output, nearestVertexCopy(paths[donor], neutralOf(asFolder(output)), landmarks))];
  });
  printTable('Public heads: morphkit / nearest vertex', ['Pair', 'Seconds', ...Object.values(CONTACTS)], rows);
}

/** Half a ball. @param {number} side in points */
function dome(side) {
  const points = new Float32Array(3 * side ** 2);
  const faces = Buffer.alloc(26 * (side - 1) ** 2, 3);
  for (let v = 0, at = 1; v < side ** 2; v++) {
    const [turn, rise] = [v % side, Math.floor(v / side)].map((step) => 2.4 * (step / side - 0.5));
    points.set([0.1 * Math.sin(turn) * Math.cos(rise), 0.1 * Math.sin(rise), 0.1 * Math.cos(turn) * Math.cos(rise)], 3 * v);
    if (v % side === side - 1 || v >= side * (side - 1)) continue;
    for (const corners of [[v, v + 1, v + side], [v + 1, v + side + 1, v + side]]) {
      for (const corner of corners) at = faces.writeUInt32LE(corner, at);
      at++;
    }
  }
  return { points, faces };
}

function filmSize() {
  const SHAPES = ['jawOpen', 'mouthPucker', 'cheekPuff'];
  const rows = [1265, 4000].map((side) => {
    const folder = scratch('film');
    const [donor, head] = [join(folder, 'donor'), join(folder, 'head.ply')];
    const { points, faces } = dome(side);
    writePly(join(donor, 'neutral.ply'), { points, faces });
    SHAPES.forEach((name, s) => writePly(join(donor, `${name}.ply`), { points: points.map((x, i) => (i < points.length / 2 ? x * (1.02 + s / 50) : x)), faces }));
    writePly(head, { points: points.map((x, i) => x * [1.1, 0.9, 1][i % 3]), faces });
    const ours = run(morphkit, ['retarget', '--from', donor, '--to', head, '-o', join(folder, 'result')]);
    const copying = run('cp', ['-r', '--reflink=never', donor, join(folder, 'copy')]);
    rmSync(folder, { recursive: true });
    const millions = side ** 2 / 1e6;
    return [millions.toFixed(1), `${ours.seconds.toFixed(1)} / ${copying.seconds.toFixed(1)}`, (ours.cpuSeconds / millions).toFixed(2), ours.peakMB.toFixed(0)];
  });
  printTable('Three shapes between PLY folders: morphkit / cp', ['Million points', 'Seconds', 'CPU seconds a million points', 'Peak MB'], rows);
}

function growth() {
  const runs = [2, 4.5, 14.2].map((resolution) => {
    const folder = scratch('sample');
    run(join(dirname(morphkit), 'make_sample'), [folder, 'scan', `resolution=${resolution}`]);
    const scan = join(folder, 'scan.glb');
    const count = readPly(join(asFolder(scan), 'neutral.ply')).points.length / 3;
    return { count, ...run(morphkit, ['retarget', '--to', scan, '--complete', '-o', scratch('result.glb')]) };
  });
  printTable('Completing denser scans', ['Vertices', 'CPU seconds', 'Peak MB', 'Times the vertices', 'Times the time'],
    runs.map(({ count, cpuSeconds, peakMB }) =>
      [count, cpuSeconds.toFixed(1), peakMB.toFixed(0), (count / runs[0].count).toFixed(1), (cpuSeconds / runs[0].cpuSeconds).toFixed(1)]));
}

knownAnswers();
growth();
publicHeads();
filmSize();
