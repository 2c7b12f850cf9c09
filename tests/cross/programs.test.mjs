// The npm package, installed outside the checkout, and the Windows program under Wine, each beside the native program.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test, { after, afterEach } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { folder, inRepository, morphkit, program } from '../conformance/support.mjs';

const built = (place, pattern) => join(inRepository(place), readdirSync(inRepository(place)).find((name) => pattern.test(name)));
writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
execFileSync('npm', ['install', '--offline', '--no-audit', '--silent', built('build-wasm', /\.tgz$/)], { cwd: folder });
execFileSync('cmake', ['-E', 'tar', 'xf', built('build-windows', /\.zip$/)], { cwd: folder });
const env = { ...process.env, LC_ALL: 'C.UTF-8', WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml=;winedbg.exe=d', WINEPREFIX: inRepository('build-windows/wine') };
// An idle shell keeps Wine's own services up. Else each run would start them, and wait for them to end.
const shell = spawn('wine', ['cmd'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
await once(shell.stdout, 'data');
after(() => shell.stdin.end());
const ports = {
  npm: [join(folder, 'node_modules/.bin/morphkit')],
  windows: ['wine', join(folder, readdirSync(folder).find((name) => name.includes('windows')), 'morphkit.exe')],
};

const corpus = process.env.MORPHKIT_CORPUS;
const rigs = [
  ...['head.glb', 'head.fbx', 'faulty.glb'].map((name) => inRepository(`samples/${name}`)),
  ...(corpus ? readdirSync(corpus, { recursive: true }).filter((name) => /\.(glb|gltf|vrm|fbx)$/i.test(name)).map((name) => join(corpus, name)) : []),
];

function run([command, ...first], args, cwd = folder) {
  const { status, stdout, stderr } = spawnSync(command, [...first, ...args, '--format', 'json'], { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 });
  assert.ok(stdout, stderr);
  return { status, ...JSON.parse(stdout) };
}

function workspace(files) {
  const root = mkdtempSync(join(folder, 'ä顔 '));
  for (const [name, sample] of Object.entries(files)) {
    mkdirSync(join(root, name, '..'), { recursive: true });
    copyFileSync(inRepository(`samples/${sample}`), join(root, name));
  }
  return root;
}

// Lets the reporter print, since the tests block.
afterEach(() => setImmediate());

const verdictOf = ({ status, files: [file] }) => [status, file.error_code, file.findings?.map(({ rule, severity, shape }) => `${severity} ${rule} ${shape}`)];

for (const [name, port] of Object.entries(ports)) {
  for (const rig of rigs)
    test(`${name} judges ${rig} as the native program does, and compresses it inside the budget`, () => {
      assert.deepEqual(verdictOf(run(port, ['validate', rig])), verdictOf(run([program], ['validate', rig])));
      const [ours, native] = [port, [program]].map((each, i) => run(each, ['compress', rig, '-o', `small${i}.glb`]));
      assert.equal(ours.status, native.status);
      if (ours.status !== 0) return;
      const { status, files } = run([program], ['diff', rig, 'small0.glb', '--max-error', `${native.files[0].budget_mm}`]);
      assert.equal(status, 0, JSON.stringify(files[0]).slice(0, 500));
    });

  test(`${name} has every command`, () => {
    const root = workspace({ 'head.glb': 'head.glb', 'faulty.glb': 'faulty.glb' });
    writeFileSync(join(root, 'take.csv'), 'time,jawOpen\n0,0\n0.2,1\n');
    writeFileSync(join(root, 'plane.stl'), 'solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n');
    for (const line of [
      'rules', 'audit head.glb', 'convert head.glb -o head.fbx', 'convert plane.stl -o plane.glb', 'fix head.glb --visemes -o fixed.glb',
      'compress head.fbx --codec draco --textures auto -o draco.glb', 'compress draco.glb --codec predictive -o predicted.glb',
      'preview head.glb -o sheet.png', 'animate head.glb take.csv -o talks.glb', 'pose talks.glb --clip take -o talks.pc2',
      'solve head.glb talks.pc2 -o solved.csv', 'bones head.glb --jaw -o jaw.glb', 'diff head.glb head.fbx --max-error 0.01',
      'retarget --from head.glb --to faulty.glb --shapes cheekPuff -o puffs.glb',
    ]) {
      const [ours, native] = [port, [program]].map((each) => run(each, line.split(' '), root));
      assert.deepEqual([ours.status, ours.error, ours.files?.[0].error], [native.status, undefined, undefined], line);
    }
  });

  test(`${name} takes globs and Unicode names, skips what is up to date, and never replaces an input`, () => {
    const root = workspace({ 'Köpfe/顔 1.fbx': 'head.fbx', 'Köpfe/Ω/🙂.glb': 'head.glb' });
    assert.equal(run(port, ['validate', 'Köpfe/**/*.???'], root).files.length, 2);
    for (const isFresh of [false, true])
      assert.deepEqual(run(port, ['convert', 'Köpfe', '-o', 'für'], root).files.map((file) => file.up_to_date), [isFresh, isFresh]);
    assert.equal(morphkit('validate', join(root, 'für/顔 1.glb')).accepted, true);
    assert.equal(statSync(join(root, 'für/Ω/🙂.glb')).mode & 0o002, 0);
    const alias = name === 'windows' ? 'FÜR\\顔 1.GLB' : 'new/../für/顔 1.glb';
    assert.equal(run(port, ['compress', 'für/顔 1.glb', '-o', alias], root).error_code, 'path-clash');
  });

  test(`${name} stops each file that takes too long`, () => {
    const root = workspace({ 'a.glb': 'head.glb', 'b.glb': 'head.glb' });
    const { files } = run(port, ['bones', 'a.glb', 'b.glb', '-o', 'out', '--timeout', '0.05'], root);
    assert.deepEqual([...files.map((file) => file.error_code), existsSync(join(root, 'out'))], ['timeout', 'timeout', false]);
  });
}

test('both colour a terminal', () => {
  for (const port of Object.values(ports)) {
    const line = [...port, 'validate', inRepository('samples/faulty.glb')].map((word) => `'${word}'`).join(' ');
    const { stdout } = spawnSync('script', ['-qc', line, '/dev/null'], { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
    assert.match(stdout.replaceAll('\x1b', 'ESC'), /ESC\[[39]1m(ESC\[[\d?]+\w)*error/);
  }
});

test('npm under the Node of Windows takes drives and backslashes, and knows a name in another case', () => {
  const root = workspace({ 'Köpfe/顔.glb': 'head.glb' });
  const onDrive = (path) => `Z:${path.replaceAll('/', '\\')}`;
  const node = join(process.env.deps ?? inRepository('.deps'), 'cross/windows/node/node.exe');
  const statusOf = (...args) =>
    spawnSync('wine', [node, onDrive(inRepository('build-wasm/package/cli.js')), ...args], { cwd: root, env, stdio: 'ignore' }).status;
  execFileSync('wine', ['winecfg', '/v', 'win10'], { env });
  assert.equal(statusOf('convert', 'Köpfe\\顔.glb', `--output=${onDrive(join(root, 'für/a.glb'))}`), 0);
  assert.equal(morphkit('validate', join(root, 'für/a.glb')).accepted, true);
  assert.equal(statusOf('compress', 'für\\a.glb', '-o', 'FÜR\\A.GLB'), 2);
  assert.equal(statusOf('convert', 'für\\a.glb', '-o', '\\on-no-drive.glb'), 2);
});

test('npm writes the same files on threads as without them', () => {
  const names = ['a', 'b', 'c'];
  const root = workspace({ 'rigs/a.fbx': 'head.fbx', 'rigs/b.glb': 'head.glb', 'rigs/c.glb': 'faulty.glb' });
  const [alone, together] = ['1', '2'].map((jobs) => {
    assert.equal(run(ports.npm, ['convert', 'rigs', '-o', jobs, '--jobs', jobs], root).status, 0);
    return names.map((name) => readFileSync(join(root, jobs, `${name}.glb`)));
  });
  assert.deepEqual(together, alone);
});

test('in npm, a trap fails one file alone', () => {
  const root = workspace({ 'b.glb': 'head.glb' });
  writeFileSync(join(root, 'a.gltf'), `{"asset":{"version":"2.0"},"extras":${'['.repeat(1990)}${']'.repeat(1990)}}`);
  // That file runs so small a stack out. The flag does not reach other threads.
  const { files } = run([process.execPath, '--stack-size=100', ...ports.npm], ['convert', 'a.gltf', 'b.glb', '-o', 'out', '--limit', 'nesting=2000', '--jobs', '1'], root);
  assert.deepEqual([files[0].error_code, files[1].written], ['crashed', true]);
});

test('npm keeps to a memory limit, and writes over no pipe', () => {
  const root = workspace({ 'head.glb': 'head.glb' });
  assert.equal(run(ports.npm, ['validate', 'head.glb', '--max-memory', '1MB'], root).files[0].error_code, 'out-of-memory');
  execFileSync('mkfifo', ['pipe.glb'], { cwd: root });
  assert.equal(run(ports.npm, ['convert', 'head.glb', '-o', 'pipe.glb'], root).status, 2);
  assert.ok(statSync(join(root, 'pipe.glb')).isFIFO());
});

test('the example of the JavaScript API runs, and its types hold', () => {
  const example = /```js\n([^]*?)```/.exec(readFileSync(inRepository('docs/javascript.md'), 'utf8'))[1];
  copyFileSync(inRepository('samples/head.fbx'), join(folder, 'hero.fbx'));
  writeFileSync(join(folder, 'example.js'), `${example}
    // @ts-expect-error There is no such engine.
    await compress('hero.fbx', { output: 'no.glb', engine: 'steam' }).catch((error) => console.log(error.code));
    console.log(import.meta.resolve('morphkit/three'), typeof (await import('morphkit/babylon')).registerPredictiveTargets);`);
  assert.match(execFileSync(process.execPath, ['example.js'], { cwd: folder, encoding: 'utf8' }), /invalid-options\n.*index\.js function/);
  assert.equal(morphkit('validate', join(folder, 'hero.glb')).accepted, true);
  const flags = '--allowJs --checkJs --noEmit --strict --skipLibCheck --target es2022 --module nodenext example.js';
  execFileSync(inRepository('node_modules/.bin/tsc'), flags.split(' '), { cwd: folder, stdio: 'inherit' });
});
