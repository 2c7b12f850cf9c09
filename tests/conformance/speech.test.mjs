// Follows docs/speech.md as it is written.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import test from 'node:test';
import { folder, inRepository, launchBrowser, program, serve } from './support.mjs';

const manual = readFileSync(inRepository('docs/speech.md'), 'utf8');
const block = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(manual)[1];

/** One second of silence, as a URL that the browser can seek in. */
function silentWav() {
  const header = Buffer.from('RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x40\x1f\0\0', 'latin1');
  header.writeUInt32LE(8036, 4);
  return `data:audio/wav;base64,${Buffer.concat([header, Buffer.alloc(8000, 128)]).toString('base64')}`;
}

test('the manual leads from speech marks to an avatar that follows its sound', async () => {
  copyFileSync(inRepository('samples/head.fbx'), join(folder, 'hero.fbx'));
  writeFileSync(join(folder, 'hello.marks'), block('json'));
  execFileSync('sh', ['-ec', block('sh')], { cwd: folder, env: { PATH: dirname(program) + delimiter + process.env.PATH } });
  const imports = { three: '/node_modules/three/build/three.module.js', 'three/addons/': '/node_modules/three/examples/jsm/' };
  writeFileSync(join(folder, 'index.html'), `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>
    <audio src="${silentWav()}"></audio><script type="module">${block('js')}; window.head = avatar.scene.getObjectByName('Head');</script>`);

  const browser = await launchBrowser();
  const { server, origin } = await serve();
  try {
    const page = await browser.newPage();
    await page.goto(`${origin}/scratch/index.html`);
    await page.waitForFunction(() => window.head);
    const jawAt = (seconds) => page.evaluate(async (time) => {
      document.querySelector('audio').currentTime = time;
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      const mesh = window.head.getObjectByProperty('isMesh', true);
      return mesh.morphTargetInfluences[mesh.morphTargetDictionary.jawOpen];
    }, seconds);
    assert.ok((await jawAt(0.35)) > 0.3, 'the mouth opens on "a"');
    assert.ok((await jawAt(0.15)) < 0.02, 'the mouth is shut on "m"');
  } finally {
    await browser.close();
    server.close();
  }
});
