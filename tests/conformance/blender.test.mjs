import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { folder, inRepository, make, program, programOrSkip } from './support.mjs';

const blender = process.env.MORPHKIT_BLENDER ?? programOrSkip('blender');
const addon = join(folder, 'addon.zip');
execFileSync('cmake', ['-E', 'tar', 'cf', addon, '--format=zip', 'morphkit'], { cwd: inRepository('integrations/blender') });
const take = join(folder, 'take.csv');
writeFileSync(take, 'time,jawOpen,mouthSmileLeft,mouthFrownLeft\n0,0,0,0\n1,0.8,0.6,0.2\n');

function inBlender(stage, ...args) {
  const script = ['--python-exit-code', '1', '--python', inRepository('tests/conformance/blender_addon.py')];
  const env = { ...process.env, MORPHKIT: program, BLENDER_USER_RESOURCES: join(folder, stage) };
  const run = spawnSync(blender, ['--background', '--factory-startup', ...script, '--', stage, ...args], { env, encoding: 'utf8' });
  assert.equal(run.status, 0, run.stdout.slice(-2000) + run.stderr);
  return run.stdout;
}

test('the add-on rigs a bare head, and the file works without it', () => {
  const saved = join(folder, 'rigged.blend');
  inBlender('rig_bare_head', addon, make('head.fbx', 'convert', inRepository('samples/head.glb')), take, saved);
  inBlender('reopen', saved);
});

test('a click on a finding sets its pose and frames it, and missing shapes are added', () => {
  inBlender('show_findings', addon, make('faulty.fbx', 'convert', inRepository('samples/faulty.glb')));
});

test('wrinkles show in a render as the brows rise, and not at rest', () => {
  inBlender('add_wrinkles', addon, make('skin.fbx', 'convert', inRepository('samples/head.glb')), join(folder, 'wrinkled.blend'));
});

test('Blender plays our FBX as we do', () => {
  const rig = make('talking.fbx', 'animate', inRepository('samples/head.glb'), take);
  const { points, shapes, isSkinned, roughness } = JSON.parse(/^FACTS (.*)/m.exec(inBlender('describe_import', rig))[1]);
  const obj = readFileSync(make('frame.obj', 'pose', rig, '--clip', 0, '--time', 1), 'utf8');
  const ours = [...obj.matchAll(/^v (\S+) (\S+) (\S+)/gm)].map((line) => line.slice(1).map(Number));
  const offM = points.map((point, i) => Math.hypot(...point.map((x, k) => x - ours[i][k])));
  assert.ok(points.length > 1000 && Math.max(...offM) < 1e-5, `${Math.max(...offM)} m`);
  assert.deepEqual({ shapes, isSkinned }, { shapes: 52, isSkinned: true });
  const { materials } = JSON.parse(readFileSync(make('head.gltf', 'convert', inRepository('samples/head.glb')), 'utf8'));
  for (const [name, value] of Object.entries(roughness))
    assert.ok(Math.abs(value - materials.find((each) => each.name === name).pbrMetallicRoughness.roughnessFactor) < 0.01, `${name}: ${value}`);
});
