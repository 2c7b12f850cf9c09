import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { validateBytes } from 'gltf-validator';
import { codecs, inRepository, make } from './support.mjs';

const fbx = inRepository('samples/head.fbx');
const jobs = [
  ['convert'],
  ...codecs().map((codec) => ['compress', '--codec', codec]),
  ['compress', '--lossless'],
  ...['core', 'godot', 'unity', 'three'].map((engine) => ['compress', '--engine', engine]),
  ['compress', '--codec', 'none', '--keep-transforms', '--split-still', '--drop-empty'],
];

for (const [command, ...flags] of jobs) {
  test(`the Khronos validator accepts ${command} ${flags.join(' ')}`, async () => {
    const { issues } = await validateBytes(readFileSync(make('out.glb', command, fbx, ...flags)));
    assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), []);
  });
}
