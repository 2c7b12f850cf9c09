// How the time and memory of every command grow with ten times the vertices, the shapes or the frames.
import { dirname, join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { FPS, busyTake, inRepository, morphkit, printTable, run, scratch, shapeNames } from './harness.mjs';

/** @import { Document } from '@gltf-transform/core' */

/** Nine weaker copies of each shape. @param {Document} document */
function tenfoldShapes(document) {
  for (const mesh of document.getRoot().listMeshes()) {
    for (const primitive of mesh.setWeights([]).listPrimitives()) {
      for (const target of primitive.listTargets()) {
        for (let copy = 1; copy < 10; copy++) {
          const weaker = target.clone().setName(`${target.getName()} ${copy}`);
          for (const semantic of weaker.listSemantics()) {
            const accessor = /** @type {import('@gltf-transform/core').Accessor} */ (weaker.getAttribute(semantic)).clone();
            weaker.setAttribute(semantic, accessor.setArray(/** @type {Float32Array} */ (accessor.getArray()).map((x) => x * (1 - copy / 20))));
          }
          primitive.addTarget(weaker);
        }
      }
    }
  }
}

/** @param {number} resolution */
function sampleAt(resolution) {
  const folder = scratch('sample');
  run(join(dirname(morphkit), 'make_sample'), [folder, `resolution=${resolution}`]);
  return join(folder, 'head.glb');
}

/** @param {string} still @param {number} seconds */
function inputs(still, seconds) {
  const [take, rig, cache] = [busyTake(shapeNames(usualRig), seconds), scratch('rig.glb'), scratch('take.pc2')];
  run(morphkit, ['animate', still, take, '--name', 'Take', '-o', rig]);
  run(morphkit, ['pose', rig, '--clip', 'Take', '--fps', FPS, '-o', cache]);
  return { rig, take, cache };
}

/** @type {Record<string, (files: ReturnType<typeof inputs>) => (string | number)[]>} */
const COMMANDS = {
  convert: ({ rig }) => [rig, '-o', scratch('out.glb')],
  validate: ({ rig, take }) => [rig, '--take', take],
  fix: ({ rig }) => [rig, '--unsafe', '--visemes', '-o', scratch('out.glb')],
  audit: ({ rig }) => [rig],
  compress: ({ rig }) => [rig, '-o', scratch('out.glb')],
  retarget: ({ rig }) => ['--from', rig, '--to', rig, '--method', 'fit', '-o', scratch('out.glb')],
  animate: ({ rig, take }) => [rig, take, '-o', scratch('out.glb')],
  solve: ({ rig, cache }) => [rig, cache, '--fps', FPS, '-o', scratch('out.glb')],
  bones: ({ rig }) => [rig, '-o', scratch('out.glb')],
  pose: ({ rig }) => [rig, '--clip', 'Take', '--fps', FPS, '-o', scratch('out.pc2')],
  preview: ({ rig }) => [rig, '--size', 128, '-o', scratch('out.png')],
  diff: ({ rig }) => [rig, rig],
};

const SECONDS = 5;
const usualRig = inRepository('samples/head.glb');
const manyShapes = scratch('shapes.glb');
const document = await new NodeIO().read(usualRig);
tenfoldShapes(document);
await new NodeIO().write(manyShapes, document);
// Only the skin gets finer, so this gives the whole head ten times the vertices.
const FINE = 4.75;
const sizes = [inputs(usualRig, SECONDS), inputs(sampleAt(FINE), SECONDS), inputs(manyShapes, SECONDS), inputs(usualRig, 10 * SECONDS)];

printTable('Processor time / peak memory', ['Command', 'The sample, s / MB', '10× vertices', '10× shapes', '10× frames'], Object.entries(COMMANDS).map(([command, argumentsFor]) => {
  const [usual, ...larger] = sizes.map((files) => run(morphkit, [command, ...argumentsFor(files), '--jobs', 1]));
  return [
    `\`${command}\``,
    `${usual.cpuSeconds.toFixed(2)} / ${usual.peakMB.toFixed(0)}`,
    ...larger.map(({ cpuSeconds, peakMB }) => `${(cpuSeconds / usual.cpuSeconds).toFixed(1)}× / ${(peakMB / usual.peakMB).toFixed(1)}×`),
  ];
}));
