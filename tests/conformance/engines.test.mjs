import assert from 'node:assert/strict';
import test from 'node:test';
import { codecs, inRepository, launchBrowser, make, morphkit, serve } from './support.mjs';

const BUDGET_MM = 0.1;
const POSED = ['jawOpen', 'eyeBlinkLeft', 'mouthFunnel', 'browInnerUp', 'tongueOut', 'cheekPuff'];

await test('stock loaders', async (t) => {
  const browser = await launchBrowser();
  const { server, origin } = await serve();
  try {
    const page = await browser.newPage();
    await page.goto(`${origin}/tests/conformance/engines.html`);
    const plain = make('plain.glb', 'convert', inRepository('samples/head.fbx'));
    const names = morphkit('audit', plain, '--quick').shapes.map(({ name }) => name);
    assert.equal(names.length, 52);

    for (const flags of [...codecs().map((codec) => ['--codec', codec]), ['--keep-transforms']]) {
      const name = `${flags.at(-1)}.glb`.replace('--', '');
      make(name, 'compress', plain, '--max-error', BUDGET_MM, ...flags);
      // Babylon.js 9.28 does not know KHR_meshopt_compression.
      for (const engine of flags.includes('meshopt-khr') ? ['three'] : ['three', 'babylon']) {
        await t.test(`${engine} poses ${flags.join(' ')} inside the budget`, async () => {
          const got = await page.evaluate((args) => window.compare(...args), [engine, '/scratch/plain.glb', `/scratch/${name}`, POSED]);
          assert.deepEqual(got.names.sort(), [...names].sort());
          assert.ok(got.mm <= BUDGET_MM + 0.001, `${got.mm} mm`);
          assert.ok(got.travelMm > 5 * BUDGET_MM, 'the shapes move nothing');
        });
      }
    }

    for (const [name, size] of [['plain.glb', 16384], ['meshopt.glb', 1024]]) {
      await t.test(`audit's figure for ${name} is what three.js allocates at a width of ${size}`, async () => {
        const { gpu_bytes } = morphkit('audit', plain.replace('plain.glb', name), '--quick', '--max-texture-size', size);
        assert.equal(await page.evaluate((args) => window.morphTextureBytes(...args), [`/scratch/${name}`, size]), gpu_bytes.three);
      });
    }
  } finally {
    await browser.close();
    server.close();
  }
});
