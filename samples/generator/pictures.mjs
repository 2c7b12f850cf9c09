// Makes the manual's pictures by following its guides. A guide's picture NAME.png is the file of that name
// that its commands write, or else a screenshot of NAME/index.html.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { folder, inRepository, launchBrowser, program } from '../../tests/conformance/support.mjs';

const options = { cwd: folder, env: { ...process.env, PATH: dirname(program) + delimiter + process.env.PATH } };
const browser = await launchBrowser();

/**
 * @param {string} html A page in the scratch folder.
 * @param {string} name Of the picture.
 * @param {{width: number, height: number}} viewport
 * @param {RegExp} [button] To press first.
 */
async function screenshot(html, name, viewport, button) {
  const page = await browser.newPage({ viewport });
  await page.goto(pathToFileURL(join(folder, html)).href);
  if (button) await page.getByRole('button', { name: button }).click();
  // The camera glides to a finding.
  await page.waitForTimeout(2000);
  await page.screenshot({ path: inRepository(`docs/images/${name}.png`) });
}

cpSync(inRepository('samples'), join(folder, 'samples'), { recursive: true });
for (const guide of readdirSync(inRepository('docs/guides'))) {
  const text = readFileSync(inRepository(`docs/guides/${guide}`), 'utf8');
  for (const [, commands, name] of text.matchAll(/```sh\n([^]*?)```|\(\.\.\/images\/(\w+)\.png\)/g)) {
    // Some commands exit 1 on purpose. The tests check which.
    if (commands) spawnSync('sh', ['-c', commands], options);
    else if (existsSync(join(folder, name, 'index.html'))) await screenshot(`${name}/index.html`, name, { width: 900, height: 380 });
    else copyFileSync(join(folder, `${name}.png`), inRepository(`docs/images/${name}.png`));
  }
}
execFileSync(program, ['preview', 'samples/faulty.glb', '-o', 'faulty.html'], options);
await screenshot('faulty.html', 'page', { width: 1200, height: 720 }, /teeth\/follow-jaw/);
await browser.close();
