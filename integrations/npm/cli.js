#!/usr/bin/env node
import { readFileSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { setFlagsFromString } from 'node:v8';
import { runProgram } from './instance.js';
import { toProgramPath } from './node-files.js';
import { nodeHost } from './node-host.js';
import { threadPool } from './thread-pool.js';

// Most runs take under a second, and by default a quarter of that goes on compiling code that they hardly use.
setFlagsFromString('--wasm-lazy-validation --wasm-tiering-budget=40000000');

const wasm = new WebAssembly.Module(readFileSync(new URL('program.wasm', import.meta.url)));
const umask = process.umask(0o22);
process.umask(umask);
const host = { ...nodeHost({ wasm, umask }), threads: threadPool({ wasm, umask }) };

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
