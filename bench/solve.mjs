// solve against real time, and its memory as the cache grows.
import { rmSync, statSync } from 'node:fs';
import { FPS, busyTake, denseHead, measure, morphkit, printTable, run, scratch, shapeNames } from './harness.mjs';

const head = denseHead();
const rig = scratch('rig.glb');
run(morphkit, ['convert', head.path, '--exclude', 'identity*', '-o', rig]);
const names = shapeNames(rig);

printTable(`${head.name}, ${names.length} shapes, ${FPS} frames a second`, ['Take, s', 'Cache, MB', 'Seconds', 'Against real time', 'Peak MB', 'Residual, mm'], [10, 100].map((seconds) => {
  const [animated, cache] = [scratch('animated.glb'), scratch('take.pc2')];
  run(morphkit, ['animate', rig, busyTake(names, seconds), '--name', 'Take', '-o', animated]);
  run(morphkit, ['pose', animated, '--clip', 'Take', '--fps', FPS, '-o', cache]);
  const solved = measure(morphkit, ['solve', rig, cache, '--fps', FPS, '-o', scratch('solved.csv')], 2);
  const megabytes = statSync(cache).size / 1e6;
  rmSync(cache);
  const residual = /residual (\S+) mm/.exec(solved.stdout)?.[1] ?? '';
  return [seconds, megabytes.toFixed(0), solved.seconds.toFixed(2), `${(seconds / solved.seconds).toFixed(0)}×`, solved.peakMB.toFixed(0), residual];
}));
