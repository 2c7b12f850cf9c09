// One thread of thread-pool.js.
import { workerData } from 'node:worker_threads';
import { runWorker } from './instance.js';
import { nodeHost } from './node-host.js';

/** @type {import('./thread-pool.js').ThreadData} */
const { setup, port, ends, isReady } = workerData;
const host = nodeHost(setup);

port.on('message', ({ call, input }) => {
  port.postMessage(runWorker(host, call, input));
  Atomics.add(ends, 0, 1);
  Atomics.notify(ends, 0);
});
Atomics.store(isReady, 0, 1);
