// Runs the decoder of lib/src/io/predictive, in workers where there are any.
import wasm from './decoder-wasm.js';

/** @typedef {{ bytes: Uint8Array, positions: Float32Array, corners: Uint32Array, targetCount: number }} Job */

const MOST_WORKERS = 4;

/**
 * Its source is sent to the workers, so it uses nothing outside itself.
 * @param {WebAssembly.Module} module
 * @param {Job} job
 * @returns {Promise<ArrayBuffer>} Three floats for each vertex, target after target.
 */
function expand(module, job) {
  const mostBytes = 2 ** 31 - 2 ** 20;
  const { bytes, positions, corners, targetCount } = job;
  const vertexCount = positions.length / 3;
  /** @type {(context: number, vertices: number, deltas: number, count: number) => void} */
  let take = () => {};
  return WebAssembly.instantiate(module, { env: { take: (/** @type {Parameters<typeof take>} */ ...args) => take(...args) } }).then((instance) => {
    const program = /** @type {any} */ (instance.exports);
    const arrays = [bytes, positions, corners];
    const starts = [program.memory.buffer.byteLength];
    arrays.forEach((array, i) => starts.push(starts[i] + Math.ceil(array.byteLength / 8) * 8));
    const size = starts[3] + program.memoryNeeded(vertexCount, targetCount);
    if (size > mostBytes || positions.byteLength * targetCount > mostBytes) throw new Error('the shapes would take over 2 GB');
    program.memory.grow(Math.ceil((size - starts[0]) / 65536));
    const heap = program.memory.buffer;
    arrays.forEach((array, i) => new Uint8Array(heap).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), starts[i]));
    const dense = new Float32Array(positions.length * targetCount);
    let first = 0;
    take = (_, verticesAt, deltasAt, count) => {
      const vertices = new Uint32Array(heap, verticesAt, count);
      const deltas = new Float32Array(heap, deltasAt, 3 * count);
      for (let i = 0; i < count; i++) for (let k = 0; k < 3; k++) dense[first + 3 * vertices[i] + k] = deltas[3 * i + k];
      first += positions.length;
    };
    if (!program.decode(starts[0], bytes.length, starts[1], vertexCount, starts[2], corners.length, targetCount, starts[3]))
      throw new Error('the shapes are damaged, or the mesh was changed after they were compressed');
    return dense.buffer;
  });
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Worker[]} */
const idle = [];
/** @type {((worker: Worker) => void)[]} */
const waiting = [];
let workerCount = 0;

/** @returns {Promise<Worker>} */
function borrowWorker() {
  const spare = idle.pop();
  if (spare) return Promise.resolve(spare);
  if (workerCount >= Math.min(navigator.hardwareConcurrency, MOST_WORKERS)) return new Promise((lend) => waiting.push(lend));
  const source = `onmessage = ({ data }) => (${expand})(...data).then((done) => postMessage(done, [done]), postMessage)`;
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  workerCount++;
  return Promise.resolve(worker);
}

/** @param {Worker} worker */
function returnWorker(worker) {
  const next = waiting.shift();
  if (next) return next(worker);
  if (idle.push(worker) < workerCount) return;
  for (const each of idle.splice(0)) each.terminate();
  workerCount = 0;
}

/**
 * @param {Job} job
 * @param {boolean} usesWorkers
 * @returns {Promise<ArrayBuffer>}
 */
export async function decode(job, usesWorkers) {
  compiled ??= WebAssembly.compile(new Uint8Array(wasm.length / 2).map((_, i) => parseInt(wasm.slice(2 * i, 2 * i + 2), 16)));
  if (!usesWorkers || typeof Worker === 'undefined') return expand(await compiled, job);
  const [worker, module] = await Promise.all([borrowWorker(), compiled]);
  try {
    return await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data instanceof Error ? reject : resolve)(data);
      worker.onerror = () => reject(new Error('a worker could not start; allow blob: workers, or pass { workers: false }'));
      worker.postMessage([module, job]);
    });
  } finally {
    returnWorker(worker);
  }
}
