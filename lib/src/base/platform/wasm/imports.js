// The functions of imports.hpp, as a library for Emscripten. integrations/npm/instance.js fills in `Module`.
/* global addToLibrary, HEAPU8, HEAPU32, Module, UTF8ToString, _malloc, stringToNewUTF8, wasmMemory */
addToLibrary({
  // Instances share one compiled module. Emscripten's own hook for that would make the start asynchronous.
  morphkit_start_process__postset: 'instantiateSync = (_, imports) => [new WebAssembly.Instance(Module.wasm, imports)];',
  morphkit_start_process__deps: ['$UTF8ToString'],
  /** @type {(call: number, input: number, inputSize: number) => number} */
  morphkit_start_process: (call, input, inputSize) =>
    Module.processes.push(Module.startProcess(JSON.parse(UTF8ToString(call >>> 0)), HEAPU8.slice(input >>> 0, (input >>> 0) + inputSize))) - 1,

  morphkit_wait_for_processes: () => Module.threads?.wait(),

  morphkit_core_count: () => Module.threads?.count ?? 1,

  /** @type {(number: number) => number} */
  morphkit_has_ended: (number) => Number(Boolean(Module.processes[number]())),

  morphkit_take_output__deps: ['malloc', '$stringToNewUTF8'],
  /** @type {(number: number, outputSize: number, failure: number) => number} */
  morphkit_take_output: (number, outputSize, failure) => {
    const ran = Module.processes[number]() ?? { failure: 'has not ended' };
    delete Module.processes[number];
    const cause = stringToNewUTF8(ran.failure);
    HEAPU32[failure >>> 2] = cause;
    if (!ran.output) return 0;
    const output = _malloc(ran.output.length + 1);
    HEAPU8.set(ran.output, output >>> 0);
    HEAPU32[outputSize >>> 2] = ran.output.length;
    return output;
  },

  /** @type {(bytes: number) => void} */
  morphkit_limit_memory: (bytes) => {
    const grow = wasmMemory.grow.bind(wasmMemory);
    wasmMemory.grow = (pages) => {
      if (wasmMemory.buffer.byteLength + 65536 * pages > bytes) throw new RangeError('over the limit');
      return grow(pages);
    };
  },

  morphkit_real_path__deps: ['$stringToNewUTF8', '$UTF8ToString'],
  /** @type {(path: number) => number} */
  morphkit_real_path: (path) => {
    const real = Module.realPath(UTF8ToString(path >>> 0));
    return real ? stringToNewUTF8(real) : 0;
  },

  /** @type {(descriptor: number) => number} */
  morphkit_is_terminal: (descriptor) => Number(Module.isTerminal(descriptor)),
});
