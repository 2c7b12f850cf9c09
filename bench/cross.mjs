// The npm package and the Windows program beside the native one, all on one thread.
import { spawnSync } from 'node:child_process';
import { FACE_RIGS, geometricMean, inRepository, measure, morphkit, printTable, rigs, scratch } from './harness.mjs';

Object.assign(process.env, { LC_ALL: 'C.UTF-8', WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml=', WINEPREFIX: inRepository('build-windows/wine') });
// Else each run would start Wine's own services.
spawnSync('wineserver', ['--persistent=60'], { stdio: 'ignore' });
spawnSync('wineboot', { stdio: 'ignore' });

const programs = [[morphkit], [process.execPath, inRepository('build-wasm/package/cli.js')], ['wine', inRepository('build-windows/morphkit.exe')]];

const rows = rigs(FACE_RIGS).map(({ name, path }) => {
  const figures = [['validate', path], ['compress', path, '-o', scratch('small.glb')]].flatMap((args) => {
    const [native, ...ports] = programs.map(([program, ...first]) => measure(program, [...first, ...args, '--jobs', 1]).seconds);
    return [native, ...ports.map((seconds) => seconds / native)];
  });
  return { name, figures };
});
const means = rows[0].figures.map((_, i) => geometricMean(rows.map(({ figures }) => figures[i])));
printTable(
  'Time against the native program',
  ['Rig', '`validate`, s', 'npm', 'Windows', '`compress`, s', 'npm', 'Windows'],
  [...rows, { name: 'Geometric mean', figures: means }].map(({ name, figures }) => [name, ...figures.map((x, i) => (i % 3 ? `${x.toFixed(1)}×` : x.toFixed(2)))]),
);
