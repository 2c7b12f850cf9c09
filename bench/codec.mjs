// The predictive codec beside the default and gltfpack, its decoder in Chromium, and sparse morph memory.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { brotliCompressSync } from 'node:zlib';
import { Document, NodeIO } from '@gltf-transform/core';
import { chromium } from 'playwright-core';
import { build } from 'vite';
import { FACE_RIGS, faceOnly, geometricMean, inRepository, measure, morphkit, printTable, rigs, run, scratch } from './harness.mjs';

const ORIGIN = 'http://localhost';

/** @param {Buffer | string} content */
const brotliBytes = (content) => brotliCompressSync(content).length;

/** A dome of about 38,000 vertices, on which each of 800 shapes raises and wrinkles a patch. */
async function filmHead() {
  const [side, shapeCount] = [195, 800];
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (/** @type {Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>} */ array) =>
    document.createAccessor().setArray(array).setType(array instanceof Uint32Array ? 'SCALAR' : 'VEC3').setBuffer(buffer);
  const places = Array.from({ length: side * side }, (_, v) => [(v % side) / (side - 1) - 0.5, Math.floor(v / side) / (side - 1) - 0.5]);
  const cells = places.flatMap(([x, y], v) => (x < 0.5 && y < 0.5 ? [v, v + 1, v + side, v + 1, v + side + 1, v + side] : []));
  const primitive = document.createPrimitive().setIndices(accessor(new Uint32Array(cells)));
  primitive.setAttribute('POSITION', accessor(new Float32Array(places.flatMap(([x, y]) => [0.2 * x, 0.25 * y, -0.2 * (x * x + y * y)]))));
  for (let s = 0; s < shapeCount; s++) {
    const deltas = new Float32Array(3 * places.length);
    places.forEach(([x, y], v) => {
      const bump = Math.max(0, 1 - ((x - 0.35 * Math.sin(s)) ** 2 + (y - 0.35 * Math.cos(1.7 * s)) ** 2) / 0.04) ** 2;
      if (bump > 0) deltas.set([Math.sin(3 * s), Math.cos(5 * s), 0.5 + 0.1 * Math.sin(90 * y + s)].map((k) => 0.006 * k * bump), 3 * v);
    });
    primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', accessor(deltas).setSparse(true)));
  }
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  const path = scratch('film.glb');
  await new NodeIO().write(path, document);
  return path;
}

/** Runs in the page. From the first request for a stream until the last is expanded, with nothing compiled or started before. */
async function timeDecoding() {
  const paths = ['/integrations/web/gltf-extension.js', '/node_modules/three/examples/jsm/loaders/GLTFLoader.js', '/node_modules/three/examples/jsm/libs/meshopt_decoder.module.js'];
  const [{ unfoldTargets }, { GLTFLoader }, { MeshoptDecoder }] = await Promise.all(paths.map((path) => import(path)));
  // With no plug-in, the shapes' accessors cannot be read, and so no scene can.
  const withoutScenes = (/** @type {any} */ { json }) => ({ name: 'without scenes', beforeRoot: () => void Object.assign(json, { scenes: [], animations: [] }) });
  const { parser } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(withoutScenes).loadAsync('/rig.glb');
  const accessors = await Promise.all([...parser.json.accessors.keys()].map((index) =>
    Promise.resolve().then(() => parser.getDependency('accessor', index)).catch(() => null)));
  const numbers = accessors.map((a) =>
    a && Float32Array.from({ length: a.count * a.itemSize }, (_, i) => a.getComponent(Math.floor(i / a.itemSize), i % a.itemSize)));
  const start = performance.now();
  const contentOf = unfoldTargets(parser.json, {
    bytes: async (/** @type {number} */ view) => new Uint8Array(await parser.getDependency('bufferView', view)),
    numbers: async (/** @type {number} */ accessor) => numbers[accessor],
  }, {});
  await Promise.all([...parser.json.bufferViews.keys()].map(contentOf));
  return performance.now() - start;
}

/** The median of three new browsers. @param {string} path */
async function coldDecodeMs(path) {
  const times = [];
  for (let round = 0; round < 3; round++) {
    const browser = await chromium.launch({ executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim() });
    const page = await browser.newPage();
    await page.route('**', (route) => {
      const { pathname } = new URL(route.request().url());
      return route.fulfill({ path: pathname === '/rig.glb' ? path : inRepository(pathname.slice(1)) });
    });
    await page.goto(`${ORIGIN}/tests/conformance/web.html`);
    // A browser that has just started keeps both cores busy.
    await page.waitForTimeout(1500);
    times.push(await page.evaluate(timeDecoding));
    await browser.close();
  }
  return times.sort((a, b) => a - b)[1];
}

/** @param {string} path @returns {Record<string, number>} */
const morphMemory = (path) => JSON.parse(run(morphkit, ['audit', path, '--quick', '--format', 'json']).stdout).files[0].gpu_bytes;

const [codecRows, memoryRows, shares] = /** @type {[string[][], string[][], number[]]} */ ([[], [], []]);
for (const { name, path } of [...rigs(FACE_RIGS), { name: 'Generated, 38,025 by 800', path: '' }]) {
  const face = path ? await faceOnly(path) : await filmHead();
  const [usual, packed] = [scratch('usual.glb'), scratch('packed.glb')];
  const [usualRun, packedRun] = [[usual], [packed, '--codec', 'predictive']].map((rest) => measure(morphkit, ['compress', face, '-o', ...rest], path ? 3 : 1));
  const decodeMs = await coldDecodeMs(packed);
  const [before, after] = [usual, packed].map((file) => ({ raw: statSync(file).size, brotli: brotliBytes(readFileSync(file)) }));
  const evenMbit = (/** @type {'raw' | 'brotli'} */ kind) => ((8 * (before[kind] - after[kind])) / decodeMs / 1000).toFixed(0);
  codecRows.push([name, `${(after.raw / before.raw).toFixed(2)} / ${(after.brotli / before.brotli).toFixed(2)}`,
    (packedRun.seconds / usualRun.seconds).toFixed(2), decodeMs.toFixed(0), `${evenMbit('raw')} / ${evenMbit('brotli')}`]);
  const [plain, small] = [face, usual].map(morphMemory).map((bytes) => ({ dense: bytes.three, share: bytes['three-sparse'] / bytes.three }));
  memoryRows.push([name, (small.dense / 1e6).toFixed(1), plain.share.toFixed(3), small.share.toFixed(3)]);
  if (path) shares.push(small.share);
}
printTable('Predictive codec / default', ['Rig', 'Bytes, raw / Brotli', 'Time to encode', 'Cold decode, ms', 'Pays under, Mbit/s'], codecRows);
memoryRows.push(['Geometric mean of the rigs', '', '', geometricMean(shares).toFixed(3)]);
printTable('Morph memory: sparseMorphs / three.js', ['Rig', 'Dense, MB', 'As delivered', 'After compress'], memoryRows);

const bundle = /** @type {any} */ (await build({
  logLevel: 'error',
  build: { write: false, lib: { entry: inRepository('integrations/web/three-plugin.js'), formats: ['iife'], name: 'plugin' } },
}));
console.log(`The plug-in with its decoder, minified, is ${brotliBytes(bundle[0].output[0].code)} bytes after Brotli.\n`);
