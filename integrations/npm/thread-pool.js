// Runs a batch's workers on threads. The program never returns to the event loop, so their results are polled.
import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';

const MOMENT_MS = 20;
/** No event could tell of a thread that failed to start. */
const LONGEST_START_MS = 60_000;

/**
 * @typedef {object} ThreadData
 * @property {import('./node-host.js').Setup} setup
 * @property {import('node:worker_threads').MessagePort} port
 * @property {Int32Array} ends Counts the processes that have ended on any thread.
 * @property {Int32Array} isReady
 */

/** @param {import('./node-host.js').Setup} setup @returns {import('./instance.js').Threads} */
export function threadPool(setup) {
  const counter = () => new Int32Array(new SharedArrayBuffer(4));
  const ends = counter();
  let endsSeen = 0;
  const newThread = () => {
    const { port1, port2 } = new MessageChannel();
    /** @type {ThreadData} */
    const workerData = { setup, port: port2, ends, isReady: counter() };
    new Worker(new URL('thread.js', import.meta.url), { workerData, transferList: [port2] }).on('error', () => {}).unref();
    return { port: port1, isReady: workerData.isReady, started: Date.now() };
  };
  /** @type {ReturnType<newThread>[]} */
  const idle = [];
  return {
    count: availableParallelism(),
    start(call, input) {
      const thread = idle.pop() ?? newThread();
      thread.port.postMessage({ call, input });
      /** @type {import('./instance.js').ProcessResult | undefined} */
      let result;
      return () => {
        if (!result && (result = receiveMessageOnPort(thread.port)?.message)) idle.push(thread);
        const isStillborn = !Atomics.load(thread.isReady, 0) && Date.now() - thread.started > LONGEST_START_MS;
        return isStillborn ? { failure: 'its thread did not start' } : result;
      };
    },
    wait() {
      Atomics.wait(ends, 0, endsSeen, MOMENT_MS);
      endsSeen = Atomics.load(ends, 0);
    },
  };
}
