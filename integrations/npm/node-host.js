// What the program needs of Node, on any thread.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { runInNewContext } from 'node:vm';
import { mount, realPath, toHostPath, toProgramPath } from './node-files.js';

/** @typedef {{ wasm: WebAssembly.Module, umask: number }} Setup Only the main thread can ask for the umask. */

/** @param {Setup} setup @returns {import('./instance.js').Host} */
export const nodeHost = ({ wasm, umask }) => ({
  createProgram: createRequire(import.meta.url)('./program.cjs'),
  wasm,
  environment: { NO_COLOR: process.env.NO_COLOR ?? '', TMPDIR: toProgramPath(tmpdir()) },
  mount: (files) => mount(files, umask),
  realPath,
  runOther: (call) => {
    const { error, status, signal, stdout, stderr } = spawnSync(call.program, call.arguments, { cwd: toHostPath(call.folder), maxBuffer: Infinity });
    if (error) return { failure: error.message };
    return { output: Buffer.concat([stdout, stderr]), failure: status === 0 ? '' : `ended with ${signal ?? `status ${status}`}` };
  },
  within: (seconds, work) => runInNewContext('work()', { work }, { timeout: Math.min(Math.ceil(1000 * seconds), 2 ** 31 - 1) }),
});
