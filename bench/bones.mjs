// Joints fitted to a head alone, and whole rigs as joints and as hybrids under a take.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { measure, morphkit, printTable, rigs, run, scratch } from './harness.mjs';

/** Dem Bones is not run here. These are its mean and maximum in mm as they were reported to the project. */
const QUOTED = new Map([['Face Cap', '0.100 / 6.58'], ['MetaPerson', '0.157 / 10.09']]);

const sources = rigs({
  'Face Cap': 'fbx/facecap/head.fbx',
  MetaPerson: 'glb/metaperson/female.glb',
  'Ready Player Me': 'glb/ready-player-me/male.glb',
  Rocketbox: 'fbx/rocketbox/female.fbx',
  Rokoko: 'fbx/rokoko/newton.FBX',
});

/** @param {string} command @param {(string | number)[]} args @returns {any} the report, with its `output` */
const report = (command, ...args) =>
  JSON.parse(run(morphkit, [command, ...args, '-o', scratch('rig.glb'), '--format', 'json']).stdout).files[0];

/** @param {{ mean_error_mm: number, max_error_mm: number }} errors */
const meanAndMax = (errors) => `${errors.mean_error_mm.toFixed(3)} / ${errors.max_error_mm.toFixed(2)}`;

/** @param {string} path @returns {Promise<string>} the primitive with the most morph data, without a skin */
async function headAlone(path) {
  const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
  const document = await io.read(report('convert', path).output);
  const root = document.getRoot();
  const [, ...others] = root.listMeshes().flatMap((mesh) => mesh.listPrimitives())
    .map((primitive) => ({ primitive, size: primitive.listTargets().length * (primitive.getAttribute('POSITION')?.getCount() ?? 0) }))
    .sort((a, b) => b.size - a.size);
  for (const { primitive } of others) primitive.dispose();
  for (const mesh of root.listMeshes()) {
    for (const primitive of mesh.listPrimitives()) primitive.setAttribute('JOINTS_0', null).setAttribute('WEIGHTS_0', null);
    if (mesh.listPrimitives().length === 0) mesh.dispose();
  }
  for (const spent of [...root.listSkins(), ...root.listAnimations()]) spent.dispose();
  const output = scratch('head.glb');
  await io.write(output, document);
  return output;
}

const heads = [];
for (const { name, path } of sources.filter((rig) => QUOTED.has(rig.name) || sources.length === 1)) {
  const { cpuSeconds, stdout } = measure(morphkit, ['bones', await headAlone(path), '-o', scratch('bones.glb'), '--jobs', 1, '--format', 'json']);
  heads.push([name, meanAndMax(JSON.parse(stdout).files[0]), cpuSeconds.toFixed(1), QUOTED.get(name) ?? '']);
}
printTable('A head alone on 40 joints with 4 influences', ['Rig', 'Mean / max, mm', 'CPU seconds', 'Dem Bones, quoted'], heads);

const take = join(process.env.MORPHKIT_CORPUS ?? '', 'takes/range-of-motion/live-link-30hz.csv');
for (const [title, flags] of Object.entries({ 'on 40 joints': [], 'as a hybrid at 0.5 mm': ['--correctives', '0.5'] })) {
  const rows = sources.map(({ name, path }) => {
    const traded = report('bones', existsSync(take) ? report('animate', path, take, '--name', 'Take').output : path, ...flags);
    const played = traded.clips.find((/** @type {{ name: string }} */ clip) => clip.name === 'Take');
    const change = (/** @type {string} */ key) => `${(traded.before[key] / 1e6).toFixed(2)} → ${(traded.after[key] / 1e6).toFixed(2)}`;
    const gap = Math.max(0, ...traded.gaps.map((/** @type {Record<string, number>} */ each) => each.after_mm - each.before_mm));
    return [name, meanAndMax(traded), played ? meanAndMax(played) : '', gap.toFixed(2), change('morph_bytes'), change('gpu_bytes')];
  });
  printTable(`A whole rig ${title}`, ['Rig', 'Shapes, mm', 'Take, mm', 'Gap added, mm', 'Shape data, MB', 'GPU, MB'], rows);
}
