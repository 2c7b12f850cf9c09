// Instructions that the main jobs take on the sample. Unlike times, they are the same on a busy machine.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inRepository, morphkit, printTable, run, scratch } from './harness.mjs';

/** @param {string[]} args @returns {number} the worker's count, which as a fork's starts from that of the first process */
function instructions(args) {
  const counts = scratch('counts');
  mkdirSync(counts);
  const { status, stderr } = spawnSync('valgrind', ['--quiet', '--tool=cachegrind', '--cache-sim=no', '--trace-children=yes',
    `--cachegrind-out-file=${counts}/%p`, morphkit, ...args, '--jobs', '1'], { encoding: 'utf8' });
  if (status !== 0 && status !== 1) throw new Error(`valgrind ${args.join(' ')}: ${stderr}`);
  return Math.max(...readdirSync(counts).map((name) => Number(/^summary: (\d+)/m.exec(readFileSync(join(counts, name), 'utf8'))?.[1])));
}

const textured = scratch('textured');
run(join(dirname(morphkit), 'make_sample'), [textured, 'textured']);
const [head, fbx, faulty] = ['head.glb', 'head.fbx', 'faulty.glb'].map((name) => inRepository(`samples/${name}`));

/** @type {Record<string, string[]>} */
const JOBS = {
  '`validate`': ['validate', head],
  '`convert`, from FBX': ['convert', fbx, '-o', scratch('out.glb')],
  '`compress --textures auto`, textured': ['compress', join(textured, 'head.glb'), '--textures', 'auto', '-o', scratch('out.glb')],
  '`compress --effort fast`': ['compress', head, '--effort', 'fast', '-o', scratch('out.glb')],
  '`validate --html --pictures`, faulty': ['validate', faulty, '--html', scratch('page.html'), '--pictures', scratch('pictures')],
};

printTable('On the sample', ['Job', 'Million instructions'], Object.entries(JOBS).map(([job, args]) => [job, (instructions(args) / 1e6).toFixed(0)]));
