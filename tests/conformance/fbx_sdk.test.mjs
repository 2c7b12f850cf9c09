// FBX2glTF reads with Autodesk's own SDK.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { folder, inRepository, make, morphkit } from './support.mjs';

const skip = process.platform !== 'linux' || process.arch !== 'x64';
const corpus = process.env.MORPHKIT_CORPUS;

function throughSdk(fbx) {
  const glb = join(folder, 'sdk.glb');
  const converter = inRepository('node_modules/fbx2gltf/bin/Linux/FBX2glTF');
  chmodSync(converter, 0o755); // The package ships it without the bit.
  execFileSync(converter, ['--binary', '--input', fbx, '--output', glb]);
  return glb;
}

const distanceMm = (ours, theirs) => morphkit('diff', ours, theirs).max_mm;

function checkSame(ours, theirs, convertersOwnMm = 0) {
  const offMm = distanceMm(ours, theirs);
  assert.ok(offMm < convertersOwnMm + 0.01, `${offMm} mm`);
}

const frameOf = (rig, name, seconds) => make(name, 'pose', rig, '--clip', 0, '--time', seconds);

test('the SDK reads the shapes, skin and take of our FBX as we do', { skip }, () => {
  writeFileSync(join(folder, 'take.csv'), 'time,jawOpen,HeadYaw\n0,0,0\n1,1,0.4\n');
  const fbx = make('talking.fbx', 'animate', inRepository('samples/head.glb'), join(folder, 'take.csv'));
  const theirs = throughSdk(fbx);
  assert.ok(readFileSync(theirs, 'latin1').includes('"jawOpen"'));
  checkSame(inRepository('samples/head.glb'), theirs);
  checkSame(frameOf(fbx, 'ours.glb', 0.5), frameOf(theirs, 'theirs.glb', 0.5));
});

test('the SDK plays a real body clip, moved to another file, as we do', { skip: skip || !corpus }, () => {
  const [body, run] = ['characterMedium', 'run'].map((name) => join(corpus, `fbx/kenney/${name}.fbx`));
  const fbx = make('running.fbx', 'animate', body, run);
  // FBX2glTF is a little off on the maker's own file too.
  const ownMm = distanceMm(body, throughSdk(body));
  checkSame(frameOf(fbx, 'ours.glb', 0), frameOf(throughSdk(fbx), 'theirs.glb', 0), ownMm);
});
