import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const SKIPPED = 77;

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const program = process.env.MORPHKIT ?? inRepository('build/morphkit');
export const folder = mkdtempSync(join(tmpdir(), 'morphkit-conformance-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

/** Runs a command and returns what its JSON says of the first file. */
export function morphkit(...args) {
  const options = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'], maxBuffer: 1 << 26 };
  return JSON.parse(execFileSync(program, [...args.map(String), '--format', 'json'], options)).files[0];
}

/** Runs a command that writes `name` in the scratch folder, and returns the file's path. */
export function make(name, ...args) {
  morphkit(...args, '-o', join(folder, name));
  return join(folder, name);
}

/** The codecs that this build can write. */
export function codecs() {
  try {
    make('probe.glb', 'compress', inRepository('samples/head.glb'), '--codec', 'meshopt-khr', '--effort', 'fast');
    return ['meshopt', 'meshopt-khr', 'draco', 'none', 'predictive'];
  } catch (error) {
    if (!String(error.stderr).includes('needs a build')) throw error;
    return ['meshopt', 'draco', 'none', 'predictive'];
  }
}

/** The path of a program. Without it, the whole test file is skipped. */
export function programOrSkip(name) {
  const path = process.env.PATH.split(delimiter).map((dir) => join(dir, name)).find(existsSync);
  if (!path) {
    console.log(`Skipped: ${name} is not on the PATH.`);
    process.exit(SKIPPED);
  }
  return path;
}

/** Headless Chromium with software WebGL and WebGPU. */
export function launchBrowser() {
  const executablePath = programOrSkip('chromium');
  const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--disable-quic'];
  return chromium.launch({ executablePath, args });
}

/** Serves the repository, and the scratch folder under /scratch/, on the loopback address. */
export async function serve() {
  const types = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.wasm': 'application/wasm' };
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    const path = pathname.startsWith('/scratch/') ? join(folder, pathname.slice(9)) : inRepository(pathname.slice(1));
    if (!existsSync(path) || !extname(path)) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': types[extname(path)] ?? 'application/octet-stream' });
    response.end(readFileSync(path));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}
