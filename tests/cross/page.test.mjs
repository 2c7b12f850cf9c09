import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import test from 'node:test';
import { folder, inRepository, launchBrowser, make, morphkit, program, serve } from '../conformance/support.mjs';

await test('the page', async (t) => {
  const browser = await launchBrowser();
  const { server, origin } = await serve();
  try {
    const page = await browser.newPage();
    const [requests, errors] = [[], []];
    page.context().on('request', (request) => requests.push(request.url()));
    page.on('pageerror', (error) => errors.push(error.message));
    await page.goto(`${origin}/build-wasm/page/index.html`);
    const session = await page.context().newCDPSession(page);
    const drop = async (...files) => {
      const send = (type) => session.send('Input.dispatchDragEvent', { type, x: 300, y: 500, data: { items: [], files, dragOperationsMask: 1 } });
      for (const type of ['dragEnter', 'dragOver']) await send(type);
      // Over the preview, the page takes the drag from the next frame on.
      await page.locator('.dragging').screenshot();
      for (const type of ['dragEnter', 'dragOver', 'drop']) await send(type);
    };
    const status = (pattern) => page.locator('#status').filter({ hasText: pattern }).waitFor();
    const save = async (command) => {
      await page.getByRole('button', { name: command }).click();
      const [download] = await Promise.all([page.waitForEvent('download'), page.locator('#save').click()]);
      await download.saveAs(join(folder, download.suggestedFilename()));
      return join(folder, download.suggestedFilename());
    };
    const faulty = inRepository('samples/faulty.glb');

    await t.test('shows the findings of a dropped rig', async () => {
      await drop(faulty);
      await status(/faulty.glb: rejected/);
      const { findings } = JSON.parse(spawnSync(program, ['validate', faulty, '--format', 'json']).stdout).files[0];
      assert.ok(findings.length >= 4);
      for (const { message } of findings) await page.frameLocator('#preview').getByText(message).first().waitFor({ state: 'attached' });
    });

    await t.test('saves it compressed, inside the budget, and repaired', async () => {
      morphkit('diff', faulty, await save('Compress'), '--max-error', 0.1);
      assert.ok(morphkit('audit', await save('Fix'), '--quick').shapes.some(({ name }) => name === 'mouthPucker'));
    });

    await t.test('takes a folder, and names a file that is no rig', async () => {
      make('delivery/rigs/hero.gltf', 'convert', inRepository('samples/head.glb'));
      await drop(join(folder, 'delivery'));
      await status(/delivery\/rigs\/hero.gltf: accepted/);
      await page.locator('#files').setInputFiles({ name: '<b>x.fbx', mimeType: '', buffer: Buffer.from('no rig') });
      await status(/<b>x.fbx: the FBX file is damaged/);
    });

    await t.test('asks no other host for anything', () => {
      assert.ok(requests.some((url) => url.endsWith('program.wasm')));
      assert.deepEqual([requests.filter((url) => !url.startsWith(origin) && !/^(data|blob):/.test(url)), errors], [[], []]);
    });
  } finally {
    await browser.close();
    server.close();
  }
});
