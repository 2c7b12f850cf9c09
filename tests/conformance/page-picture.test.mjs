import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { inRepository, launchBrowser, make } from './support.mjs';

const SIDE = 400;
const SHEET_MARGIN = 4;
const head = inRepository('samples/head.glb');

await test("the page's picture", async (t) => {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
    const decoder = await browser.newPage();
    /** The RGBA of a square of a PNG. */
    const pixelsOf = async (png, margin) => Buffer.from(await decoder.evaluate(async ([base64, from, side]) => {
      const context = new OffscreenCanvas(side, side).getContext('2d');
      context.drawImage(await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob()), -from, -from);
      return btoa(context.getImageData(0, 0, side, side).data.reduce((text, byte) => text + String.fromCharCode(byte), ''));
    }, [png.toString('base64'), margin, SIDE]), 'base64');
    const sheet = (...flags) => pixelsOf(readFileSync(make('sheet.png', 'preview', head, '--size', SIDE, ...flags)), SHEET_MARGIN);
    const open = async (...flags) => {
      await page.goto(pathToFileURL(make('page.html', 'preview', head, ...flags)).href);
      await page.locator('.verdict:not(:empty)').waitFor();
      await page.addStyleTag({ content: `#view { width: ${SIDE}px; height: ${SIDE}px }` });
      await page.locator('#show-handles').uncheck();
    };
    const shown = async () => {
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
      return pixelsOf(await page.locator('#view').screenshot(), 0);
    };

    await t.test("is the sheet's, in each patch of the face", async () => {
      const PATCH = 10;
      for (const flags of [[], ['--clay']]) {
        await open(...flags);
        const [ours, theirs] = [await shown(), await sheet('--set', 'jawOpen=0', ...flags)];
        const patches = new Float32Array(4 * (SIDE / PATCH) ** 2);
        ours.forEach((level, i) => {
          const [column, row] = [(i >> 2) % SIDE, (i >> 2) / SIDE].map((at) => Math.floor(at / PATCH));
          patches[4 * (row * (SIDE / PATCH) + column) + (i % 4)] += (level - theirs[i]) / PATCH ** 2;
        });
        // The sheet alone has ambient occlusion, so the page may be lighter in a hollow, and never darker.
        const [darkest, lightest] = [Math.min(...patches), Math.max(...patches)];
        assert.ok(darkest > -8 && lightest < 48, `${darkest} to ${lightest} of 255 with [${flags}]`);
      }
    });

    await t.test("has the sheet's wrinkles as a slider moves, and none at rest", async () => {
      await open('--wrinkles');
      const wrinkling = async () => {
        const wrinkled = await shown();
        await page.getByLabel('Wrinkles').uncheck();
        const smooth = await shown();
        await page.getByLabel('Wrinkles').check();
        return Array.from(wrinkled, (level, i) => level - smooth[i]);
      };
      assert.ok((await wrinkling()).every((change) => Math.abs(change) <= 1));
      for (const shape of ['browInnerUp', 'mouthSmileLeft']) await page.getByRole('slider', { name: shape, exact: true }).press('End');
      const pose = ['--set', 'browInnerUp=1,mouthSmileLeft=1'];
      const [ours, smooth, wrinkled] = [await wrinkling(), await sheet(...pose), await sheet(...pose, '--wrinkles')];
      const theirs = Array.from(wrinkled, (level, i) => level - smooth[i]);
      const product = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);
      const likeness = product(ours, theirs) / Math.sqrt(product(ours, ours) * product(theirs, theirs));
      assert.ok(likeness > 0.75, `correlation ${likeness}`);
      t.diagnostic(`correlation ${likeness}`);
    });
  } finally {
    await browser.close();
  }
});
