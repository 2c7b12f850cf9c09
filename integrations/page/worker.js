// Runs one command on the files that it is sent, all in memory. It is a classic script, as Emscripten's part is.
/* global importScripts */

/**
 * @typedef {{ args: string[], files: import('./dropped.js').PlacedFile[], wanted: string[] }} Order
 * @typedef {{ exitCode: number, said: string, printed: string, made: Record<string, Blob> }} Answer
 */

const scope = /** @type {any} */ (self);
// @ts-expect-error The types are those of a window.
importScripts('program.js');
const ready = Promise.all([import('../npm/instance.js'), fetch('program.wasm').then((response) => response.arrayBuffer()).then(WebAssembly.compile)]);

/** @param {Order} order @returns {Promise<Answer>} */
async function carryOut({ args, files, wanted }) {
  const [{ runProgram }, wasm] = await ready;
  const contents = await Promise.all(files.map(({ file }) => file.arrayBuffer()));
  /** @type {import('../npm/instance.js').FileSystem} */
  let memory;
  /** @type {import('../npm/instance.js').Host['mount']} */
  const mount = (own, parent) => {
    own.mkdir('/rigs');
    if (parent) own.mount(own.filesystems.PROXYFS, { root: '/rigs', fs: parent }, '/rigs');
    own.chdir('/rigs');
    if (parent) return;
    memory = own;
    files.forEach(({ path }, i) => {
      own.mkdirTree(`/rigs/${path}`.replace(/\/[^/]*$/, ''));
      own.writeFile(path, new Uint8Array(contents[i]), { canOwn: true });
    });
  };
  /** @type {{ stream: number, bytes: Uint8Array<ArrayBuffer> }[]} */
  const said = [];
  /** @param {typeof said} pieces */
  const textOf = (pieces) => new Blob(pieces.map(({ bytes }) => bytes)).text();
  const exitCode = runProgram({ createProgram: scope.createProgram, wasm, mount }, args, { write: (stream, bytes) => (said.push({ stream, bytes: bytes.slice() }), bytes.length) });
  const made = wanted.filter((path) => memory.analyzePath(path).exists).map((path) => [path, new Blob([memory.readFile(path)])]);
  return { exitCode, said: await textOf(said), printed: await textOf(said.filter(({ stream }) => stream === 1)), made: Object.fromEntries(made) };
}

self.onmessage = async ({ data }) =>
  self.postMessage(await carryOut(data).catch((error) => ({ exitCode: 2, said: `morphkit: ${error.message ?? error}`, printed: '', made: {} })));
