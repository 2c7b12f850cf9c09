// Runs the WebAssembly program, under Node or in a page's worker. Each process is an instance of its own, so a trap in a
// worker leaves the one that started it whole.

/**
 * @typedef {object} ProcessCall As in platform/process.hpp.
 * @property {string} program
 * @property {string[]} arguments
 * @property {string} folder
 * @property {number} mostSeconds
 * @property {boolean} hasCompany Others are to run at the same time.
 *
 * @typedef {{ output?: Uint8Array, failure: string }} ProcessResult It has no output if it could not start.
 *
 * @typedef {() => ProcessResult | undefined} Process Gives nothing while it runs.
 *
 * @typedef {object} Threads On which a batch's workers run side by side.
 * @property {number} count
 * @property {(call: ProcessCall, input: Uint8Array) => Process} start
 * @property {() => void} wait Until a process ends, but no longer than a moment.
 *
 * @typedef {object} Imports What platform/wasm/imports.js calls.
 * @property {(call: ProcessCall, input: Uint8Array) => Process} startProcess
 * @property {Process[]} processes
 * @property {Threads} [threads]
 * @property {(path: string) => string | undefined} realPath
 * @property {(descriptor: number) => boolean} isTerminal
 *
 * @typedef {any} FileSystem Emscripten's FS.
 *
 * @typedef {object} Host
 * @property {(settings: object) => { callMain: (args: string[]) => number, FS: FileSystem }} createProgram
 * @property {WebAssembly.Module} wasm
 * @property {(files: FileSystem, parent?: FileSystem) => void} mount Shows an instance its files, and its folder.
 * @property {Record<string, string>} [environment]
 * @property {Threads} [threads]
 * @property {Imports['realPath']} [realPath]
 * @property {(call: ProcessCall) => ProcessResult} [runOther] For a program other than morphkit.
 * @property {(seconds: number, work: () => number) => number} [within] Throws if the work takes longer.
 *
 * @typedef {object} Streams
 * @property {(descriptor: number, bytes: Uint8Array) => number} write The bytes last only for the call. Returns how many it took.
 * @property {Uint8Array} [input]
 * @property {Imports['isTerminal']} [isTerminal]
 */

/** Emscripten's own streams go byte by byte, and take all for text. @param {FileSystem} files @param {Streams} streams */
function connect(files, { write, input = new Uint8Array() }) {
  /** @param {(descriptor: number, bytes: Uint8Array) => number} pass @returns {(stream: { fd: number }, heap: Int8Array, at: number, size: number) => number} */
  const onHeap = (pass) => (stream, heap, at, size) => pass(stream.fd, new Uint8Array(heap.buffer, at, size));
  const read = onHeap((_, bytes) => {
    const size = Math.min(bytes.length, input.length);
    bytes.set(input.subarray(0, size));
    input = input.subarray(size);
    return size;
  });
  for (const descriptor of [0, 1, 2]) files.getStream(descriptor).stream_ops = { read, write: onHeap(write) };
}

/** @param {Host} host @param {ProcessCall} call @param {Uint8Array} input @param {FileSystem} [parent] @returns {ProcessResult} */
export function runWorker(host, call, input, parent = undefined) {
  /** @type {Uint8Array[]} */
  const chunks = [];
  let failure;
  try {
    const status = runProgram(host, call.arguments, { input, write: (_, bytes) => (chunks.push(bytes.slice()), bytes.length) }, parent, call.mostSeconds);
    failure = status === 0 ? '' : `ended with status ${status}`;
  } catch (trap) {
    failure = `crashed (${trap instanceof Error ? trap.message : trap})`;
  }
  const output = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  chunks.reduce((at, chunk) => (output.set(chunk, at), at + chunk.length), 0);
  return { output, failure };
}

/**
 * Returns the exit code.
 * @param {Host} host @param {string[]} args @param {Streams} streams @param {FileSystem} [parent]
 */
export function runProgram(host, args, streams, parent = undefined, mostSeconds = 0) {
  /** @type {Imports} */
  const imports = {
    startProcess: (call, input) => {
      // A lone worker runs here, since a thread takes a while to start.
      if (call.hasCompany && host.threads) return host.threads.start(call, input);
      const result = call.program ? host.runOther?.(call) ?? { failure: 'there are no other programs' } : runWorker(host, call, input, program.FS);
      return () => result;
    },
    processes: [],
    threads: host.threads,
    realPath: host.realPath ?? (() => undefined),
    isTerminal: streams.isTerminal ?? (() => false),
  };
  const program = host.createProgram({
    ...imports,
    wasm: host.wasm,
    preRun: [(/** @type {{ ENV: object }} */ { ENV }) => Object.assign(ENV, host.environment)],
    printErr: () => {},
  });
  connect(program.FS, streams);
  host.mount(program.FS, parent);
  const main = () => program.callMain([...args]);
  try {
    return mostSeconds > 0 && host.within ? host.within(mostSeconds, main) : main();
  } finally {
    // A trap leaves the host's files open.
    for (const stream of program.FS.streams) if (stream) program.FS.close(stream);
  }
}
