import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { AnimationMixer, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { folder, inRepository, make } from './support.mjs';

const BUDGET_MM = 0.1;
const MOMENTS = 25;
const corpus = process.env.MORPHKIT_CORPUS;

async function player(path) {
  // Node cannot decode images.
  const loader = new GLTFLoader().register(() => ({ name: 'no textures', loadTexture: async () => null }));
  const { scene, animations } = await loader.parseAsync(Uint8Array.from(readFileSync(path)).buffer, '');
  const [mixer, clip] = [new AnimationMixer(scene), animations.at(-1)];
  mixer.clipAction(clip).play();
  const meshes = scene.getObjectsByProperty('isMesh', true).filter((mesh) => mesh.morphTargetDictionary);
  return {
    seconds: clip.duration,
    meshes,
    pointsAt(seconds) {
      mixer.setTime(seconds);
      scene.updateMatrixWorld(true);
      return meshes.flatMap((mesh) =>
        Array.from({ length: mesh.geometry.attributes.position.count }, (_, v) =>
          mesh.getVertexPosition(v, new Vector3()).applyMatrix4(mesh.matrixWorld)));
    },
  };
}

const farthestMm = (a, b) => 1000 * a.reduce((most, point, v) => Math.max(most, point.distanceTo(b[v])), 0);

/** Plays the thinned clip beside one with every key. */
async function checkPlayback(rig, take, seconds) {
  const thinned = await player(make('thinned.glb', 'animate', rig, take));
  const raw = await player(make('raw.glb', 'animate', rig, take, '--max-error', 0));
  assert.ok(Math.abs(thinned.seconds - seconds) < 0.01, `${thinned.seconds} s`);
  const start = raw.pointsAt(0);
  let [errorMm, travelMm] = [0, 0];
  for (let moment = 0; moment < MOMENTS; moment++) {
    const time = (seconds * (moment + 0.5)) / MOMENTS;
    const points = raw.pointsAt(time);
    errorMm = Math.max(errorMm, farthestMm(thinned.pointsAt(time), points));
    travelMm = Math.max(travelMm, farthestMm(start, points));
  }
  assert.ok(errorMm <= BUDGET_MM + 0.001, `${errorMm} mm`);
  assert.ok(travelMm > 20 * BUDGET_MM, 'the take moves nothing');
  return thinned;
}

test('three.js plays a Live Link take on every mesh of the sample', async () => {
  const jawAt = (seconds) => 0.5 - 0.5 * Math.cos(3 * seconds);
  const rows = Array.from({ length: 91 }, (_, row) => {
    const code = `10:00:0${Math.floor(row / 30)}:${String((2 * row) % 60).padStart(2, '0')}.000`;
    return [code, 3, jawAt(row / 30), Math.sin(row / 9) ** 2, 0.2 * Math.sin(row / 20)].join();
  });
  const take = join(folder, 'take.csv');
  writeFileSync(take, ['Timecode,BlendShapeCount,JawOpen,EyeBlinkLeft,HeadYaw', ...rows].join('\n'));
  const played = await checkPlayback(inRepository('samples/head.glb'), take, 3);
  played.pointsAt(1.2);
  const jaws = played.meshes.filter((mesh) => 'jawOpen' in mesh.morphTargetDictionary);
  assert.ok(jaws.length >= 3, 'the skin, the lower teeth and the tongue have the shape');
  for (const mesh of jaws) assert.ok(Math.abs(mesh.morphTargetInfluences[mesh.morphTargetDictionary.jawOpen] - jawAt(1.2)) < 0.01);
});

const TAKES = { 'range-of-motion/live-link-30hz.csv': 134.38, 'short/live-link-60hz.csv': 5.45, 'azure/speech.json': 6.9, 'lam/speech.json': 32.4 };
for (const rig of ['glb/ready-player-me/male.glb', 'fbx/rocketbox/female.fbx']) {
  for (const [take, seconds] of Object.entries(TAKES)) {
    test(`three.js plays ${take} on ${rig}`, { skip: !corpus && 'MORPHKIT_CORPUS is not set' }, async () => {
      await checkPlayback(join(corpus, rig), join(corpus, 'takes', take), seconds);
    });
  }
}
