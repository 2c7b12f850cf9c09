import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { folder, inRepository, launchBrowser, make, serve } from './support.mjs';

/** The middle of the box around an OBJ file's points. */
function centreOf(path) {
  const points = [...readFileSync(path, 'utf8').matchAll(/^v (\S+) (\S+) (\S+)/gm)];
  return [1, 2, 3].map((k) => points.map((point) => Number(point[k]))).map((xs) => (Math.min(...xs) + Math.max(...xs)) / 2);
}

await test('engines that pose on the GPU', async (t) => {
  const browser = await launchBrowser();
  const { server, origin } = await serve();
  try {
    writeFileSync(join(folder, 'take.csv'), 'time,jawOpen,eyeBlinkLeft,tongueOut\n0,0,0,0\n1,1,1,1\n');
    const plain = make('plain.glb', 'animate', inRepository('samples/head.glb'), join(folder, 'take.csv'));
    const centre = centreOf(make('rest.obj', 'pose', plain));
    const cases = [
      ['filament'], ['filament', '--engine', 'filament', '--codec', 'none'],
      ['playcanvas'], ['playcanvas', '--engine', 'playcanvas'],
      ['three on WebGL 2'], ['three on WebGL 2', '--engine', 'three'], ['three on WebGL 2', '--engine', 'filament'],
      ['three on WebGPU'], ['three on WebGPU', '--engine', 'three'],
    ];
    for (const [engine, ...flags] of cases) {
      await t.test(`${engine} draws compress ${flags.join(' ')} as it draws the plain file`, async () => {
        make('small.glb', 'compress', plain, ...flags);
        const page = await browser.newPage();
        await page.goto(`${origin}/tests/conformance/drawing.html`);
        const urls = ['/scratch/plain.glb', '/scratch/small.glb'];
        const { motion, errors } = await page.evaluate((args) => window.comparePictures(...args), [engine, urls, centre]);
        await page.close();
        assert.ok(motion > 0.01, `the shapes change ${motion} of the picture`);
        assert.ok(Math.max(...errors) < 0.002, `${errors} of the pictures differ`);
      });
    }
  } finally {
    await browser.close();
    server.close();
  }
});
