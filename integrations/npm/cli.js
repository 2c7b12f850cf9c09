#!/usr/bin/env node
import { spawnSync } from 'node:child_process';
import { readFileSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { isatty } from 'node:tty';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { runProgram } from './instance.js';
import { mount, realPath, toHostPath, toProgramPath } from './node-files.js';

// Most runs take under a second, and by default a quarter of that goes on compiling code that they hardly use.
setFlagsFromString('--wasm-lazy-validation --wasm-tiering-budget=40000000');

/** @type {import('./instance.js').Host} */
const host = {
  createProgram: createRequire(import.meta.url)('./program.cjs'),
  wasm: new WebAssembly.Module(readFileSync(new URL('program.wasm', import.meta.url))),
  environment: { NO_COLOR: process.env.NO_COLOR ?? '', TMPDIR: toProgramPath(tmpdir()) },
  mount,
  realPath,
  runOther: (call) => {
    const { error, status, signal, stdout, stderr } = spawnSync(call.program, call.arguments, { cwd: toHostPath(call.folder), maxBuffer: Infinity });
    if (error) return { failure: error.message };
    return { output: Buffer.concat([stdout, stderr]), failure: status === 0 ? '' : `ended with ${signal ?? `status ${status}`}` };
  },
  within: (seconds, work) => runInNewContext('work()', { work }, { timeout: Math.min(Math.ceil(1000 * seconds), 2 ** 31 - 1) }),
};

/** @param {number} descriptor @param {Uint8Array} bytes */
function write(descriptor, bytes) {
  try {
    // A Windows console would take the bytes for its own code page.
    if (!isatty(descriptor)) return writeSync(descriptor, bytes);
    (descriptor === 1 ? process.stdout : process.stderr).write(Buffer.from(bytes));
    return bytes.length;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'EAGAIN') return 0;
    throw error;
  }
}

try {
  process.exitCode = runProgram(host, process.argv.slice(2).map(toProgramPath), { write, isTerminal: isatty });
} catch (error) {
  console.error(`morphkit: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
}
