import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { validateBytes } from 'gltf-validator';
import { folder, inRepository, launchBrowser, make, morphkit, serve } from './support.mjs';

const WEIGHTS = { eyeBlinkLeft: 1, jawOpen: 0.5, mouthSmileRight: 0.8 };

function writeTake(name, rows) {
  writeFileSync(join(folder, name), [['time', ...Object.keys(WEIGHTS)], ...rows].join('\n'));
  return join(folder, name);
}

const head = inRepository('samples/head.glb');
const hybrid = make('hybrid.glb', 'bones', head, '--count', 24, '--correctives', 0.5);
const real = join(process.env.MORPHKIT_CORPUS ?? folder, 'takes/short/live-link-60hz.csv');
const take = existsSync(real) ? real : writeTake('made.csv', [[0, 0, 0, 0], [1, 1, 0.2, 0.7], [2, 0, 0.7, 0.3]]);
const shaped = make('shaped.glb', 'animate', head, take, '--name', 'Take');
make('driven.glb', 'animate', hybrid, take, '--name', 'Take');
const [reported] = morphkit('bones', shaped, '--count', 24, '--correctives', 0.5, '-o', join(folder, 'baked.glb')).clips;
make('held.glb', 'animate', hybrid, writeTake('held.csv', [0, 1].map((time) => [time, ...Object.values(WEIGHTS)])));
make('jaw.glb', 'bones', shaped, '--jaw', '--eyes');
make('back.glb', 'bones', join(folder, 'baked.glb'), '--bake');

for (const name of ['driven.glb', 'baked.glb', 'jaw.glb', 'back.glb']) {
  await test(`the Khronos validator accepts ${name}`, async () => {
    const { issues } = await validateBytes(readFileSync(join(folder, name)));
    assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), []);
  });
}

await test('a hybrid in three.js', async (t) => {
  const browser = await launchBrowser();
  const { server, origin } = await serve();
  try {
    const page = await browser.newPage();
    await page.goto(`${origin}/tests/conformance/engines.html`);
    for (const name of ['baked.glb', 'driven.glb']) {
      await t.test(`${name} plays a take as the shapes do, within the error that bones reports`, async () => {
        const got = await page.evaluate((urls) => window.compareClips(urls, 'Take', 24), ['/scratch/shaped.glb', `/scratch/${name}`]);
        t.diagnostic(`${got.mm.toFixed(2)} mm in three.js, ${reported.max_error_mm.toFixed(2)} mm reported`);
        assert.ok(got.mm <= reported.max_error_mm + 0.2, `${got.mm} mm`);
        assert.ok(got.travelMm > 4 * got.mm, `${got.travelMm} mm of travel`);
      });
    }
    await t.test('its pose clips, as additive layers, give what animate bakes', async () => {
      const got = await page.evaluate((weights) => window.compareLayers('/scratch/held.glb', weights, 'held'), WEIGHTS);
      assert.ok(got.mm < 0.1, `${got.mm} mm`);
      assert.ok(got.travelMm > 10, `${got.travelMm} mm of travel`);
    });
  } finally {
    await browser.close();
    server.close();
  }
});
