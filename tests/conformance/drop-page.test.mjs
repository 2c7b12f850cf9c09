import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { folder, inRepository, launchBrowser, make, morphkit, program, serve } from './support.mjs';

// MORPHKIT_PAGE names the page as scripts/cross builds it. Without it, the page's worker hands each command to the native program.
const built = process.env.MORPHKIT_PAGE;
const NATIVE_WORKER = `self.onmessage = async ({ data: { args, files, wanted } }) => {
  const encoded = (file) => new FileReaderSync().readAsDataURL(file).replace(/.*,/, '');
  const body = JSON.stringify({ args, wanted, files: files.map(({ path, file }) => [path, encoded(file)]) });
  const answer = await (await fetch('run', { method: 'POST', body })).json();
  const decoded = (text) => new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  self.postMessage({ ...answer, made: Object.fromEntries(answer.made.map(([path, text]) => [path, decoded(text)])) });
};`;

function runNatively({ args, files, wanted }) {
  const cwd = mkdtempSync(join(folder, 'order-'));
  for (const [path, content] of files) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content, 'base64');
  }
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  const made = wanted.filter((path) => existsSync(join(cwd, path))).map((path) => [path, readFileSync(join(cwd, path), 'base64')]);
  return { exitCode: status, said: stderr + stdout, printed: stdout, made };
}

await test('the page', async (t) => {
  const browser = await launchBrowser();
  const { server, origin } = await serve();
  try {
    const page = await browser.newPage();
    const [requests, errors] = [[], []];
    page.context().on('request', (request) => requests.push(request.url()));
    page.on('pageerror', (error) => errors.push(error.message));
    if (!built) {
      await page.context().route('**/worker.js', (route) => route.fulfill({ contentType: 'text/javascript', body: NATIVE_WORKER }));
      await page.context().route('**/run', (route) => route.fulfill({ json: runNatively(route.request().postDataJSON()) }));
    }
    await page.goto(`${origin}/${built ?? 'integrations/page'}/index.html`);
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
    const showsCanvas = async () => {
      const canvas = page.frameLocator('#preview').locator('canvas#view');
      await canvas.waitFor();
      const { width, height } = await canvas.boundingBox();
      assert.ok(width > 200 && height > 200);
    };
    const visits = await page.evaluate(() => history.length);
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
      await showsCanvas();
      for (const action of ['Fix', 'Compress']) {
        assert.ok(morphkit('audit', await save(action), '--quick').shapes.some(({ name }) => name === 'mouthPucker'));
        await showsCanvas();
      }
    });

    await t.test('counts repairs and bytes, advises its own controls, and adds nothing to the history', async () => {
      await status(/faulty.fixed.min.glb: 1 repair, [\d.]+ KB; rejected/);
      const log = await page.locator('#log').textContent();
      assert.ok(log.includes('"the sculpting too"') && !log.includes(' --'), log);
      assert.equal(await page.evaluate(() => history.length), visits);
    });

    await t.test('offers no format that must fail', async () => {
      const offered = () => page.locator('#format option:not([disabled])').allTextContents();
      assert.deepEqual(await offered(), ['glb', 'fbx']);
      await page.locator('#format').selectOption('fbx');
      assert.ok(await page.getByRole('button', { name: 'Compress' }).isDisabled());
      assert.match(await save('Fix'), /fixed\.fbx$/);
      await page.locator('#engine').selectOption('three');
      assert.deepEqual([await offered(), await page.locator('#format').inputValue()], [['glb'], 'glb']);
      await save('Convert');
    });

    await t.test('offers no stale file', async () => {
      await page.locator('#engine').selectOption('godot');
      assert.ok(await page.locator('#save').isHidden());
    });

    await t.test('takes a shape folder for one rig', async () => {
      for (const shape of ['neutral', 'jawOpen', 'eyeBlinkLeft'])
        make(`shapes/${shape}.obj`, 'pose', inRepository('samples/head.glb'), '--set', shape === 'neutral' ? 'jawOpen=0' : `${shape}=1`);
      await drop(join(folder, 'shapes'));
      await status(/^shapes: rejected.* 2 of 52/);
      await showsCanvas();
    });

    await t.test('finds textures elsewhere in the folder', async () => {
      mkdirSync(join(folder, 'spread/art/maps'), { recursive: true });
      renameSync(make('skin.png', 'preview', inRepository('samples/head.glb'), '--shapes', 'jawOpen'), join(folder, 'spread/art/maps/skin.png'));
      mkdirSync(join(folder, 'spread/models'));
      writeFileSync(join(folder, 'spread/models/card.obj'), 'mtllib card.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n');
      writeFileSync(join(folder, 'spread/models/card.mtl'), 'newmtl skin\nmap_Kd skin.png\n');
      await drop(join(folder, 'spread'));
      await status(/card.obj: rejected/);
      assert.ok(morphkit('audit', await save('Convert'), '--quick').texture_bytes > 0);
    });

    await t.test('takes a folder, and names a file that is no rig', async () => {
      make('delivery/rigs/hero.gltf', 'convert', inRepository('samples/head.glb'));
      await drop(join(folder, 'delivery'));
      await status(/delivery\/rigs\/hero.gltf: accepted/);
      await page.locator('#files').setInputFiles({ name: '<b>x.fbx', mimeType: '', buffer: Buffer.from('no rig') });
      await status(/<b>x.fbx: the FBX file is damaged/);
    });

    await t.test('gives the verdict on each rig of a folder, and says when one has changed', async () => {
      make('cast/b.glb', 'convert', inRepository('samples/head.glb'));
      copyFileSync(faulty, join(folder, 'cast/a.glb'));
      writeFileSync(join(folder, 'cast/c.glb'), 'glTF');
      await drop(join(folder, 'cast'));
      await status(/a.glb: rejected/);
      assert.equal(await page.locator('#rigs legend').textContent(), '3 rigs: 1 accepted, 1 rejected, 1 failed');
      await page.getByLabel('b.glb: accepted').check();
      await status(/b.glb: accepted/);
      copyFileSync(faulty, join(folder, 'cast/b.glb'));
      await page.getByRole('button', { name: 'Convert' }).click();
      await status(/cast\/b.glb has changed on disk/);
    });

    await t.test('says why it cannot run from a file', async () => {
      const local = await browser.newPage();
      await local.goto(pathToFileURL(inRepository(`${built ?? 'integrations/page'}/index.html`)).href);
      await local.getByText('opened from a file').waitFor();
    });

    await t.test('asks no other host for anything', () => {
      assert.ok(requests.some((url) => url.endsWith(built ? 'program.wasm' : 'run')));
      assert.deepEqual([requests.filter((url) => !url.startsWith(origin) && !/^(data|blob):/.test(url)), errors], [[], []]);
    });
  } finally {
    await browser.close();
    server.close();
  }
});
