import assert from 'node:assert/strict';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { folder, inRepository, launchBrowser, make, morphkit } from './support.mjs';

const [sound, faulty] = ['head', 'faulty'].map((name) => inRepository(`samples/${name}.glb`));
const inFolder = (name) => join(folder, name);

/** For a command that may reject its input. */
function attempt(...args) {
  try {
    morphkit(...args);
  } catch (error) {
    if (!error.status) throw error;
  }
}

/** Ten seconds at 60 a second: a blink of 0.75 on frame 301 alone, and lips that never quite meet. */
function writeTake() {
  const rows = Array.from({ length: 601 }, (_, f) => [f / 60, f === 301 ? 0.75 : 0, 0.06 + 0.3 * Math.sin((Math.PI * f) / 20) ** 2]);
  writeFileSync(inFolder('speech.csv'), ['time,eyeBlinkLeft,jawOpen', ...rows].join('\n'));
  return inFolder('speech.csv');
}

await test('the report', async (t) => {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
    const complaints = [];
    page.on('pageerror', (error) => complaints.push(error.message));
    const settle = () => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    const open = async (path) => {
      await page.goto(pathToFileURL(path).href);
      await page.locator('.verdict:not(:empty)').first().waitFor();
      await settle();
    };
    const picture = async () => (await settle(), (await page.locator('#stage').screenshot()).toString('base64'));
    const slider = (name) => page.getByRole('slider', { name, exact: true });
    const weight = async (name) => (await settle(), Number(await slider(name).inputValue()));

    await t.test('the index gives the verdicts of the terminal, and stale pages go', async () => {
      mkdirSync(inFolder('rigs'));
      copyFileSync(sound, inFolder('rigs/sound.glb'));
      copyFileSync(faulty, inFolder('rigs/faulty.glb'));
      writeFileSync(inFolder('rigs/broken.glb'), 'glTF');
      const [pages, index] = [inFolder('pages'), inFolder('pages/index.html')];
      attempt('validate', inFolder('rigs'), '--html', pages);
      await open(index);
      assert.equal(await page.locator('#totals').textContent(), '3 rigs: 1 accepted, 1 rejected, 1 failed');
      assert.match(await page.locator('li', { hasText: 'broken.glb' }).locator('.verdict').textContent(), /^failed: /);
      assert.ok(await page.locator('img').first().evaluate((image) => image.naturalWidth > 0));
      assert.match(await page.locator('li', { hasText: 'faulty.glb' }).textContent(), /rejected: 51 of 52 shapes.*teeth\/follow-jaw/);
      await page.getByRole('link', { name: /faulty/ }).click();
      await page.getByText(/^rejected: 51 of 52 shapes/).waitFor();
      await page.getByRole('link', { name: 'All rigs' }).click();
      await page.locator('#totals').waitFor();

      attempt('validate', inFolder('rigs/faulty.glb'), '--select', 'eye', '--fail-on', 'warning', '--html', pages);
      await open(index);
      assert.equal(await page.locator('#totals').textContent(), '1 rig: 0 accepted, 1 rejected, 0 failed');
      assert.ok(!existsSync(join(pages, 'sound.html')));

      writeFileSync(join(pages, 'mine.html'), 'kept');
      rmSync(inFolder('rigs/broken.glb'));
      attempt('audit', inFolder('rigs'), '--quick', '--max-triangles', 100, '--html', pages);
      await open(index);
      assert.equal(await page.getByText(/^over budget/).count(), 2);
      assert.equal(readFileSync(join(pages, 'mine.html'), 'utf8'), 'kept');
      await open(join(pages, 'sound.html'));
      assert.equal(await page.locator('aside > details').first().getAttribute('id'), 'audit-section');
    });

    await t.test('every kind of finding shows something, and one of a take goes to its frame', async () => {
      attempt('validate', faulty, '--take', writeTake(), '--profile', 'arkit52', '--html', inFolder('faulty.html'));
      await open(inFolder('faulty.html'));
      await page.locator('#notes-section').evaluate((notes) => (notes.open = true));
      const seen = new Set([await picture()]);
      const buttons = await page.locator('.findings button').all();
      assert.ok(buttons.length >= 6);
      for (const button of buttons) {
        await button.click();
        seen.add(await picture());
        assert.ok((await button.textContent()).includes(await page.locator('#status').textContent()));
      }
      assert.equal(seen.size, buttons.length + 1);
      await page.getByRole('button', { name: /names\/missing/ }).click();
      await page.locator('#marker').waitFor();
      assert.ok((await page.locator('#handles .handle:visible').count()) > 40);
      await page.getByRole('button', { name: /take\/lip-closure/ }).click();
      assert.equal(await weight('jawOpen'), 0.06);
      assert.ok(Number(await page.getByLabel('Seconds').inputValue()) > 0);
    });

    await t.test("a clip takes a typed time, steps on its own frames, and keeps its clock", async () => {
      await open(make('clip.html', 'preview', make('clip.glb', 'animate', sound, writeTake())));
      await page.getByLabel('Seconds').fill('5');
      await page.getByLabel('Seconds').press('Enter');
      assert.equal(await weight('eyeBlinkLeft'), 0);
      await page.getByRole('button', { name: 'Next frame' }).click();
      assert.equal(await weight('eyeBlinkLeft'), 0.75);
      await slider('cheekPuff').press('End');
      await settle();
      assert.equal(await page.getByLabel('Seconds').inputValue(), '5.017');
      await page.getByRole('button', { name: 'Previous frame' }).click();
      assert.equal(await page.locator('#frame-number').textContent(), 'frame 300 at 60 a second');
    });

    await t.test('the player steps through the frames of a drifting capture, and names none at rest', async () => {
      // By its end this clock is half a frame off any grid.
      const timeOf = (frame) => (frame * 1.0005) / 30;
      const rows = Array.from({ length: 1100 }, (_, f) => [timeOf(f), f === 1001 ? 0.75 : 0, 0.3 * Math.sin(f / 3) ** 2]);
      writeFileSync(inFolder('long.csv'), ['time,eyeBlinkLeft,jawOpen', ...rows].join('\n'));
      await open(make('long.html', 'preview', make('long.glb', 'animate', sound, inFolder('long.csv'))));
      const [clock, label] = [page.getByLabel('Seconds'), page.locator('#frame-number')];
      assert.deepEqual([await clock.inputValue(), await label.textContent()], ['', 'not started']);
      await page.getByRole('button', { name: 'Play' }).click();
      await clock.click({ clickCount: 3 });
      await clock.selectText();
      await page.keyboard.type(timeOf(1000).toFixed(3), { delay: 60 });
      await page.keyboard.press('Enter');
      assert.match(await label.textContent(), /^frame 1000 /);
      await slider('Time').press('ArrowRight');
      assert.equal(await weight('eyeBlinkLeft'), 0.75);
      await clock.press('ArrowUp');
      assert.equal(await clock.inputValue(), timeOf(1002).toFixed(3));
      await page.getByRole('button', { name: 'Reset' }).click();
      assert.deepEqual([await clock.inputValue(), await label.textContent()], ['', 'not started']);
    });

    await t.test('the audit has what its JSON has, and no name or command is cut', async () => {
      const path = make('long-names.gltf', 'convert', sound);
      writeFileSync(path, readFileSync(path, 'utf8').replaceAll('"mouthFrownLeft"', '"AK_30_WithAVeryLongPrefix_MouthFrownLeft"'));
      const { advice, loaders } = morphkit('audit', path, '--html', inFolder('audit.html'));
      await open(inFolder('audit.html'));
      const text = await page.locator('#charts').innerText();
      assert.ok(advice.length > 1);
      for (const { flags, reason } of advice) assert.ok(text.includes(`morphkit compress ${flags}`.trim()) && text.includes(reason), flags);
      for (const wanted of ['after Brotli', 'zero deltas', 'still vertices', ...Object.keys(loaders)]) assert.ok(text.includes(wanted), wanted);
      const cut = await page.locator('.row > :first-child, #charts p').evaluateAll((cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).length);
      assert.equal(cut, 0);
    });

    await t.test("retarget's page gives the cause of missing shapes, and lists them on one card", async () => {
      const lines = readFileSync(make('whole.obj', 'pose', sound, '--set', 'jawOpen=0'), 'utf8').split('\n');
      let isKept = true;
      writeFileSync(inFolder('toothless.obj'), lines.filter((line) => (isKept = /^[og] /.test(line) ? !/Teeth|Tongue/.test(line) : isKept) || !line.startsWith('f ')).join('\n'));
      attempt('retarget', '--to', inFolder('toothless.obj'), '-o', inFolder('toothless.glb'), '--html', inFolder('toothless.html'));
      await open(inFolder('toothless.html'));
      const cards = await page.locator('#findings button:visible').allTextContents();
      assert.ok(cards.findIndex((card) => /has no teeth/.test(card)) === 0 && /tongueOut/.test(cards.at(-1)), String(cards));

      attempt('validate', make('few.glb', 'compress', sound, '--shapes', 'jaw*,mouth*,eye*', '--effort', 'fast'), '--html', inFolder('few.html'));
      await open(inFolder('few.html'));
      assert.match(await page.getByRole('button', { name: /names\/missing/ }).textContent(), /11 shapes are missing: .*tongueOut/);
    });

    await t.test('search knows standard names, meshes hide, and a rig on joints has sliders', async () => {
      await open(make('raw.html', 'preview', make('raw.glb', 'fix', sound, '--rename', 'apple-raw')));
      await page.getByRole('searchbox').fill('eyeBlinkLeft');
      assert.ok(await slider('eyeBlink_L').isVisible());
      await page.getByRole('searchbox').fill('jaw open');
      assert.deepEqual(await page.locator('#sliders label:visible > :first-child').allTextContents(), ['jawOpen']);
      await page.getByRole('searchbox').fill('earWiggle');
      assert.ok(await page.getByText('No shape matches').isVisible());
      const whole = await picture();
      await page.getByText('Meshes', { exact: true }).click();
      await page.getByLabel('Hair').uncheck();
      assert.notEqual(await picture(), whole);

      await open(make('bones.html', 'preview', make('bones.glb', 'bones', sound, '--count', 8)));
      const resting = await picture();
      await slider('jawOpen').press('End');
      assert.notEqual(await picture(), resting);
    });

    await t.test('a landmark follows the pose, stays on the rim of an open mouth, and is saved at rest', async () => {
      const job = ['retarget', '--from', sound, '--to', sound, '--shapes', 'jawOpen', '-o', inFolder('pair.glb')];
      const { landmarks } = morphkit(...job, '--html', inFolder('pair.html'));
      await page.setViewportSize({ width: 1400, height: 700 });
      await open(inFolder('pair.html'));
      await page.getByText('for retarget').click();
      const dot = page.locator('#landmark-dots [title=lowerLip]');
      await dot.waitFor();
      const shut = await dot.boundingBox();
      const upper = await page.locator('#landmark-dots [title=upperLip]').boundingBox();
      await page.mouse.move(upper.x + 5, upper.y + 5);
      await page.mouse.down();
      await page.mouse.move(upper.x + 5, upper.y - 5, { steps: 5 });
      await page.mouse.up();
      assert.ok(await page.getByRole('radio', { name: 'upperLip' }).isChecked());
      await slider('jawOpen').press('End');
      await settle();
      const { x, y } = await dot.boundingBox();
      assert.ok(y > shut.y + 30);
      await page.mouse.move(x + 5, y + 5);
      await page.mouse.down();
      await page.mouse.move(x + 5, y - 7, { steps: 12 });
      await page.mouse.up();
      const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name: 'Save landmarks' }).click()]);
      await download.saveAs(inFolder('moved.json'));
      const { lowerLip: moved, upperLip } = JSON.parse(readFileSync(inFolder('moved.json'), 'utf8')).landmarks;
      assert.ok(upperLip[1] > landmarks.upperLip[1] + 0.002, String(upperLip));
      assert.ok(Math.hypot(...moved.map((value, k) => value - landmarks.lowerLip[k])) < 0.005, String(moved));
    });

    await t.test('on a phone nothing lies over the face', async () => {
      await page.setViewportSize({ width: 360, height: 640 });
      await open(inFolder('raw.html'));
      const [view, toolbar] = await Promise.all(['#view', '#toolbar'].map((id) => page.locator(id).boundingBox()));
      assert.ok(toolbar.y >= view.y + view.height - 1);
      for (const control of await page.locator('#toolbar > :visible').all()) {
        const { x, width } = await control.boundingBox();
        assert.ok(x + width <= 360, await control.textContent());
      }
      assert.equal(await page.locator('.handle:visible').count(), 0);
    });

    assert.deepEqual(complaints, []);
  } finally {
    await browser.close();
  }
});
