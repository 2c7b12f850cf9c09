import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { folder, inRepository, launchBrowser, make, morphkit } from './support.mjs';

const ODD_NAME = '</script><img src=x onerror=console.error(1)> é😀';

/** The faulty sample as .gltf, with one shape oddly named and a clip that opens the jaw. */
function talkingRig() {
  const path = make('talking.gltf', 'convert', inRepository('samples/faulty.glb'));
  const json = JSON.parse(readFileSync(path, 'utf8'));
  const { targetNames } = json.meshes[0].extras;
  targetNames[targetNames.indexOf('mouthDimpleLeft')] = ODD_NAME;
  const numbers = Float32Array.from([0, 60, ...targetNames.map(() => 0), ...targetNames.map((name) => 30 * (name === 'jawOpen'))]);
  const uri = `data:application/octet-stream;base64,${Buffer.from(numbers.buffer).toString('base64')}`;
  const buffer = json.buffers.push({ uri, byteLength: numbers.byteLength }) - 1;
  const bufferView = json.bufferViews.push({ buffer, byteLength: numbers.byteLength }) - 1;
  const accessor = (byteOffset, count) => json.accessors.push({ bufferView, byteOffset, count, componentType: 5126, type: 'SCALAR' }) - 1;
  const target = { node: json.nodes.findIndex(({ mesh }) => mesh === 0), path: 'weights' };
  json.animations = [{ name: 'Talk', channels: [{ sampler: 0, target }], samplers: [{ input: accessor(0, 2), output: accessor(8, numbers.length - 2) }] }];
  writeFileSync(path, JSON.stringify(json));
  return path;
}

await test('the page', async (t) => {
  const browser = await launchBrowser();
  try {
    const rig = talkingRig();
    const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
    const complaints = [];
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('request', (request) => request.isNavigationRequest() || complaints.push(request.url()));
    await page.goto(pathToFileURL(make('rig.html', 'preview', rig)).href);
    await page.locator('#show-handles').uncheck();

    const picture = async () => {
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
      return (await page.screenshot({ clip: { x: 20, y: 60, width: 460, height: 480 } })).toString('base64');
    };
    const slider = (name) => page.getByRole('slider', { name, exact: true, includeHidden: true });
    const neutral = await picture();

    await t.test('a slider moved by keyboard changes the picture, and Reset restores it', async () => {
      await slider('jawOpen').press('End');
      assert.ok((await picture()) !== neutral);
      await page.getByRole('button', { name: 'Reset' }).click();
      assert.ok((await picture()) === neutral);
    });

    await t.test('heat, wireframe and the arrow keys each change the picture', async () => {
      for (const name of ['Heat', 'Wireframe']) {
        await page.getByLabel(name).check();
        assert.ok((await picture()) !== neutral, name);
        await page.getByLabel(name).uncheck();
      }
      await page.locator('#view').press('ArrowLeft');
      assert.ok((await picture()) !== neutral);
      await page.locator('#view').press('Home');
    });

    await t.test('search leaves one slider and one handle, which drags its shape', async () => {
      await page.locator('#show-handles').check();
      await page.getByRole('searchbox').fill('JAWOPEN');
      await picture();
      assert.equal(await page.locator('#sliders label:visible').count(), 1);
      const { x, y } = await page.locator('.handle:visible').boundingBox();
      await page.mouse.move(x + 6, y + 6);
      await page.mouse.down();
      await page.mouse.move(x + 6, y + 200);
      await page.mouse.up();
      await picture();
      assert.equal(await slider('jawOpen').inputValue(), '1');
      await page.getByRole('searchbox').fill('');
    });

    await t.test('a finding poses the rig and marks the place', async () => {
      await page.getByRole('button', { name: /eye\/blink-gap/ }).click();
      await picture();
      assert.equal(await slider('eyeBlinkLeft').inputValue(), '1');
      assert.equal(await slider('jawOpen').inputValue(), '0');
      assert.ok(await page.locator('#marker').isVisible());
    });

    await t.test('a clip plays', async () => {
      await page.getByRole('button', { name: 'Frame face' }).click();
      await page.getByRole('button', { name: 'Play' }).click();
      await page.waitForFunction(() => document.querySelector('[aria-label=jawOpen]').valueAsNumber > 0.2);
      await page.getByRole('button', { name: 'Pause' }).click();
      assert.equal(await slider('eyeBlinkLeft').inputValue(), '0');
    });

    await t.test('names stay text, and a narrow screen needs no sideways scrolling', async () => {
      assert.equal(await slider(ODD_NAME).count(), 1);
      assert.equal(await page.locator('img').count(), 0);
      await page.setViewportSize({ width: 360, height: 640 });
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    });

    await t.test("a batch's index leads to each page", async () => {
      morphkit('audit', rig, inRepository('samples/head.glb'), '--quick', '--html', join(folder, 'pages'));
      await page.goto(pathToFileURL(join(folder, 'pages/index.html')).href);
      await page.getByRole('link', { name: /head\.glb/ }).click();
      await page.getByText('Heaviest shapes').waitFor();
    });

    await t.test("retarget's page poses the donor too, and saves landmarks that were moved", async () => {
      const [sample, html, saved] = [inRepository('samples/head.glb'), join(folder, 'pair.html'), join(folder, 'saved.json')];
      const job = ['retarget', '--from', sample, '--to', sample, '--shapes', 'jawOpen', '-o', join(folder, 'pair.glb')];
      const { landmarks } = morphkit(...job, '--html', html);
      await page.setViewportSize({ width: 1400, height: 600 });
      await page.goto(pathToFileURL(html).href);
      await page.getByText('Donor', { exact: true }).waitFor();
      const resting = await picture();
      await slider('jawOpen').press('End');
      assert.ok((await picture()) !== resting);

      await page.getByText('for retarget').click();
      const chin = page.locator('#landmark-dots [title=chin]');
      await chin.waitFor();
      const { x, y } = await chin.boundingBox();
      await page.mouse.move(x + 5, y + 5);
      await page.mouse.down();
      await page.mouse.move(x + 5, y - 15);
      await page.mouse.up();
      const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name: 'Save landmarks' }).click()]);
      await download.saveAs(saved);
      const used = morphkit(...job, '--landmarks', saved).landmarks;
      const rise = used.chin[1] - landmarks.chin[1];
      assert.ok(rise > 0.005 && rise < 0.012 && Math.abs(used.chin[2] - landmarks.chin[2]) < 0.01, String(used.chin));
      assert.deepEqual(used.noseTip, landmarks.noseTip);
    });

    assert.deepEqual(complaints, []);
  } finally {
    await browser.close();
  }
});
