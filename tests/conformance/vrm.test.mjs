import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy } from '@pixiv/three-vrm-animation';
import { validateBytes } from 'gltf-validator';
import { AnimationMixer, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { folder, make } from './support.mjs';

const corpus = process.env.MORPHKIT_CORPUS;
const take = join(folder, 'take.csv');
writeFileSync(take, 'time,jawOpen,eyeBlinkLeft,happy,HeadYaw,HeadPitch,LeftEyeYaw,RightEyeYaw\n0,0,0,0,0,0,0,0\n1,0.8,1,0.6,0.4,0.2,0.2,0.2\n');

async function load(path) {
  const bytes = readFileSync(path);
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).register((parser) => new VRMAnimationLoaderPlugin(parser));
  loader.register((parser) => Object.assign(parser, { loadTexture: async () => null }) && { name: 'no textures' });
  return loader.parseAsync(Uint8Array.from(bytes).buffer, '');
}

/** Some of the vertices, in world space. */
function pointsOf(scene) {
  scene.updateMatrixWorld(true);
  return scene.getObjectsByProperty('isMesh', true).flatMap((mesh) =>
    Array.from({ length: mesh.geometry.attributes.position.count / 7 }, (_, i) => mesh.localToWorld(mesh.getVertexPosition(7 * i, new Vector3()))));
}

const furthestMm = (a, b) => 1000 * Math.max(...a.map((point, i) => point.distanceTo(b[i])));

function playTo(scene, clip, seconds) {
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(clip).play();
  mixer.setTime(seconds);
}

for (const rig of ['glb/ready-player-me/male.glb', 'fbx/rocketbox/female.fbx', 'vrm/godette/godette.vrm'])
  test(`three-vrm plays the .vrma of ${rig} as morphkit's own clip`, { skip: !corpus && 'MORPHKIT_CORPUS is not set' }, async (t) => {
    const avatar = rig.endsWith('.vrm') ? join(corpus, rig) : make('hero.vrm', 'convert', join(corpus, rig), '--vrm-author', 'Studio');
    const vrma = make('take.vrma', 'animate', avatar, take);
    assert.equal((await validateBytes(readFileSync(vrma))).issues.numErrors, 0);
    const { vrm } = (await load(avatar)).userData;
    const rest = pointsOf(vrm.scene);
    vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: 'gaze' }));
    playTo(vrm.scene, createVRMAnimationClip((await load(vrma)).userData.vrmAnimations[0], vrm), 0.9);
    for (const part of [vrm.humanoid, vrm.lookAt, vrm.expressionManager]) part.update(0);
    const ours = await load(make('played.vrm', 'animate', avatar, vrma));
    playTo(ours.scene, ours.animations.at(-1), 0.9);
    const [moved, apart] = [rest, pointsOf(ours.scene)].map((points) => furthestMm(points, pointsOf(vrm.scene)));
    t.diagnostic(`${apart.toFixed(3)} mm apart`);
    assert.ok(moved > 20 && apart < 0.2, `it moves ${moved} mm, and the two are ${apart} mm apart`);
  });
