// The npm package and the Windows program beside the native one on one thread, and a batch in npm on two.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FACE_RIGS, geometricMean, inRepository, measure, morphkit, printTable, rigs, scratch } from './harness.mjs';

Object.assign(process.env, { LC_ALL: 'C.UTF-8', WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml=', WINEPREFIX: inRepository('build-windows/wine') });
// An idle shell keeps Wine's own services up, so that no run has to start them.
const shell = spawn('wine', ['cmd'], { stdio: ['pipe', 'pipe', 'ignore'] });
await once(shell.stdout, 'data');

const programs = [[morphkit], [process.execPath, inRepository('build-wasm/package/cli.js')], ['wine', inRepository('build-windows/morphkit.exe')]];

const rows = rigs(FACE_RIGS).map(({ name, path }) => {
  const figures = [['validate', path], ['compress', path, '-o', scratch('small.glb')]].flatMap((args) => {
    const [native, ...ports] = programs.map(([program, ...first]) => measure(program, [...first, ...args, '--jobs', 1]).seconds);
    return [native, ...ports.map((seconds) => seconds / native)];
  });
  return { name, figures };
});
shell.stdin.end();
const means = rows[0].figures.map((_, i) => geometricMean(rows.map(({ figures }) => figures[i])));
printTable(
  'Time against the native program',
  ['Rig', '`validate`, s', 'npm', 'Windows', '`compress`, s', 'npm', 'Windows'],
  [...rows, { name: 'Geometric mean', figures: means }].map(({ name, figures }) => [name, ...figures.map((x, i) => (i % 3 ? `${x.toFixed(1)}×` : x.toFixed(2)))]),
);

const batch = scratch('batch');
mkdirSync(batch);
for (const copy of [1, 2]) rigs(FACE_RIGS).forEach(({ path }, i) => copyFileSync(path, join(batch, `${copy}-${i}-${basename(path)}`)));
const [oneJob, twoJobs] = [1, 2].map((jobs) =>
  measure(process.execPath, [programs[1][1], 'compress', batch, '-o', scratch('out'), '--force', '--jobs', jobs], 2).seconds);
printTable('A batch in npm: `compress` on each rig twice', ['Seconds with one job', 'With two', 'Rate'], [[oneJob.toFixed(1), twoJobs.toFixed(1), `${(oneJob / twoJobs).toFixed(2)}×`]]);
