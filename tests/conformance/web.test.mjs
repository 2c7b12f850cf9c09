import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { MeshoptDecoder } from 'three/examples/jsm/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { build } from 'vite';
import { predictiveTargets } from '../../integrations/web/index.js';
import { folder, inRepository, launchBrowser, make, morphkit, program, serve } from './support.mjs';

const corpus = process.env.MORPHKIT_CORPUS;
const sample = inRepository('samples/head.glb');
const rigs = [sample, ...(corpus ? ['glb/ready-player-me/male.glb', 'glb/metaperson/female.glb'].map((name) => join(corpus, name)) : [])];

async function deltasOf(bytes) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(predictiveTargets());
  loader.register(() => ({ name: 'no textures', loadTexture: async () => null }));
  const { scene } = await loader.parseAsync(Uint8Array.from(bytes).buffer, '');
  const listOf = (attribute) => Float32Array.from({ length: 3 * attribute.count }, (_, i) => attribute.getComponent(Math.floor(i / 3), i % 3) + 0);
  return scene.getObjectsByProperty('isMesh', true).flatMap(({ geometry }) => Object.values(geometry.morphAttributes).flat().map(listOf));
}

test('WebAssembly decodes the same bits as the program', async () => {
  const stored = inRepository('tests/released/predictive.glb');
  for (const packed of [stored, ...rigs.map((rig, i) => make(`packed${i}.glb`, 'compress', rig, '--codec', 'predictive'))]) {
    const [ours, native] = await Promise.all([packed, make('plain.glb', 'convert', packed)].map((path) => deltasOf(readFileSync(path))));
    assert.ok(ours.some((deltas) => deltas.some((delta) => delta !== 0)));
    assert.ok(ours.length === native.length && ours.every((deltas, i) => Buffer.from(deltas.buffer).equals(Buffer.from(native[i].buffer))));
  }
});

test('a damaged stream, or one of a later version, is an error', async () => {
  const bytes = readFileSync(inRepository('tests/released/predictive.glb'));
  await assert.rejects(deltasOf(Buffer.from(bytes.toString('latin1').replace('"version":1', '"version":2'), 'latin1')), /version 2/);
  const jsonEnd = 20 + bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.subarray(20, jsonEnd));
  const { byteOffset = 0 } = json.bufferViews[json.meshes[0].primitives[0].extensions.MORPHKIT_predictive_targets.streams.POSITION];
  await assert.rejects(deltasOf(bytes.fill(7, jsonEnd + 8 + byteOffset, jsonEnd + 12 + byteOffset)), /damaged/);
});

test('without the plug-in, three.js refuses a predictive file and names what it needs', async () => {
  const bytes = readFileSync(make('forgotten.glb', 'compress', sample, '--codec', 'predictive', '--effort', 'fast'));
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(() => ({ name: 'no textures', loadTexture: async () => null }));
  await assert.rejects(loader.parseAsync(Uint8Array.from(bytes).buffer, ''), /predictiveTargets/);
});

/** Installs the packed tarball in a new project, whose script is the manual's, and bundles it. */
async function buildViteProject() {
  const root = join(folder, 'app');
  mkdirSync(join(root, 'public'), { recursive: true });
  writeFileSync(join(root, 'package.json'), '{"type":"module"}');
  const tarball = readdirSync(dirname(program)).filter((name) => /^morphkit-web-.*\.tgz$/.test(name)).sort().at(-1);
  execFileSync('npm', ['install', '--offline', '--no-audit', '--silent', join(dirname(program), tarball)], { cwd: root });
  symlinkSync(inRepository('node_modules/three'), join(root, 'node_modules/three'));
  writeFileSync(join(folder, 'take.csv'), 'time,jawOpen\n0,0\n1,1\n');
  make('app/public/hero.glb', 'compress', make('talking.glb', 'animate', sample, join(folder, 'take.csv')), '--codec', 'predictive');
  writeFileSync(join(root, 'index.html'), '<!doctype html><script type="module" src="./main.js"></script>');
  writeFileSync(join(root, 'main.js'), `${/```js\n([^]*?)```/.exec(readFileSync(inRepository('docs/web.md'), 'utf8'))[1]}
    import { AnimationMixer, Vector3 } from 'three';
    const mixer = new AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations[0]).play();
    const teeth = gltf.scene.getObjectByName('LowerTeeth').getObjectByProperty('isMesh', true);
    const placeAt = (seconds) => (mixer.setTime(seconds), gltf.scene.updateMatrixWorld(), teeth.localToWorld(teeth.getVertexPosition(0, new Vector3())));
    window.travelM = placeAt(0).distanceTo(placeAt(0.99));`);
  await build({ root, base: './', logLevel: 'error', build: { target: 'es2022' } });
}

await test('in a browser', async (t) => {
  const browser = await launchBrowser();
  const { server, origin } = await serve();
  try {
    const page = await browser.newPage();
    page.on('pageerror', (error) => t.diagnostic(error.message));
    await page.goto(`${origin}/tests/conformance/web.html`);
    for (const rig of rigs)
      await t.test(`sparseMorphs draws, picks and frees ${rig} as three.js does, in the memory that audit says`, async () => {
        const small = make('small.glb', 'compress', rig, '--effort', 'fast');
        const { landmarks } = morphkit('validate', rig, '--ignore', 'names').anatomy;
        const { motion, error, dense, sparse } = await page.evaluate((args) => window.compareSparse(...args), ['/scratch/small.glb', landmarks]);
        assert.ok(motion > 0.003 && error < 0.0002, `shapes change ${motion} of the picture, and ${error} differs`);
        assert.ok(Math.abs(dense.hitM - sparse.hitM) < 1e-5, `${dense.hitM} and ${sparse.hitM} m`);
        assert.ok(Math.hypot(...dense.hitNormal.map((x, k) => x - sparse.hitNormal[k])) < 0.01);
        assert.deepEqual([sparse.callbacks, sparse.glError], [dense.callbacks, 0]);
        assert.ok(sparse.freed >= 2);
        const { gpu_bytes: bytes } = morphkit('audit', small, '--quick', '--max-texture-size', `${dense.maxTextureSize}`);
        assert.deepEqual([dense.bytes, sparse.bytes], [bytes.three, bytes['three-sparse']]);
      });

    const onSample = (name) =>
      page.evaluate(([call, ...args]) => window[call](...args), [name, '/samples/head.glb', morphkit('validate', sample).anatomy.landmarks]);

    await t.test('sparseMorphs plays on meshes that are built again around the geometries', async () => {
      const { motion, error } = await onSample('compareRemounted');
      assert.ok(motion > 0.003 && error < 0.0002, `shapes change ${motion} of the picture, and ${error} differs`);
    });

    await t.test('WebGPURenderer plays sparseMorphs, and keeps them sparse with the entry for it', async () => {
      const results = await onSample('compareOnWebGpu');
      for (const { motion, error } of results) assert.ok(motion > 0.003 && error < 0.0002, JSON.stringify(results));
      assert.deepEqual(results.map(({ isDense }) => isDense), [true, false]);
    });

    await t.test('sparseMorphs has no limit of 256 targets', async () => {
      assert.deepEqual(await page.evaluate(() => window.lastOfManyTargets(5000)), [255, 0]);
    });

    await t.test('the packed package plays a take in a Vite project, and decodes in a worker', async () => {
      await buildViteProject();
      const worker = page.waitForEvent('worker');
      await page.goto(`${origin}/scratch/app/dist/index.html`);
      await worker;
      const travelM = await (await page.waitForFunction(() => window.travelM)).jsonValue();
      assert.ok(travelM > 0.01 && travelM < 0.05, `${travelM} m`);
    });
  } finally {
    await browser.close();
    server.close();
  }
});
